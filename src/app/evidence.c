#include "app/evidence.h"

#include "base/bundle.h"
#include "base/date.h"
#include "git/work_tree.h"
#include "investigation/run_failures.h"
#include "spectrum/load.h"

#define LEAST_KEPT_ROWS 100

static const char *const how_to_give[] = {
    [EVIDENCE_STACKS] = "stacks; record with culprit run -- make check, or name a stacks file",
    [EVIDENCE_FAILED_LOG] = "a failed log; name a log, or - for standard input",
    [EVIDENCE_FIXES] = "fixes; name a fix, as in culprit trace HEAD, or give --fixes FILE",
    [EVIDENCE_REPORT] = ("a report or a failed log; name a report, give --query TEXT, "
                         "or record a failure with culprit run"),
};

/* What is left of a run whose logs have changed or gone is a new run, so the old result stays. */
static Run *without_losses(Run *run, EvidenceKind needed, Job *job, GError **error)
{
    g_autoptr(Run) rest = NULL;
    for (unsigned i = run->evidence->len; i-- > 0;) {
        const Evidence *evidence = run_evidence(run, i);
        if (!evidence->loss)
            continue;
        if (!evidence->input && evidence->kind == needed) {
            evidence_refuse_lost(run, evidence, error);
            return NULL;
        }

        job_notice(job, "%s since run %" G_GINT64_FORMAT, evidence->loss, run->id);
        rest = rest ? rest : run_derive(run);
        if (evidence->kind == needed)
            g_clear_pointer(&rest->commit, g_free);
    }
    return rest ? g_steal_pointer(&rest) : run_ref(run);
}

static void explain_no_run(App *app, const Run *latest, EvidenceKind kind, GError **error)
{
    if (latest && latest->outcome == RUN_GREEN)
        error_set(error, ERROR_NOT_FOUND,
                  "the latest run, %" G_GINT64_FORMAT ", was green, and no red one has %s; "
                  "there is no failure to look into",
                  latest->id, kind == EVIDENCE_STACKS ? "stacks" : "a log");
    else
        error_set(error, app_keeps_session(app) ? ERROR_NOT_FOUND : ERROR_USAGE,
                  "no earlier run has %s", how_to_give[kind]);
}

/* A run from before the @latest recording, which may be NULL, must not pass for the present state.
 */
static void say_which(const Request *request, const Run *run, const Run *latest, EvidenceKind kind,
                      Job *job)
{
    if (request_has(request, OPTION_QUIET))
        return;
    if (latest && run->id < latest->id) {
        const char *red = run_has(latest, kind) ? "was red" : "recorded no stacks";
        if (latest->outcome == RUN_INTERRUPTED)
            red = "was interrupted";
        job_notice(job,
                   "the latest run, %" G_GINT64_FORMAT ", %s; using the older run %" G_GINT64_FORMAT
                   ": %s",
                   latest->id, latest->outcome == RUN_GREEN ? "was green" : red, run->id,
                   run->title);
    } else if (!request_has(request, OPTION_RUN)) {
        job_notice(job, "using run %" G_GINT64_FORMAT ": %s", run->id, run->title);
    }
}

Investigation *evidence_investigate(App *app, int64_t id, Job *job, GError **error)
{
    Session *session = app_session(app, SESSION_EXISTING, error);
    return session ? investigation_open(app_investigations(app), app_project(app), session, id, job,
                                        error)
                   : NULL;
}

