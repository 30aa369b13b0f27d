/* "bisect" and "why". Where they cannot prove a commit, they still answer with what is known. */
#include "app/commands/commands.h"
#include "app/data_files.h"
#include "app/evidence.h"
#include "app/surroundings_watch.h"
#include "base/folder.h"
#include "base/save.h"
#include "base/text.h"
#include "investigation/outside.h"
#include "investigation/run_failures.h"
#include "record/stored_command.h"
#include "report/bisect_report.h"

/* What the experiments are to run, and for which run's failure. */
typedef struct {
    Request *request; /* whose operands are the command, also where none was typed */
    TestCommand command;
    char *line, *folder;
    bool follows_run;
} Question;

static void question_clear(Question *question)
{
    g_clear_pointer(&question->request, request_free);
    test_command_clear(&question->command);
    g_free(question->line);
    g_free(question->folder);
}

static char *folder_of(App *app, const Run *run)
{
    g_autofree char *root = real_path(app_folder(app));
    return g_build_filename(root, run->folder, NULL);
}

static bool is_red_run_of(App *app, const Run *run, const char *line)
{
    g_autofree char *here = real_path("."), *there = folder_of(app, run);
    return run->outcome == RUN_RED &&
           (!line || (g_str_equal(run->command, line) && g_str_equal(here, there)));
}

/* The newest red run of the command that was typed or, with none, of any. */
static bool open_run(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autofree char *line = request->operands->len ? request_quote_operands(request) : NULL;
    g_autoptr(GPtrArray) runs = request_has(request, OPTION_RUN) ? NULL : app_runs(app, NULL);
    LatestRun which = request_has(request, OPTION_GOOD) ? LATEST_FAILURE : LATEST_REGRESSION;
    const Run *red = NULL;
    for (unsigned i = 0; runs && i < runs->len; i++)
        red = is_red_run_of(app, runs->pdata[i], line) ? runs->pdata[i] : red;
    if (!red)
        return evidence_open_failure(app, request, which, answer, job, error);

    g_autoptr(Request) named = request_copy(request);
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, red->id);
    request_set(named, OPTION_RUN, number);
    if (red != runs_latest(runs, LATEST_RECORDING))
        job_notice(job, "using run %s: %s", number, red->title);
    return evidence_open_failure(app, named, which, answer, job, error);
}

static bool put_question(App *app, const Request *request, const Run *run, Question *question,
                         GError **error)
{
    question->request = request_copy(request);
    question->command.environment = g_get_environ();
    if (request->operands->len) {
        question->line = request_quote_operands(request);
        question->folder = real_path(".");
        question->follows_run = is_red_run_of(app, run, question->line);
    } else if (run->outcome == RUN_RED) {
        g_auto(GStrv) words =
            stored_command_to_words(run->command, question->command.environment, error);
        if (!words)
            return false;
        for (char **word = words; *word; word++)
            request_add_operand(question->request, *word);
        question->line = g_strdup(run->command);
        question->folder = folder_of(app, run);
        question->follows_run = true;
    } else {
        return error_set(error, ERROR_NOT_FOUND,
                         "no failed run is recorded here; give the test command, as in culprit why "
                         "-- make check");
    }

    const GPtrArray *words = question->request->operands;
    question->command.words = g_new0(char *, words->len + 1);
    for (unsigned i = 0; i < words->len; i++)
        question->command.words[i] = g_strdup(words->pdata[i]);
    question->command.folder = question->folder;
    return question->follows_run || !request_has(request, OPTION_TEST) ||
           error_set(error, ERROR_USAGE,
                     "--test needs a recorded failure of this command; leave the command out, or "
                     "use culprit why");
}

static bool open_session(App *app, Session **session, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *session = app_keeps_session(app) ? app_session(app, SESSION_CREATE, &cause) : NULL;
    if (cause && app_named_session(app))
        return error_pass(error, &cause);
    if (cause)
        job_notice(job, "this search cannot be resumed: %s", cause->message);
    return true;
}

