#include "app/tester.h"

#include "base/job_watch.h"
#include "report/bisect_report.h"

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

static bool open_session(Tester *tester, App *app, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    tester->session = app_keeps_session(app) ? app_session(app, SESSION_CREATE, &cause) : NULL;
    if (cause && app_named_session(app))
        return error_pass(error, &cause);
    if (cause)
        job_notice(job, "this bisection cannot be resumed: %s", cause->message);
    return true;
}

bool tester_open(Tester *tester, App *app, const Request *request, Job *job, GError **error)
{
    tester->trials = trials_new();
    tester->repeat = (unsigned)request_number(request, OPTION_REPEAT, 1);
    tester->repo = app_repo(app, error);
    tester->bed = tester->repo ? test_bed_new(tester->repo, request, error) : NULL;
    if (!tester->bed || !open_session(tester, app, job, error))
        return false;
    if (!tester->session)
        return true;

    const char *key = test_bed_key(tester->bed);
    return request_has(request, OPTION_RESTART)
               ? session_forget_trials(tester->session, key, NULL, error)
               : session_load_trials(tester->session, key, tester->trials, error);
}

void tester_clear(Tester *tester)
{
    g_clear_pointer(&tester->bed, test_bed_free);
    g_clear_pointer(&tester->trials, g_hash_table_unref);
}

const Trial *tester_recall(const Tester *tester, const Oid *commit)
{
    const Trial *trial = g_hash_table_lookup(tester->trials, commit);
    return trial && (trial->status || trial->runs >= tester->repeat) ? trial : NULL;
}

static void announce(const Tester *tester, const Trial *trial, const char *role, int64_t began,
                     Job *job)
{
    g_autofree char *subject = bisect_subject(tester->repo, &trial->commit);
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
        !session_save_trial(tester->session, test_bed_key(tester->bed), trial, &cause))
        job_notice(job, "this bisection cannot be resumed: %s", cause->message);
}

const Trial *tester_test(Tester *tester, const Oid *commit, const char *role, Job *job,
                         GError **error)
{
    Trial *trial = trials_get(tester->trials, commit);
    while (!tester_recall(tester, commit)) {
        int64_t began = g_get_monotonic_time();
        if (!test_bed_run(tester->bed, trial, job, error))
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
        session_forget_trials(tester->session, test_bed_key(tester->bed), commit, NULL);
}
