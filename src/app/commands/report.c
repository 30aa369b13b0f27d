/* "report" gathers what each engine says of one run. One that cannot answer hides no other. */
#include "app/commands/commands.h"
#include "app/confirmed.h"
#include "app/failure.h"
#include "app/flaky.h"
#include "app/source_file.h"
#include "app/stale.h"
#include "base/text.h"
#include "investigation/links.h"
#include "investigation/machine.h"
#include "investigation/verdict.h"
#include "report/session_report.h"
#include "session/marks.h"
#include "session/recordings.h"
#include "source/source.h"

#define RECORDED "run -- "

/* The run that is reported on, and those that its stacks and its log come from. */
typedef struct {
    Session *session;
    json_t *runs;
    int64_t id, stacks, log;
} Subject;

static void subject_clear(Subject *subject)
{
    json_decref(subject->runs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static json_t *row_of(const Subject *subject, int64_t id)
{
    for (size_t i = 0; i < json_array_size(subject->runs); i++)
        if (json_get_integer(json_array_get(subject->runs, i), "run") == id)
            return json_array_get(subject->runs, i);
    return NULL;
}

/* "suspects FILE" and "log FILE" make a run each, which at one commit tell of one failure. */
static bool belongs(const Subject *subject, int64_t id)
{
    const json_t *row = row_of(subject, id), *chosen = row_of(subject, subject->id);
    return row && !*json_get_text(row, "outcome") && !*json_get_text(chosen, "outcome") &&
           json_equal(json_object_get(row, "commit"), json_object_get(chosen, "commit"));
}

static bool choose_run(const Request *request, Subject *subject, Answer *answer, Job *job,
                       GError **error)
{
    Session *session = subject->session;
    Latest latest;
    int64_t stacks, log;
    subject->runs = session_list_runs(session, error);
    if (!subject->runs || !session_latest_recording(session, &latest, error) ||
        !session_newest_run(session, EVIDENCE_STACKS, &stacks, error) ||
        !session_newest_run(session, EVIDENCE_FAILED_LOG, &log, error))
        return false;

    int64_t newest = MAX(stacks, log);
    subject->id = request_number(request, OPTION_RUN, (int)MAX(latest.run, newest));
    if (!subject->id)
        return true;
    answer->run = session_load_run(session, subject->id, job, error);
    if (!answer->run)
        return false;

    answer->run->source = subject->id;
    bool has_stacks = run_has(answer->run, EVIDENCE_STACKS);
    bool has_log = run_has(answer->run, EVIDENCE_FAILED_LOG);
    if (!has_stacks && !has_log && !*json_get_text(row_of(subject, subject->id), "outcome"))
        return error_set(error, ERROR_NOT_FOUND,
                         "run %" G_GINT64_FORMAT " has neither stacks nor a failed log; "
                         "culprit session runs lists the others",
                         subject->id);

    bool may_join = subject->id == newest;
    subject->stacks = has_stacks ? subject->id : may_join && belongs(subject, stacks) ? stacks : 0;
    subject->log = has_log ? subject->id : may_join && belongs(subject, log) ? log : 0;
    return true;
}

/* A recording's title is "[-C FOLDER ]run -- COMMAND". */
static void take_command(Dossier *dossier)
{
    const char *title = json_get_text(dossier->run, "command"), *run = strstr(title, RECORDED);
    if (!*json_get_text(dossier->run, "outcome") || !run)
        return;
    dossier->command = g_strdup(run + strlen(RECORDED));
    if (run > title + strlen("-C "))
        dossier->folder = g_strndup(title + strlen("-C "), (size_t)(run - title) - strlen("-C  "));
}

static void append_option(GString *line, const char *option, const char *value)
{
    g_autofree char *word = text_shell_word(value);
    g_string_append_printf(line, " %s %s", option, word);
}

/* The next command is typed where this one was, which need not be where the tests ran. */
static void spell_programs(App *app, const Request *request, Dossier *dossier)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *there =
        g_canonicalize_filename(dossier->folder ? dossier->folder : ".", app_folder(app));
    GString *culprit = g_string_new("culprit"), *git = g_string_new("git");
    bool has_moved = request_has(request, OPTION_DIRECTORY);
    if (has_moved)
        append_option(git, "-C", here);
    if (has_moved || (dossier->command && !g_str_equal(here, there)))
        append_option(culprit, "-C", there);
    if (request_has(request, OPTION_SESSION))
        append_option(culprit, "--session", app_named_session(app));
    dossier->culprit = g_string_free(culprit, false);
    dossier->git = g_string_free(git, false);
}

/* failure_result() keeps quiet about why it has nothing, so the engine is asked for its words. */
static char *ask_why_not(App *app, Engine engine, int64_t run, Job *job)
{
    g_autoptr(Request) request = request_new(command_find(engine_command(engine)));
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    request_set(request, OPTION_NO_SESSION, "");
    request_set(request, OPTION_RUN, number);

    g_autoptr(GError) cause = NULL;
    g_autoptr(Answer) answer = command_run(app, request, job, &cause);
    return answer ? NULL : g_strdup(cause->message);
}

static bool ask_engines(App *app, const Subject *subject, Dossier *dossier, Job *job,
                        GError **error)
{
    const struct {
        int64_t run;
        const char *lack;
    } sources[] = {
        [ENGINE_SUSPECTS] = { subject->stacks, "the run has no stacks" },
        [ENGINE_COMMITS] = { !app_repo(app, NULL) ? 0
                             : subject->stacks    ? subject->stacks
                                                  : subject->id,
                             "this is no git repository" },
        [ENGINE_LOG] = { subject->log, "the run has no log" },
        [ENGINE_SIMILAR] = { subject->log, "the run has no log to search with" },
    };
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        int64_t run = sources[engine].run;
        g_autoptr(GError) cause = NULL;
        if (run)
            dossier->answers[engine] =
                failure_result(app, engine_command(engine), run, NULL, job, &cause);
        if (!job_check(job, error))
            return false;
        if (!dossier->answers[engine])
            dossier->lacks[engine] = !run    ? g_strdup(sources[engine].lack)
                                     : cause ? g_strdup(cause->message)
                                             : ask_why_not(app, engine, run, job);
    }
    return true;
}