static Run *load_run(App *app, const Request *request, EvidenceKind kind, Job *job, GError **error)
{
    g_autoptr(GPtrArray) runs = app_runs(app, error);
    if (!runs)
        return NULL;

    /* A list of fixes does not go stale when tests are run. */
    const Run *latest = kind == EVIDENCE_FIXES ? NULL : runs_latest(runs, LATEST_RECORDING);
    int64_t id = request_number(request, OPTION_RUN, (int)run_id(runs_latest_with(runs, kind)));
    if (!id || !app_session(app, SESSION_EXISTING, NULL)) {
        explain_no_run(app, latest, kind, error);
        return NULL;
    }

    g_autoptr(Investigation) stored = evidence_investigate(app, id, job, error);
    Run *run = stored ? investigation_run(stored) : NULL;
    if (run && !run_has(run, kind)) {
        error_set(error, ERROR_NOT_FOUND,
                  "run %" G_GINT64_FORMAT " has no %s; culprit session runs lists the others", id,
                  evidence_kind_name(kind));
        return NULL;
    }
    if (!run)
        return NULL;
    say_which(request, run, latest, kind, job);
    return without_losses(run, kind, job, error);
}

static bool run_has_file(const Run *run, EvidenceKind kind, const char *path)
{
    for (unsigned i = 0; path && i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == kind &&
            g_strcmp0(run_evidence(run, i)->input->path, path) == 0)
            return true;
    return false;
}

static Input *open_file(App *app, const char *path, Job *job, GError **error)
{
    Input *piped = g_str_equal(path, "-") ? app_piped(app) : NULL;
    return piped ? input_ref(piped) : input_open(path, job, error);
}

/* Replaces *@run with a new one, if it is stored and gains anything. */
static void add_inputs(Run **run, const GPtrArray *inputs, EvidenceKind kind, Job *job)
{
    for (unsigned at = 0; at < inputs->len; at++) {
        Input *input = inputs->pdata[at];
        if (run_has_file(*run, kind, input->path)) {
            job_notice(job, "%s is given twice, and counts once", input->name);
            continue;
        }
        g_autoptr(Run) stored = (*run)->id ? *run : NULL;
        if (stored)
            *run = run_derive(stored);
        run_add_evidence(*run, kind, input_ref(input));
        run_evidence(*run, (*run)->evidence->len - 1)->continues = at > 0;
    }
}

/* A log may be a folder or an archive of them. @file is @path if that is open already, or NULL. */
static bool add_operand(App *app, Run **run, const char *path, Input *file, EvidenceKind kind,
                        Job *job, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
    bool is_log = evidence_is_log(&(Evidence){ .kind = kind });
    if (is_log && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (!bundle_open_folder(path, inputs, job, error))
            return false;
    } else {
        g_autoptr(Input) input = file ? input_ref(file) : open_file(app, path, job, error);
        if (!input || (is_log && !bundle_open(input, inputs, job, error)))
            return false;
        if (!is_log)
            g_ptr_array_add(inputs, input_ref(input));
    }
    add_inputs(run, inputs, kind, job);
    return true;
}

static bool add_files(App *app, Run **run, const GPtrArray *paths, EvidenceKind kind, Job *job,
                      GError **error)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (!add_operand(app, run, paths->pdata[i], NULL, kind, job, error))
            return false;
    return true;
}

Run *evidence_gather(App *app, const Request *request, const GPtrArray *paths, EvidenceKind kind,
                     Job *job, GError **error)
{
    if (!paths->len)
        return load_run(app, request, kind, job, error);

    g_autoptr(Run) run = run_new();
    g_autoptr(GPtrArray) files = kind == EVIDENCE_STACKS ? spectrum_list_files(paths, job, error)
                                                         : g_ptr_array_ref((GPtrArray *)paths);
    return files && add_files(app, &run, files, kind, job, error) ? g_steal_pointer(&run) : NULL;
}

static Investigation *investigate_unstored(App *app, Run *run)
{
    return investigation_new(app_investigations(app), app_project(app),
                             app_session(app, SESSION_EXISTING, NULL), run);
}

/* Narrows the answer's investigation to the tests that --test names, unless it ranks for them
 * itself. */
static bool narrow(const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!request_has(request, OPTION_TEST) || request->command == command_find("suspects"))
        return true;
    g_autoptr(Investigation) whole = answer->investigation;
    answer->investigation = investigation_narrow(whole, request->values[OPTION_TEST], job, error);
    return answer->investigation != NULL;
}