/* A digest of the tools, packages, variables and untracked files, as they are now. */
static char *circumstances_of(App *app, const Request *request)
{
    g_autofree char *root = real_path(app_folder(app));
    g_autoptr(SurroundingsWatch) watch = surroundings_watch_begin(app, request, root);
    g_autoptr(Surroundings) surroundings = surroundings_watch_end(watch);
    g_autoptr(GPtrArray) facts = surroundings ? surroundings_list(surroundings) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; facts && i < facts->len; i++)
        g_string_append_printf(text, "%s\n%s\n", ((const Fact *)facts->pdata[i])->name,
                               ((const Fact *)facts->pdata[i])->value);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

/* Of Difference: what has changed since the command last passed. May be NULL. */
static GArray *differences_of(App *app, Session *session, const Run *run)
{
    g_autoptr(GPtrArray) runs = session && run->command ? app_runs(app, NULL) : NULL;
    const Run *green = runs ? runs_green_before(runs, run) : NULL;
    return green ? outside_differences(app_repo(app, NULL), session, green, run) : NULL;
}

static void explain_patch(const char *path, const Proof *proof, Job *job)
{
    if (oid_equal(&proof->patched, &proof->causes->bad))
        job_notice(job,
                   "wrote %s, which reverts the cause in the failing code; use git apply in the "
                   "repository's top folder",
                   path);
    else
        job_notice(job,
                   "wrote %s, which applies to commit %s but not to the failing code, where those "
                   "lines were moved or edited; make the same change there by hand, or check out "
                   "that commit and use git apply",
                   path, oid_short(&proof->patched).text);
    if (proof->left_out)
        job_notice(job,
                   "%s lacks %u cause%s whose lines were later moved or edited; culprit bisect "
                   "--format json has a patch for each cause",
                   path, proof->left_out, text_plural(proof->left_out));
}

static bool save_patch(const Request *request, const Proof *proof, Job *job, GError **error)
{
    const char *path = request_text(request, OPTION_OUTPUT);
    if (!path)
        return true;
    if (!proof->patch) {
        job_notice(job, "no patch was found, so %s is not written", path);
        return true;
    }
    g_autoptr(Input) patch = input_new_scratch("the patch", error);
    if (!patch || !input_append(patch, slice_of(proof->patch), error) ||
        !save_input(patch, path, error))
        return false;
    explain_patch(path, proof, job);
    return true;
}

/* A search that never got past its bad end must not replace the answer of one that did. */
static bool keep(App *app, const Question *question, const Proof *proof, Session *session,
                 const Answer *answer, Job *job, GError **error)
{
    if (!session || proof->outcome == BISECT_NO_RANGE ||
        (!question->follows_run && proof->outcome > BISECT_SHALLOW))
        return true;
    g_autoptr(GError) cause = NULL;
    if (!proof->causes->is_stopped && !proof_mark(proof, app_repo(app, NULL), session, &cause))
        job_notice(job, "cannot mark the commit as confirmed: %s", cause->message);

    question->request->command = command_find("bisect");
    return evidence_keep(app, question->request, &(Answer){ answer->json, .run = answer->run },
                         job_is_cancelled(job) ? NULL : job, error);
}

/*
 * The experiments have no recorder. Where only that named the tests, and their output reads as a
 * compiler's, it will read so in each experiment too.
 */
static Failures *failures_to_follow(App *app, const Answer *answer, Job *job, GError **error)
{
    g_autoptr(Failures) failures = investigation_failures(answer->investigation, job, error);
    if (!failures || !failures_has_tests(failures) || !failures->all->len ||
        failures_at(failures, 0)->runner)
        return g_steal_pointer(&failures);
    if (failures->left_out)
        job_notice(job,
                   "%s cannot be run or judged alone, since only the recording tells it from the "
                   "other tests; the experiments follow the whole command",
                   failures_at(failures, 0)->name);

    g_autoptr(Failures) logged = run_failures_read(answer->run, app_folder(app), NULL, job, NULL);
    bool is_build = logged && logged->all->len && failures_at(logged, 0)->scope == FAILURE_BUILD;
    return is_build ? g_steal_pointer(&logged) : g_steal_pointer(&failures);
}

/* A plan, with all that it borrows. */
typedef struct {
    ProofPlan plan;
    Question question;
    Session *session; /* may be NULL */
    Failures *failures;
    GArray *differences;
    char *circumstances, *probes;
} Setup;

