#include "app/commands/commands.h"

#include "report/bisect_report.h"
#include "report/blame_report.h"
#include "report/commits_report.h"
#include "report/fixes_report.h"
#include "report/index_report.h"
#include "report/log_report.h"
#include "report/overview_report.h"
#include "report/run_report.h"
#include "report/session_report.h"
#include "report/similar_report.h"
#include "report/suspects_report.h"
#include "report/trace_report.h"
#include "report/verdict_report.h"

#define ANY G_MAXUINT

#define PROOF_OPTIONS                                                                              \
    (TAKES(GOOD) | TAKES(BAD) | TAKES(TEST) | TAKES(FIRST_PARENT) | TAKES(NO_HUNKS) |              \
     TAKES(CLEAN) | TAKES(BUDGET) | TAKES(OUTPUT) | TAKES(MARKS) | TAKES(REPEAT) |                 \
     TAKES(RESTART) | TAKES(TIMEOUT))

static const Command commands[] = {
    { "", "", "Reopen this repository's saved session", command_reopen, overview_describe,
      FACE_PANE, 0, 0, 0, .page = "sessions.md" },
    { "demo", "[DIR]", "Try culprit on a sample project, kept if you give DIR", command_demo,
      overview_describe, FACE_WORKBENCH, 0, 1, 0, .page = "tutorial.md" },
    { "why", "[-- CMD...]", "Run tests; if they fail, prove which lines broke them", command_why,
      verdict_describe, FACE_PROOF, 0, ANY, PROOF_OPTIONS | TAKES(CASE), .page = "why.md" },
    { "run", "-- CMD...", "Run tests, and record their results, call stacks and log",
      command_record, run_describe, FACE_WRAPPER, 1, ANY,
      TAKES(OUTPUT) | TAKES(SCRATCH) | TAKES(FULL_STACKS) | TAKES(CASE) | TAKES(TIMEOUT),
      .page = "recording.md" },
    { "suspects",
      "[FILE...]",
      "Rank the functions that may be at fault, from call stacks or coverage",
      command_suspects,
      suspects_describe,
      FACE_PANE,
      0,
      ANY,
      TAKES(FORMULA) | TAKES(TEST),
      { "suspects" },
      .page = "suspects.md" },
    { "trace",
      "[FIX...]",
      "Given a fix, rank the commits that may have introduced the bug",
      command_trace,
      traces_describe,
      FACE_PANE,
      0,
      ANY,
      TAKES(FIXES) | TAKES(ALGORITHM) | TAKES(DEPTH) | TAKES(BEFORE) | TAKES(SHARD) | TAKES(REPOS) |
          TAKES(UNCOMMITTED) | TAKES(FEATURES) | TAKES(ASSIST) | TAKES(ENDPOINT) | TAKES(MODEL) |
          TAKES(DRY_RUN) | TAKES(TIMEOUT) | TAKES(CANDIDATE),
      { "candidates" },
      .page = "history.md" },
    { "blame", "[REV] PATH", "Show who wrote each line", command_blame, annotation_describe,
      FACE_PANE, 1, 2, TAKES(LINES) | TAKES(CHAIN) | TAKES(NO_IGNORE_REVS), .page = "history.md" },
    { "fixes", "[RANGE]", "List bug fixes, and the commits that their messages blame",
      command_fixes, fixes_describe, FACE_PANE, 0, 1, TAKES(DECLARED) | TAKES(LIMIT),
      .page = "fixes.md" },
    { "log",
      "[FAILED...]",
      "Rank a failed log's lines, the likeliest cause first",
      command_log,
      log_ranking_describe,
      FACE_PANE,
      0,
      ANY,
      TAKES(PASSED) | TAKES(TEST) | TAKES(ORDER) | TAKES(THREAD) | TAKES(MASK) | TAKES(FIELD) |
          TAKES(FEATURES),
      { "lines", "segments", "crashes", "missing" },
      .page = "logs.md" },
    { "templates", "[LOG]", "Group a log's lines by pattern, and count each pattern",
      command_templates, templates_describe, FACE_PANE, 0, 1,
      TAKES(THREAD) | TAKES(MASK) | TAKES(FIELD), .page = "logs.md" },
    { "index", "SOURCE...", "Index git repositories and exported issues for culprit similar",
      command_index, index_describe, FACE_PRINT, 0, ANY,
      TAKES(CORPUS) | TAKES(LIST) | TAKES(REMOVE) | TAKES(GITHUB) | TAKES(TIMEOUT),
      .page = "corpus.md" },
    { "similar",
      "[REPORT]",
      "Find similar bugs that were already fixed",
      command_similar,
      similar_describe,
      FACE_PANE,
      0,
      1,
      TAKES(CORPUS) | TAKES(TEST) | TAKES(QUERY) | TAKES(RANKING) | TAKES(GITHUB) | TAKES(TIMEOUT),
      { "matches" },
      .page = "similar.md" },
    { "commits",
      "[FILE...]",
      "Rank the commits that may have broken the tests",
      command_commits,
      suspect_commits_describe,
      FACE_PANE,
      0,
      ANY,
      TAKES(GOOD) | TAKES(BAD) | TAKES(MARKS) | TAKES(TEST) | TAKES(CANDIDATE) | TAKES(FEATURES),
      { "commits" },
      .page = "suspect-commits.md" },
    { "report", "[FILE...]", "Summarise a failed run: its likely cause, and what to do next",
      command_report, verdict_describe, FACE_PRINT, 0, ANY, TAKES(TEST), .page = "verdict.md" },
    { "bisect",
      "[-- CMD...]",
      "Bisect to the commit and hunks that broke the tests, and print the details",
      command_bisect,
      bisect_describe,
      FACE_PRINT,
      0,
      ANY,
      PROOF_OPTIONS,
      { "candidates" },
      .page = "bisect.md" },
    { "eval", "ENGINE ...", "Measure a ranking's accuracy against known answers", command_eval,
      NULL, FACE_PRINT, 2, ANY,
      TAKES(FORMULA) | TAKES(ALGORITHM) | TAKES(BEFORE) | TAKES(REPOS) | TAKES(THREAD) |
          TAKES(MASK) | TAKES(FIELD) | TAKES(CORPUS) | TAKES(RANKING),
      .subcommand = eval_subcommand },
    { "note", "[TEXT]", "Add a note, or list them", command_note, notes_describe, FACE_PRINT, 0,
      ANY, 0, .page = "sessions.md" },
    { "session", "ACTION", "Choose, export and delete sessions", command_session, message_describe,
      FACE_PRINT, 0, 2, TAKES(FORCE), .page = "sessions.md", .subcommand = session_subcommand },
};

