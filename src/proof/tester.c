#include "proof/tester.h"

#include "base/folder.h"
#include "base/job_watch.h"
#include "git/commit.h"
#include "record/launch.h"
#include "record/stored_command.h"
#include "workspace/workspace.h"

#include <signal.h>

/* As for "git bisect run" and timeout(1). */
#define STATUS_TIMED_OUT 124
#define STATUS_SKIP 125
#define STATUS_LAST_BAD 127

#define KEPT_OUTPUT_BYTES 4096

struct Tester {
    Session *session;
    Workspace *workspace;
    GStrv words, environment;
    GString *key; /* what a result depends on besides the commit */
    GHashTable *trials;
    int timeout;
    unsigned repeat, runs;
    SecretValues *secrets;
};

typedef struct {
    Ending ending;
    int64_t deadline; /* 0 for none */
    bool is_late;
    Job *job;
} Watch;

bool trial_aborts(const Trial *trial)
{
    return trial->status > STATUS_LAST_BAD;
}

Tested trial_result(const Trial *trial)
{
    if (trial->status == STATUS_SKIP || trial_aborts(trial))
        return TESTED_SKIP;
    return trial->status ? TESTED_BAD : TESTED_GOOD;
}

Tester *tester_new(Repo *repo, Session *session, const TestPlan *plan, GError **error)
{
    g_autofree char *here = real_path(".");
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char **words = g_new0(char *, plan->words->len + 1);
    memcpy(words, plan->words->pdata, plan->words->len * sizeof *words);
    Workspace *workspace = workspace_new(repo, WORKSPACE_AS_BUILT, here, NULL, error);
    if (!workspace)
        return NULL;

    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n%d", plan->line, workspace->below, plan->timeout);
    g_autoptr(Tester) tester = g_new(Tester, 1);
    *tester = (Tester){ session,
                        workspace,
                        workspace_words(workspace, words),
                        workspace_environment(workspace, environment),
                        key,
                        trials_new(),
                        plan->timeout,
                        plan->repeat };
    tester->secrets = stored_command_secrets(plan->words, tester->environment);
    if (session &&
        !(plan->restarts ? session_forget_trials(session, key->str, NULL, error)
                         : session_load_trials(session, key->str, tester->trials, error)))
        return NULL;
    return g_steal_pointer(&tester);
}

void tester_free(Tester *tester)
{
    workspace_free(tester->workspace);
    g_strfreev(tester->words);
    g_strfreev(tester->environment);
    g_string_free(tester->key, true);
    g_hash_table_unref(tester->trials);
    secret_values_free(tester->secrets);
    g_free(tester);
}

unsigned tester_runs(const Tester *tester)
{
    return tester->runs;
}

static void keep_watch(void *data)
{
    Watch *watch = data;
    job_step(watch->job, "Testing", 0, 0, NULL);
    if (watch->deadline && g_get_monotonic_time() > watch->deadline) {
        watch->is_late = true;
        kill(-watch->ending.pid, SIGKILL);
    }
}

/* The last whole lines of @log, masked, with the copy's paths as the user knows them. */
static char *end_of_log(const Tester *tester, const Input *log)
{
    /* More is masked than is kept, so that the cut leaves no half of a secret. */
    size_t wanted = KEPT_OUTPUT_BYTES + secret_values_reach(tester->secrets);
    g_autofree char *bytes = g_malloc(wanted);
    uint64_t size = input_size(log), start = size - MIN(size, wanted);
    gssize got = input_read(log, start, bytes, wanted, NULL);
    Slice end = { bytes, (size_t)MAX(got, 0) };

    g_autoptr(GArray) spans = secret_spans_new();
    secret_values_find(tester->secrets, end, spans);
    secret_spans_merge(spans);
    g_autoptr(GString) masked = g_string_new(NULL);
    secret_spans_hide(spans, end, masked);

    Slice kept =
        slice_skip(slice_of_string(masked), masked->len - MIN(masked->len, KEPT_OUTPUT_BYTES));
    g_autofree char *valid = g_utf8_make_valid(kept.data, (gssize)kept.len);
    const char *cut = start || kept.len < masked->len ? strchr(valid, '\n') : NULL;

    GString *text = g_string_new(cut && cut[1] ? cut + 1 : valid);
    g_string_replace(text, tester->workspace->root, tester->workspace->original, 0);
    return g_string_free(text, false);
}

