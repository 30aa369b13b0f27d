/* The pane that shows a log's text: before it is ranked, after, or a passing run's. */
#pragma once

#include "logs/early_errors.h"
#include "ui/panes/log_overview.h"
#include "ui/panes/log_rows.h"
#include "ui/panes/panes.h"

typedef enum {
    PASSING_IF_ROOMY,
    PASSING_SHOWN,
    PASSING_HIDDEN,
} PassingChoice;

typedef struct {
    Pane pane;
    LineIndex *index; /* its own, so that it can follow the file; NULL until there is one */
    Input *input;

    /* These are borrowed, and NULL before the ranking. */
    const Answer *answer;
    const GArray *leads; /* of LineId: the lines that { and } go through */
    const Log *log;

    LogRows rows;
    Overview overview;
    uint32_t context;
    bool is_folded, follows, is_catching_up, shows_headers;
    uint32_t awaited_line; /* from 1: where the cursor goes once the filter has come so far */
    gint64 next_label;     /* while counts are rising */

    PassingChoice passing;
    bool is_roomy;
    Place source_wanted; /* by the failed log that this passing one is shown below */
    Place source_shown;  /* set if that is what the preview is */

    /* These are set while this pane waits for the ranking itself. */
    Request *request;
    EarlyErrors *early;
    size_t led_to; /* the row that it selected by itself */
} LogText;

/* Borrows @answer and @leads, which may be NULL. */
LogText *log_text_new(UiContext *ui, const Answer *answer, const GArray *leads);

/* Shows @input, which is not ranked. */
void log_text_open(LogText *self, Input *input);

/* Goes to a line of the ranked logs. */
void log_text_show(LogText *self, LineId line);

/* Whether @line, from 0, is of a failed log and was ranked. One that came later was not. */
bool log_text_is_judged(const LogText *self, uint32_t line);

/* Brings the rule's detail up to date. */
void log_text_label(LogText *self);

/* The selected line, from 0. */
uint32_t log_text_line(const LogText *self);
void log_text_go_to(LogText *self, uint32_t line);

/* Makes the rows again after a change of folding or context, and keeps the selected line. */
void log_text_refold(LogText *self);

/* Shows the lines that match @source, or all if it is empty. @line, from 1 or else 0, is selected.
 */
bool log_text_filter(LogText *self, const char *source, uint32_t line, GError **error);

/* Filters for a moment, and says whether lines are left. */
bool log_text_match_more(LogText *self);

/* The line, with the digest that a note about it is tied to. */
Place log_place(const Answer *answer, LineId line);

/* As a pane's topic: the line's message or, within a crash, the whole crash under its cause. */
void log_topic(const LogSet *set, LineId line, GString *out);

/* In log.c: a new pane of the text that @pane, a list of segments, ranks. */
LogText *log_pane_text(Pane *pane);

/* In log_evidence.c. */
Pane *log_evidence_preview(Pane *pane, size_t row);
void log_evidence_fit(LogText *self);
bool log_text_shows_passing(const LogText *self);
Place log_text_named(const LogText *self, uint32_t number);

/* In log_follow.c. */
int log_text_tick(Pane *pane);

/* In log_keys.c. */
const char *log_text_hint(const Pane *pane, Action action);
bool log_text_offers(const Pane *pane, Action action);
Outcome log_text_act(Pane *pane, Action action);
bool log_text_enter(Pane *pane, Action action, const char *text, GError **error);

/* In log_pager.c: what a pane with a request does besides. */
void log_pager_ask(LogText *self);
void log_pager_look(LogText *self);
void log_pager_failed(Pane *pane);

/* Whether @line is among the errors that were found before the ranking. */
bool log_pager_has_error(const LogText *self, uint32_t line);
void log_pager_go_to_error(LogText *self, bool forwards);