/* Takes @run, which is NULL after an error. */
static bool open_gathered(App *app, const Request *request, Run *run, Answer *answer, Job *job,
                          GError **error)
{
    answer->run = run;
    if (!answer->run || !add_files(app, &answer->run, request->values[OPTION_PASSED],
                                   EVIDENCE_PASSED_LOG, job, error))
        return false;
    answer->investigation = answer->run->id ? evidence_investigate(app, answer->run->id, job, error)
                                            : investigate_unstored(app, answer->run);
    return answer->investigation && narrow(request, answer, job, error);
}

bool evidence_open(App *app, const Request *request, EvidenceKind kind, Answer *answer, Job *job,
                   GError **error)
{
    Run *run = evidence_gather(app, request, request->operands, kind, job, error);
    return open_gathered(app, request, run, answer, job, error);
}

/* In the place of the JUnit @files, their failures and the output of each. */
static bool take_results(App *app, const Request *request, Run *files, Answer *answer, Job *job,
                         GError **error)
{
    g_autoptr(Failures) failures =
        run_failures_read(files, app_project(app)->root, NULL, job, error);
    if (!failures)
        return false;
    if (!failures_has_tests(failures))
        return error_set(error, ERROR_NOT_FOUND, "no test failed in %s; %u passed",
                         (const char *)request->operands->pdata[0], failures->passed);

    answer->run = run_failures_narrow(files, failures, error);
    answer->investigation = answer->run ? investigate_unstored(app, answer->run) : NULL;
    return answer->run && narrow(request, answer, job, error);
}

/* One whose kind is told by what it holds. It stays open, since a pipe can be read only once. */
typedef struct {
    char *path;
    Input *file;    /* NULL for a folder */
    unsigned signs; /* of SpectrumSign */
} Operand;

static void operand_clear(void *data)
{
    g_clear_pointer(&((Operand *)data)->file, input_unref);
}

/* Of Operand, which borrows @paths. */
static GArray *inspect_operands(App *app, const GPtrArray *paths, Job *job, GError **error)
{
    g_autoptr(GArray) operands = g_array_new(false, false, sizeof(Operand));
    g_array_set_clear_func(operands, operand_clear);
    for (unsigned i = 0; i < paths->len; i++) {
        Operand operand = { paths->pdata[i] };
        if (g_file_test(operand.path, G_FILE_TEST_IS_DIR)) {
            if (!spectrum_signs_under(operand.path, &operand.signs, job, error))
                return NULL;
        } else {
            operand.file = open_file(app, operand.path, job, error);
            if (!operand.file)
                return NULL;
            if (g_str_equal(operand.path, "-"))
                app_keep_piped(app, operand.file);
            operand.signs = spectrum_signs(operand.file);
        }
        g_array_append_val(operands, operand);
    }
    return g_steal_pointer(&operands);
}

static bool add_inspected(App *app, Run **run, const Operand *operand, EvidenceKind kind, Job *job,
                          GError **error)
{
    if (operand->file || kind != EVIDENCE_STACKS)
        return add_operand(app, run, operand->path, operand->file, kind, job, error);

    g_autoptr(GPtrArray) folder = g_ptr_array_new();
    g_ptr_array_add(folder, operand->path);
    g_autoptr(GPtrArray) files = spectrum_list_files(folder, job, error);
    return files && add_files(app, run, files, kind, job, error);
}

