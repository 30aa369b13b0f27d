#include "investigation/run_choice.h"

static const Run *run_at(const GPtrArray *runs, unsigned index)
{
    return runs->pdata[index];
}

static const Run *newer(const Run *one, const Run *other)
{
    return run_id(one) > run_id(other) ? one : other;
}

const Run *runs_find(const GPtrArray *runs, int64_t id)
{
    for (unsigned i = 0; i < runs->len; i++)
        if (run_at(runs, i)->id == id)
            return run_at(runs, i);
    return NULL;
}

/*
 * An interrupted run does not displace the failure that the user is working on. After a green run,
 * or with none before it, it is all that there is to look into: a test may have hung.
 */
static bool is_passed_over(const GPtrArray *runs, unsigned index)
{
    if (run_at(runs, index)->outcome != RUN_INTERRUPTED)
        return false;
    while (index-- > 0 && run_at(runs, index)->outcome != RUN_GREEN) {
        const Run *run = run_at(runs, index);
        if (run->outcome != RUN_INTERRUPTED &&
            (run_has(run, EVIDENCE_FAILED_LOG) || run_has(run, EVIDENCE_STACKS)))
            return true;
    }
    return false;
}

const Run *runs_latest_with(const GPtrArray *runs, EvidenceKind kind)
{
    for (unsigned i = runs->len; i-- > 0;)
        if (run_at(runs, i)->outcome != RUN_GREEN && run_has(run_at(runs, i), kind) &&
            !is_passed_over(runs, i))
            return run_at(runs, i);
    return NULL;
}

const Run *runs_latest_red(const GPtrArray *runs, EvidenceKind kind)
{
    for (unsigned i = runs->len; i-- > 0;)
        if (run_at(runs, i)->outcome == RUN_RED && run_has(run_at(runs, i), kind))
            return run_at(runs, i);
    return NULL;
}

const Run *runs_red_before(const GPtrArray *runs, const Run *run)
{
    for (unsigned i = runs->len; i-- > 0;)
        if (run_at(runs, i)->outcome == RUN_RED && run_at(runs, i)->id < run->id)
            return run_at(runs, i);
    return NULL;
}

/* How it was recorded does not matter. */
static bool is_same_command(const Run *other, const Run *run)
{
    return run->command && g_strcmp0(other->command, run->command) == 0 &&
           g_strcmp0(other->folder, run->folder) == 0;
}

const Run *runs_green_before(const GPtrArray *runs, const Run *run)
{
    for (unsigned i = runs->len; i-- > 0;) {
        const Run *other = run_at(runs, i);
        if (other->outcome == RUN_GREEN && other->id < run->id && is_same_command(other, run))
            return other;
    }
    return NULL;
}

static const Run *latest_recording(const GPtrArray *runs)
{
    for (unsigned i = runs->len; i-- > 0;)
        if (run_at(runs, i)->outcome != RUN_OF_FILES && !is_passed_over(runs, i))
            return run_at(runs, i);
    return NULL;
}

static const Run *newest_failure(const GPtrArray *runs)
{
    return newer(runs_latest_with(runs, EVIDENCE_STACKS),
                 runs_latest_with(runs, EVIDENCE_FAILED_LOG));
}

/* A recording knows its command, and may have a proof. Files can add only stacks that it lacks. */
static bool knows_more(const Run *recording, const Run *files)
{
    return recording->outcome == RUN_RED && recording->commit &&
           g_strcmp0(recording->commit, files->commit) == 0 &&
           recording->is_dirty == files->is_dirty &&
           (run_has(recording, EVIDENCE_STACKS) || !run_has(files, EVIDENCE_STACKS));
}

static const Run *latest_failure(const GPtrArray *runs)
{
    const Run *newest = newest_failure(runs), *recording = latest_recording(runs);
    bool is_files = newest && newest->outcome == RUN_OF_FILES;
    return is_files && recording && knows_more(recording, newest) ? recording : newest;
}

const Run *runs_rival(const GPtrArray *runs, const Run *run)
{
    const Run *newest = newest_failure(runs), *recording = latest_recording(runs);
    if (!newest || newest->outcome != RUN_OF_FILES || !recording || recording->outcome != RUN_RED)
        return NULL;
    if (run == recording)
        return newest;
    return run == newest ? recording : NULL;
}

static const Run *latest_regression(const GPtrArray *runs)
{
    for (unsigned i = runs->len; i-- > 0;) {
        g_autoptr(GArray) greens =
            run_at(runs, i)->outcome == RUN_RED ? runs_green_commits(runs, run_at(runs, i)) : NULL;
        if (greens && greens->len)
            return run_at(runs, i);
    }
    return latest_failure(runs);
}

const Run *runs_latest(const GPtrArray *runs, LatestRun which)
{
    switch (which) {
    case LATEST_RECORDING:
        return latest_recording(runs);
    case LATEST_FAILURE:
        return latest_failure(runs);
    case LATEST_REGRESSION:
        return latest_regression(runs);
    case LATEST_TO_REPORT:
        return newer(latest_recording(runs), latest_failure(runs));
    }
    g_assert_not_reached();
}

const Run *runs_beside(const GPtrArray *runs, int64_t run, EvidenceKind kind)
{
    const Run *one = runs_find(runs, run), *other = runs_latest_with(runs, kind);
    if (!one || run_has(one, kind))
        return one;
    bool belongs = other && one->outcome == RUN_OF_FILES && other->outcome == RUN_OF_FILES &&
                   g_strcmp0(one->commit, other->commit) == 0;
    return belongs ? other : NULL;
}

bool run_is_clean_repeat(const Run *other, const Run *run)
{
    return (other->outcome == RUN_GREEN || other->outcome == RUN_RED) && other->commit &&
           !other->is_dirty && is_same_command(other, run);
}

GArray *runs_green_commits(const GPtrArray *runs, const Run *run)
{
    GArray *commits = g_array_new(false, false, sizeof(Oid));
    for (unsigned i = runs->len; i-- > 0;) {
        Oid commit = run_tested_commit(run_at(runs, i));
        if (run_at(runs, i)->outcome == RUN_GREEN && run_is_clean_repeat(run_at(runs, i), run) &&
            oid_is_set(&commit))
            g_array_append_val(commits, commit);
    }
    return commits;
}