/* Takes @output. */
static bool add_run(Trial *trial, int status, char *output)
{
    g_free(trial->output);
    trial->output = output;
    trial->status = status;
    trial->runs++;
    return true;
}

static bool run_once(Tester *tester, Trial *trial, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Input) log = input_new_scratch("the command's output", error);
    if (!log)
        return false;
    if (!workspace_show(tester->workspace, &trial->commit, NULL, job, &cause)) {
        if (!error_is(cause, ERROR_NOT_FOUND))
            return error_pass(error, &cause);
        job_notice(job, "%s", cause->message);
        return add_run(trial, STATUS_SKIP, g_strdup(cause->message));
    }

    Watch watch = { .job = job };
    if (tester->timeout)
        watch.deadline = g_get_monotonic_time() + tester->timeout * G_TIME_SPAN_SECOND;
    Launch launch = { tester->words,    tester->environment, tester->workspace->folder,
                      LAUNCH_SILENT,    keep_watch,          &watch,
                      tester->workspace };
    if (launch_run(&launch, log, &watch.ending, job, &cause))
        return add_run(trial,
                       watch.is_late ? STATUS_TIMED_OUT : launch_exit_code(watch.ending.status),
                       end_of_log(tester, log));

    /* A command that cannot be started has failed, as in a shell. */
    if (!watch.ending.pid && watch.ending.status)
        return add_run(trial, launch_exit_code(watch.ending.status),
                       secret_values_hide(tester->secrets, slice_of(cause->message)));
    return error_pass(error, &cause);
}

const Trial *tester_recall(const Tester *tester, const Oid *commit)
{
    const Trial *trial = g_hash_table_lookup(tester->trials, commit);
    return trial && (trial->status || trial->runs >= tester->repeat) ? trial : NULL;
}

static void announce(const Tester *tester, const Trial *trial, const char *role, int64_t began,
                     Job *job)
{
    g_autofree char *subject = commit_subject(tester->workspace->repo, &trial->commit);
    g_autofree char *line = g_strdup_printf(
        "run %u, %s: %s %s (status %d, %.1f s)  %s", tester->runs, role,
        oid_short(&trial->commit).text,
        trial_aborts(trial) ? "abort" : tested_name(trial_result(trial)), trial->status,
        (double)(g_get_monotonic_time() - began) / G_TIME_SPAN_SECOND,
        oid_is_uncommitted(&trial->commit) ? "" : subject);
    job_announce(job, line);
}

static void keep(const Tester *tester, const Trial *trial, Job *job)
{
    g_autoptr(GError) cause = NULL;
    if (tester->session && !oid_is_uncommitted(&trial->commit) && !trial_aborts(trial) &&
        !session_save_trial(tester->session, tester->key->str, trial, &cause))
        job_notice(job, "this bisection cannot be resumed: %s", cause->message);
}

const Trial *tester_test(Tester *tester, const Oid *commit, const char *role, Job *job,
                         GError **error)
{
    Trial *trial = trials_get(tester->trials, commit);
    while (!tester_recall(tester, commit)) {
        int64_t began = g_get_monotonic_time();
        if (!run_once(tester, trial, job, error))
            return NULL;
        tester->runs++;
        keep(tester, trial, job);
        announce(tester, trial, role, began, job);
    }
    return trial;
}

void tester_distrust(Tester *tester, const Oid *commit)
{
    if (tester->session)
        session_forget_trials(tester->session, tester->key->str, commit, NULL);
}
