/* The kinds of pane, each in a file of its own. */
#pragma once

#include "app/command.h"
#include "app/evidence.h"
#include "git/patch.h"
#include "ui/core/marking.h"
#include "ui/panes/topic.h"

/*
 * These take @request, run it, and then become the pane for its answer. If an essential one
 * fails, so does the workbench. A recalled one selects @row, and shows the answer that was
 * @saved, which it takes, if that can no longer be computed.
 */
Pane *question_pane_ask(UiContext *ui, Request *request, bool is_essential);
Pane *question_pane_recall(UiContext *ui, Request *request, json_t *saved, size_t row);

/* These take @answer. */
Pane *suspects_pane_new(UiContext *ui, Answer *answer);
Pane *trace_pane_new(UiContext *ui, Answer *answer);
Pane *log_pane_new(UiContext *ui, Answer *answer, const Request *request);

/* Takes @commits, which @request ranked. */
Pane *commits_pane_new(UiContext *ui, SuspectCommits *commits, const Request *request);

/* The commits that wrote the function at @place. */
Pane *writers_pane_new(UiContext *ui, const Place *place);

/* Borrows @request, whose options each fix is traced with. */
Pane *fixes_pane_new(UiContext *ui, Answer *answer, const Request *request);

/* As question_pane_ask(), for a @request that traces @fix. */
Pane *fix_question_pane_new(UiContext *ui, Request *request, const Oid *fix);

/* Asks for the latest fixes, to be traced with the options of @trace, which may be NULL. */
Request *recent_fixes_request(const Request *trace);

/*
 * Takes @lines, a GArray of SourceLine, and borrows @rules for good. It starts at the step of
 * @marked, which may be NULL.
 */
Pane *chain_pane_new(UiContext *ui, GArray *lines, const SkipRules *rules, const Oid *marked);

/* Takes @request, a "log", and shows the log's text until it is ranked. It is essential. */
Pane *log_pager_new(UiContext *ui, Request *request);

/* Of the failed log of the session's run @run: the lines that name @suspect, or the one at @place.
 */
Pane *log_mentions_pane_new(UiContext *ui, int64_t run, const Suspect *suspect);
Pane *log_line_pane_new(UiContext *ui, int64_t run, const Place *place);

/* It asks for the report when it first comes into sight. */
Pane *verdict_pane_new(UiContext *ui);

/* Asks for the report, so that the commands it suggests reach the workbench's session. */
Request *verdict_request(const UiContext *ui);

/* Borrows @answer. */
Pane *log_missing_pane_new(UiContext *ui, const Answer *answer);

/*
 * The bugs that are like the session's failure or @run's, like @topic, or that @request asks for,
 * which it takes. Each searches when it first comes into sight.
 */
Pane *similar_pane_new(UiContext *ui);
Pane *similar_pane_for_run(UiContext *ui, int64_t run, size_t row);
Pane *similar_pane_about(UiContext *ui, const Topic *topic);
Pane *similar_pane_ask(UiContext *ui, Request *request, bool is_essential);

/* Borrows @match. If @is_local, its fix is a commit of the repository under study. */
Pane *bug_pane_new(UiContext *ui, const Match *match, bool is_local);

Pane *source_pane_new(UiContext *ui, const Place *place);

/* The same, blamed by @rules, which it borrows, and not as git blames. */
Pane *source_pane_with_rules(UiContext *ui, const Place *place, const SkipRules *rules);
Pane *diff_pane_new(UiContext *ui, const Place *place);

/* The same, at the lines of @hunk, each after its - or +. Later commits may have moved them. */
Pane *diff_pane_at_hunk(UiContext *ui, const Place *place, const char *hunk);
Pane *text_pane_new(UiContext *ui, const char *title, const char *text, bool wraps);
Pane *help_pane_new(UiContext *ui, const bool is_allowed[ACTION_COUNT]);
Pane *notes_pane_new(UiContext *ui);

/* If the user agrees to the command of @run, it closes and has @action done beneath it. */
Pane *consent_pane_new(UiContext *ui, Run *run, Action action);
bool pane_is_consent(const Pane *pane);

/*
 * Panes lead to each other in circles: a line to its commit, and that to its lines. So that their
 * files do not, code that these panes call makes them through this table, which is `ui->kinds`.
 */
struct PaneKinds {
    __typeof__(suspects_pane_new) *suspects;
    __typeof__(trace_pane_new) *trace;
    __typeof__(log_pane_new) *log;
    __typeof__(fixes_pane_new) *fixes;
    __typeof__(commits_pane_new) *commits;
    __typeof__(writers_pane_new) *writers;
    __typeof__(fix_question_pane_new) *fix_question;
    __typeof__(chain_pane_new) *chain;
    __typeof__(diff_pane_new) *diff;
    __typeof__(log_mentions_pane_new) *log_mentions;
    __typeof__(log_missing_pane_new) *log_missing;
};

extern const PaneKinds pane_kinds;

/* Selects @row, where a function or a hunk starts, and shows it below only @above rows. */
static inline void pane_show_from(Pane *pane, size_t row, size_t above)
{
    pane->cursor = row;
    pane->top = row - MIN(row, above);
    pane->wants_centre = false;
}

/* Runs a Request, and gives its Answer. */
extern const TaskOps request_task_ops;