static GPtrArray *logs_of(const Run *run, EvidenceKind kind)
{
    GPtrArray *logs = g_ptr_array_new();
    for (unsigned i = 0; run && i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (evidence->kind == kind && evidence->input && !evidence->loss)
            g_ptr_array_add(logs, evidence->input);
    }
    return logs;
}

static json_t *digests_of(const Run *run)
{
    json_t *digests = json_object();
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (evidence->kind == EVIDENCE_FAILED_LOG && evidence->input)
            json_object_set_new(digests, evidence->input->name, json_text(evidence->digest));
    }
    return digests;
}

static bool examine_machine(const Subject *subject, const Run *chosen, Dossier *dossier, Job *job,
                            GError **error)
{
    g_autoptr(Run) joined = subject->log && subject->log != subject->id
                                ? session_load_run(subject->session, subject->log, job, NULL)
                                : NULL;
    g_autoptr(GPtrArray) failed = logs_of(joined ? joined : chosen, EVIDENCE_FAILED_LOG);
    g_autoptr(GPtrArray) passed = logs_of(joined ? joined : chosen, EVIDENCE_PASSED_LOG);
    g_autoptr(GError) cause = NULL;
    dossier->machine = json_array();
    dossier->digests = digests_of(joined ? joined : chosen);
    if (!machine_examine(failed, passed, (int)json_get_integer(dossier->run, "status"),
                         dossier->machine, job, &cause))
        job_notice(job, "the log is not searched for the machine's faults: %s", cause->message);
    return job_check(job, error) && flaky_examine(subject->session, subject->runs, dossier->run,
                                                  dossier->machine, job, error);
}