static void setup_clear(Setup *setup)
{
    question_clear(&setup->question);
    g_clear_pointer(&setup->failures, failures_free);
    g_clear_pointer(&setup->differences, g_array_unref);
    g_free(setup->circumstances);
    g_free(setup->probes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setup, setup_clear)

/* Plans experiments on the run that @answer has open. */
static bool set_up(App *app, const Request *request, Answer *answer, Setup *setup, Job *job,
                   GError **error)
{
    Question *question = &setup->question;
    if (!put_question(app, request, answer->run, question, error) ||
        !commits_rank_as_asked(app, request, &(CommitOptions){ 0 }, answer, job, error) ||
        !open_session(app, &setup->session, job, error))
        return false;

    if (question->follows_run) {
        if (!(setup->failures = failures_to_follow(app, answer, job, error)))
            return false;
        setup->differences = differences_of(app, setup->session, answer->run);
    }
    setup->circumstances = circumstances_of(app, question->request);
    setup->probes = data_probes_find(NULL);
    setup->plan = (ProofPlan){
        .test = { question->command, question->line, setup->circumstances, setup->probes,
                  .is_clean = request_has(request, OPTION_CLEAN),
                  .restarts = request_has(request, OPTION_RESTART),
                  .timeout = request_number(request, OPTION_TIMEOUT, 0),
                  .budget = request_number(request, OPTION_BUDGET, 0) },
        .ranking = answer->commits,
        .failures = setup->failures && setup->failures->all->len ? setup->failures : NULL,
        .was_green = !request_has(request, OPTION_GOOD),
        .is_outside_changed = setup->differences && setup->differences->len,
        .by_first_parent = request_has(request, OPTION_FIRST_PARENT),
        .wants_hunks = !request_has(request, OPTION_NO_HUNKS),
        .repeat = (unsigned)request_number(request, OPTION_REPEAT, 1),
    };
    return true;
}

/* Makes the experiments on the run that @answer has open, and gives its investigation their result.
 */
static bool experiment(App *app, const Request *request, Workspace *workspace, Answer *answer,
                       Job *job, GError **error)
{
    g_auto(Setup) setup = { 0 };
    if (!set_up(app, request, answer, &setup, job, error))
        return false;
    setup.plan.test.workspace = workspace;
    Repo *repo = app_repo(app, NULL);
    g_autoptr(Proof) proof = proof_run(repo, setup.session, &setup.plan, job, error);
    if (!proof)
        return false;

    investigation_set_causes(answer->investigation, proof->causes);
    answer->json = bisect_to_json(repo, proof, setup.differences, evidence_rows(app, request));
    answer->failure = g_strdup(proof->causes->problem);
    g_autoptr(GError) unsaved = NULL;
    if (!save_patch(request, proof, job, &unsaved))
        job_notice(job, "%s", unsaved->message);
    return keep(app, &setup.question, proof, setup.session, answer, job, error);
}

/* A search knows more than a try, and a try that mends more tests with fewer hunks than another. */
static bool knows_more(const Causes *earlier, const Causes *tried)
{
    const Cause *old = causes_at(earlier, 0), *new = causes_at(tried, 0);
    if (!old)
        return false;
    if (!earlier->is_tried)
        return old->hunks->len || old->certainty == CERTAINTY_PROVEN;
    return old->tests->len == new->tests->len ? old->hunks->len < new->hunks->len
                                              : old->tests->len > new->tests->len;
}

Tryout *bisect_try(App *app, const Request *request, const TryoutChoice *choice, Job *job,
                   GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    g_auto(Setup) setup = { 0 };
    Repo *repo = app_repo(app, error);
    if (!repo || !open_run(app, request, answer, job, error) ||
        !set_up(app, request, answer, &setup, job, error))
        return NULL;
    g_autoptr(Tryout) tryout = tryout_run(repo, setup.session, &setup.plan, choice, job, error);
    if (!tryout)
        return NULL;

    /* What has been found to matter is not ruled out because it is not the only cause. */
    g_autoptr(Causes) earlier = investigation_causes(answer->investigation);
    bool ok = true;
    if (tryout->proof && !knows_more(earlier, tryout->proof->causes)) {
        answer->json = bisect_to_json(repo, tryout->proof, NULL, evidence_rows(app, request));
        ok = keep(app, &setup.question, tryout->proof, setup.session, answer, job, error);
    } else if (setup.session && !causes_find(earlier, &choice->commit)) {
        ok = tryout_mark(tryout, setup.question.line, repo, setup.session, error);
    }
    return ok ? g_steal_pointer(&tryout) : NULL;
}

static bool check_output(const Request *request, GError **error)
{
    const char *path = request_text(request, OPTION_OUTPUT);
    if (path && g_str_equal(path, "-"))
        return error_set(
            error, ERROR_USAGE,
            "--output cannot be -, since the report goes to standard output; name a file");
    return !path || save_check(path, error);
}

bool command_bisect(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!app_repo(app, error)) {
        g_prefix_error(error, "there is no history to bisect: ");
        return false;
    }
    return check_output(request, error) && open_run(app, request, answer, job, error) &&
           experiment(app, request, NULL, answer, job, error);
}