bool evidence_open_files(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GArray) operands = inspect_operands(app, request->operands, job, error);
    if (!operands)
        return false;

    unsigned all = 0;
    for (unsigned i = 0; i < operands->len; i++)
        all |= g_array_index(operands, Operand, i).signs;

    g_autoptr(Run) run = run_new();
    bool has_spectrum = spectrum_is_meant(all, all), has_only_results = true;
    for (unsigned i = 0; i < operands->len; i++) {
        const Operand *operand = &g_array_index(operands, Operand, i);
        bool is_results = operand->signs & SIGN_RESULTS;
        bool is_spectrum = spectrum_is_meant(operand->signs, all) || (is_results && has_spectrum);
        has_only_results &= is_results && operand->file;
        if (!add_inspected(app, &run, operand, is_spectrum ? EVIDENCE_STACKS : EVIDENCE_FAILED_LOG,
                           job, error))
            return false;
    }
    return has_only_results
               ? take_results(app, request, run, answer, job, error)
               : open_gathered(app, request, g_steal_pointer(&run), answer, job, error);
}

bool evidence_open_run(App *app, const Request *request, Run *run, Answer *answer, Job *job,
                       GError **error)
{
    answer->investigation =
        run->id ? evidence_investigate(app, run->id, NULL, error) : investigate_unstored(app, run);
    if (!answer->investigation)
        return false;
    answer->run = run_ref(investigation_run(answer->investigation));
    return run->outcome != RUN_RED || narrow(request, answer, job, error);
}

/* Returns whether there is another run that the user may have meant, in place of run @id. */
static bool say_rival(const Request *request, const GPtrArray *runs, int64_t id, Job *job)
{
    const Run *run = runs && !request_has(request, OPTION_RUN) ? runs_find(runs, id) : NULL;
    const Run *rival = run ? runs_rival(runs, run) : NULL;
    if (rival && !request_has(request, OPTION_QUIET))
        job_notice(job,
                   "using run %" G_GINT64_FORMAT ": %s; give --run %" G_GINT64_FORMAT
                   " for the %s: %s",
                   id, run->title, rival->id, rival->id > id ? "newer run" : "earlier recording",
                   rival->title);
    return rival != NULL;
}

bool evidence_open_failure(App *app, const Request *request, LatestRun which, Answer *answer,
                           Job *job, GError **error)
{
    /* Commits can be ranked without a session that is damaged, but there is no report without it.
     */
    bool is_report = which == LATEST_TO_REPORT;
    g_autoptr(GPtrArray) runs = app_runs(app, is_report ? error : NULL);
    if (!runs && is_report)
        return false;

    int64_t id =
        request_number(request, OPTION_RUN, runs ? (int)run_id(runs_latest(runs, which)) : 0);
    g_autoptr(Run) none = run_new();
    answer->investigation =
        id ? evidence_investigate(app, id, job, error) : investigate_unstored(app, none);
    if (!answer->investigation)
        return false;

    answer->run = run_ref(investigation_run(answer->investigation));
    if (id && !say_rival(request, runs, id, job) && !is_report)
        say_which(request, answer->run, NULL, EVIDENCE_STACKS, job);
    return narrow(request, answer, job, error);
}

int64_t evidence_latest(App *app, EvidenceKind kind)
{
    g_autoptr(GPtrArray) runs = app_runs(app, NULL);
    return runs ? run_id(runs_latest_with(runs, kind)) : 0;
}

int64_t evidence_latest_red(App *app, EvidenceKind kind)
{
    g_autoptr(GPtrArray) runs = app_runs(app, NULL);
    return runs ? run_id(runs_latest_red(runs, kind)) : 0;
}

int64_t evidence_beside(App *app, int64_t run, EvidenceKind kind)
{
    g_autoptr(GPtrArray) runs = app_runs(app, NULL);
    return runs ? run_id(runs_beside(runs, run, kind)) : 0;
}

size_t evidence_rows(App *app, const Request *request)
{
    return MAX(request_top(request), app_keeps_session(app) ? LEAST_KEPT_ROWS : 0);
}

void evidence_stamp(App *app, Run *run)
{
    run->created = date_now();
    Repo *repo = run->commit ? NULL : app_repo(app, NULL);
    Oid head;
    if (repo && repo_resolve(repo, "HEAD", &head, NULL)) {
        run->commit = g_strdup(oid_hex(&head).text);
        run->is_dirty = work_tree_is_dirty(repo);
    }
}