static bool gather_run(App *app, const Subject *subject, const Run *run, Dossier *dossier, Job *job,
                       GError **error)
{
    dossier->run = json_incref(row_of(subject, subject->id));
    take_command(dossier);
    int64_t other = subject->log == subject->id ? subject->stacks : subject->log;
    if (other && other != subject->id)
        dossier->joined = g_strdup(json_get_text(row_of(subject, other), "command"));
    if (!g_str_equal(json_get_text(dossier->run, "outcome"), "green"))
        return examine_machine(subject, run, dossier, job, error) &&
               ask_engines(app, subject, dossier, job, error);

    for (size_t i = 0; i < json_array_size(subject->runs); i++) {
        const json_t *row = json_array_get(subject->runs, i);
        if (json_get_integer(row, "run") < subject->id &&
            g_str_equal(json_get_text(row, "outcome"), "red"))
            dossier->older_red = json_get_integer(row, "run");
    }
    return true;
}

static bool gather_users_words(App *app, Session *session, Dossier *dossier, Job *job,
                               GError **error)
{
    g_autoptr(Notes) notes = session_load_notes(session, error);
    g_autoptr(Marks) marks = notes ? session_load_marks(session, error) : NULL;
    if (!marks || !stale_check(app, notes, job, error))
        return false;
    dossier->pins = pins_to_json(marks);
    dossier->notes = notes_to_json(notes);
    dossier->marks = marks_to_json(marks);
    return true;
}

static uint32_t line_of_function(const SourceFile *file, const char *suspect)
{
    g_autoptr(Source) source = source_new(file->file.path, file->blob->text);
    const GArray *functions = source_functions(source);
    uint32_t line = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (!slice_is(links_identifier(suspect), function->name))
            continue;
        if (line)
            return 0; /* which of the two is not known */
        line = function->name_line;
    }
    return line;
}

/* A finding's path becomes one from the project's root, or goes if the project has no such file. */
static void locate(App *app, const char *commit, json_t *finding)
{
    Repo *repo = app_repo(app, NULL);
    Oid oid = { 0 };
    if (repo && *commit && !repo_resolve(repo, commit, &oid, NULL))
        oid = (Oid){ 0 };

    g_autoptr(SourceFile) file = source_file_open(app, &oid, json_get_text(finding, "path"), NULL);
    if (file)
        finding_set_text(finding, "path", file->file.path);
    if (file && finding_is(finding, FINDING_FUNCTION) && !json_object_get(finding, "line"))
        finding_set_number(finding, "line",
                           line_of_function(file, json_get_text(finding, "title")));
    if (!file && finding_is(finding, FINDING_LOG)) {
        json_object_del(finding, "path");
        json_object_del(finding, "line");
    }
}

bool command_report(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (g_str_equal(request_text(request, OPTION_FORMAT), "csv"))
        return error_set(error, ERROR_USAGE,
                         "a report is no table; choose text, markdown, json or sarif");

    g_autoptr(GError) cause = NULL;
    g_auto(Subject) subject = { .session = app_session(app, SESSION_EXISTING, &cause) };
    if (cause && (!error_is(cause, ERROR_NOT_FOUND) || request_has(request, OPTION_RUN)))
        return error_pass(error, &cause);

    g_auto(Dossier) dossier = { 0 };
    if (subject.session && (!choose_run(request, &subject, answer, job, error) ||
                            !gather_users_words(app, subject.session, &dossier, job, error)))
        return false;
    if (subject.id && !gather_run(app, &subject, answer->run, &dossier, job, error))
        return false;
    if (dossier.answers[ENGINE_COMMITS] && app_repo(app, NULL)) {
        dossier.confirmed =
            confirmed_find(app_repo(app, NULL), subject.session, subject.id, &dossier, job);
        dossier.likely_good =
            confirmed_guess_good(app_repo(app, NULL), dossier.answers[ENGINE_COMMITS]);
    }
    g_autoptr(GPtrArray) greens =
        subject.id ? session_green_commits(subject.session, subject.id, NULL) : NULL;
    dossier.green = greens && greens->len ? g_strdup(greens->pdata[0]) : NULL;
    spell_programs(app, request, &dossier);

    answer->json = verdict_reach(&dossier);
    const json_t *findings = json_object_get(answer->json, "findings");
    bool is_dirty = json_is_true(json_object_get(dossier.run, "dirty"));
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (json_object_get(json_array_get(findings, i), "path"))
            locate(app, is_dirty ? "" : json_get_text(dossier.run, "commit"),
                   json_array_get(findings, i));
    return true;
}