/* A name for --test may come from an earlier run, and be a test only under that run's --case. */
static void inherit_cases(App *app, Request *request)
{
    if (!request_has(request, OPTION_TEST) || request_has(request, OPTION_CASE) ||
        request_has(request, OPTION_FULL_STACKS))
        return;
    g_autofree char *line = request_quote_operands(request);
    g_autoptr(GPtrArray) runs = app_runs(app, NULL);
    for (unsigned i = runs ? runs->len : 0; i-- > 0 && !request_has(request, OPTION_CASE);) {
        g_auto(GStrv) words = NULL;
        if (!is_red_run_of(app, runs->pdata[i], line) ||
            !g_shell_parse_argv(run_request_line(runs->pdata[i]), NULL, &words, NULL))
            continue;
        for (char **word = words; word[0] && word[1] && !g_str_equal(*word, "--"); word++)
            if (g_str_equal(*word, "--case"))
                request_add(request, OPTION_CASE, *++word, NULL);
    }
}

/* Records the command in @workspace, if there is one, and opens the run. */
static bool record(App *app, const Request *request, Workspace *workspace, Answer *answer, Job *job,
                   GError **error)
{
    g_autoptr(Request) recording = request_copy(request);
    g_ptr_array_set_size(recording->values[OPTION_OUTPUT], 0);
    inherit_cases(app, recording);
    g_autoptr(Answer) recorded = g_new0(Answer, 1);
    LaunchMode mode = request_has(request, OPTION_QUIET) ? LAUNCH_SILENT : LAUNCH_ONTO_ERRORS;
    bool ok = workspace ? record_request_in(app, recording, workspace, mode, recorded, job, error)
                        : record_request(app, recording, mode, recorded, job, error);
    answer->status = recorded->status;
    return ok && evidence_open_run(app, request, recorded->run, answer, job, error);
}

static Workspace *prepare_workspace(App *app, const Request *request, Job *job, GError **error)
{
    g_autofree char *here = real_path(".");
    WorkspaceKind kind = request_has(request, OPTION_CLEAN) ? WORKSPACE_CLEAN : WORKSPACE_AS_BUILT;
    return workspace_new(app_repo(app, NULL), kind, here, job, error);
}

/* The verdict says why a search fell short, so that is no error here. */
bool command_why(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    bool records = request->operands->len;
    if (records && request_has(request, OPTION_RUN))
        return error_set(error, ERROR_USAGE, "give either --run or a command");
    if (!report_check_format(request, error) || !check_output(request, error) ||
        (!records && !app_repo(app, error)))
        return false;

    bool has_history =
        app_repo(app, NULL) && repo_resolve(app_repo(app, NULL), "HEAD", &(Oid){ 0 }, NULL);
    g_autoptr(Workspace) workspace =
        records && has_history ? prepare_workspace(app, request, job, error) : NULL;
    if (records && has_history && !workspace)
        return false;
    if (!(records ? record(app, request, workspace, answer, job, error)
                  : open_run(app, request, answer, job, error)))
        return false;

    bool is_red = answer->run->outcome == RUN_RED;
    if ((!records || (is_red && has_history)) &&
        !experiment(app, request, workspace, answer, job, error))
        return false;
    g_clear_pointer(&answer->json, json_decref);
    g_clear_pointer(&answer->failure, g_free);
    return report_verdict(app, request, answer, job_is_cancelled(job) ? NULL : job, error);
}