static bool store_run(App *app, const Request *request, Session *session, Answer *answer, Job *job,
                      GError **error)
{
    Run *run = answer->run;
    g_autofree char *line = request_describe(request);
    run->title = run->source ? g_strdup_printf("%s --run %" G_GINT64_FORMAT, line, run->source)
                             : g_steal_pointer(&line);
    evidence_stamp(app, run);
    if (!session_add_run(session, run, job, error))
        return false;

    run->source = run->id;
    if (answer->investigation)
        investigation_share(answer->investigation, session);
    return true;
}

static bool store(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    Session *session = app_session(app, SESSION_CREATE, error);
    const Run *run = answer->run;
    if (!session || (!run->id && !store_run(app, request, session, answer, job, error)))
        return false;

    if (!answer->json)
        return true;
    g_auto(SavedResult) result = { run->id, request_to_json(request), json_incref(answer->json) };
    return session_save_result(session, request->command->name, &result, error);
}

bool evidence_keep(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    bool is_narrowed = answer->investigation && investigation_is_narrowed(answer->investigation);
    if (!app_keeps_session(app) || request_has(request, OPTION_NO_SESSION) || is_narrowed ||
        store(app, request, answer, job, &cause))
        return true;
    if (app_named_session(app) || error_is(cause, ERROR_CANCELLED))
        return error_pass(error, &cause);

    job_notice(job, "this result is not saved: %s", cause->message);
    return true;
}

/* The kind of evidence with which a recording answers @command with nothing more typed. */
static bool is_fed_by_recordings(const Command *command, EvidenceKind *kind)
{
    *kind = command == command_find("log") ? EVIDENCE_FAILED_LOG : EVIDENCE_STACKS;
    return command == command_find("log") || command == command_find("suspects");
}

/* Leaves @result empty if there is nothing for @command, and its answer if there is only a run. */
static bool find_result(App *app, Session *session, const Command *command, SavedResult *result,
                        GError **error)
{
    int chosen = app_reopened_run(app);
    g_autoptr(Investigation) named = chosen ? evidence_investigate(app, chosen, NULL, error) : NULL;
    if ((chosen && !named) || !session_load_result(session, command->name, chosen, result, error))
        return false;

    EvidenceKind kind;
    if (!is_fed_by_recordings(command, &kind))
        return true;
    if (named) {
        if (run_has(investigation_run(named), kind))
            result->run = chosen;
        return true;
    }

    int64_t red = evidence_latest_red(app, kind);
    if (red <= result->run)
        return true;
    saved_result_clear(result);
    *result = (SavedResult){ .run = red };
    return session_load_result(session, command->name, red, result, error);
}

static Request *request_again(const Command *command, const SavedResult *saved, int64_t run)
{
    Request *request = request_from_json(command, saved->request);
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    if (run)
        request_set(request, OPTION_RUN, number);
    request_set(request, OPTION_NO_SESSION, "");
    return request;
}

Request *evidence_recall(App *app, const Command *command, json_t **saved_answer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Session *session = app_session(app, SESSION_EXISTING, &cause);
    if (!session && !error_is(cause, ERROR_NOT_FOUND))
        error_pass(error, &cause);

    /* Only a command that ranks keeps a result, whatever a stranger's session may hold. */
    g_auto(SavedResult) result = { 0 };
    if (!session || !command->rankings[0] || !find_result(app, session, command, &result, error) ||
        !result.run)
        return NULL;
    *saved_answer = g_steal_pointer(&result.answer);
    return request_again(command, &result, result.run);
}

Request *evidence_request_about(App *app, const char *command, int64_t run)
{
    Session *session = run ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    g_auto(SavedResult) saved = { 0 };
    if (session)
        session_load_result(session, command, run, &saved, NULL);
    return request_again(command_find(command), &saved, run);
}