const Command *command_at(size_t index)
{
    return index < G_N_ELEMENTS(commands) ? &commands[index] : NULL;
}

const Command *command_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].name, name))
            return &commands[i];
    return NULL;
}

bool command_takes(const Command *command, Option option)
{
    return option >= OPTION_FIRST_COMMON || (command->options >> option & 1);
}

static bool check_options(const Request *request, const Subcommand *subcommand, GError **error)
{
    for (Option option = 0; option < OPTION_FIRST_COMMON; option++)
        if (request_has(request, option) && !(subcommand->options >> option & 1))
            return error_set(error, ERROR_USAGE, "%s %s takes no --%s", request->command->name,
                             subcommand->name, option_spec(option)->name);
    return true;
}

bool command_find_subcommand(const Request *request, size_t *index, GError **error)
{
    const Command *command = request->command;
    const char *name = request->operands->len ? request->operands->pdata[0] : NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (*index = 0; command->subcommand(*index); ++*index) {
        const Subcommand *candidate = command->subcommand(*index);
        if (!name || g_str_equal(candidate->name, name))
            return check_options(request, candidate, error);
        g_string_append_printf(names, "%s%s", *index ? ", " : "", candidate->name);
    }
    return error_set(error, ERROR_USAGE, "%s has no '%s'; choose from %s", command->name, name,
                     names->str);
}

void command_cut(const Command *command, json_t *json, size_t top)
{
    for (size_t i = 0; i < G_N_ELEMENTS(command->rankings) && command->rankings[i]; i++)
        answer_cut_list(json, command->rankings[i], top);
}

/* These commands work outside a repository too, so one that is refused must not pass for none. */
static void notice_refused_repo(App *app, const Request *request, const Answer *answer, Job *job)
{
    g_autoptr(GError) cause = NULL;
    bool wants_repo =
        (answer->run && !answer->traced) || answer->verdict || !*request->command->name;
    if (wants_repo && !project_check_repo(app_project(app), &cause))
        job_notice(job, "continuing without the repository: %s", cause->message);
}

bool command_fill(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    answer->describe = request->command->describe;
    if (!request->command->run(app, request, answer, job, error))
        return false;
    notice_refused_repo(app, request, answer, job);
    command_cut(request->command, answer->json, request_top(request));
    return true;
}

Answer *command_run(App *app, const Request *request, Job *job, GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    return command_fill(app, request, answer, job, error) ? g_steal_pointer(&answer) : NULL;
}

void answer_free(Answer *answer)
{
    json_decref(answer->json);
    g_clear_pointer(&answer->run, run_free);
    g_clear_pointer(&answer->suspects, suspects_free);
    g_clear_pointer(&answer->trace, trace_free);
    g_clear_pointer(&answer->annotation, annotation_free);
    g_clear_pointer(&answer->log, log_ranking_free);
    g_clear_pointer(&answer->similar, similar_free);
    g_clear_pointer(&answer->commits, suspect_commits_free);
    g_clear_pointer(&answer->fixes, fixes_free);
    g_clear_pointer(&answer->traced, g_ptr_array_unref);
    g_clear_pointer(&answer->findings, g_array_unref);
    g_clear_pointer(&answer->verdict, verdict_free);
    g_clear_pointer(&answer->investigation, investigation_free);
    g_free(answer->failure);
    g_free(answer);
}
