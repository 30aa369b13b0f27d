#include "proof/tester.h"

#include "base/job_watch.h"
#include "git/commit.h"
#include "git/walk.h"
#include "proof/edits.h"
#include "record/launch.h"

#include <glib/gstdio.h>

/* More failing tests than this are not followed, so that a command line can name them all. */
#define MOST_FOLLOWED 200

/* A failure that does not come back at once gets so many runs, or so much time, to do so. */
#define MOST_REPRODUCTIONS 20
#define REPRODUCING_TIME (20 * G_TIME_SPAN_SECOND)

typedef struct {
    Reversal *reversal;
    GArray *set;
} Reversed;

struct Tester {
    Repo *repo;
    Session *session;
    TestPlan plan;
    Oid bad;
    Bench bench;
    Workspace *own_workspace;

    TestCommand command; /* narrowed to the target, if that is selected */
    Target target;
    Carry *carry;
    GArray *too_old; /* of Oid: commits that could be tested only without the newer tests */
    GArray *reversed;

    char *key;           /* what a result depends on besides the sources */
    GHashTable *trials;  /* by name */
    GHashTable *commits; /* those that have any */
    GHashTable *counted; /* the reused trials that have been asked for */
    GPtrArray *retired;  /* trials that are forgotten, but still lent */
    TesterCounts counts;
    int64_t longest, spent; /* the time of the longest run that ended, and of all runs */
    bool has_passed;        /* the command has, in some run */
};

static void reversed_clear(void *data)
{
    reversal_free(((Reversed *)data)->reversal);
    g_array_unref(((Reversed *)data)->set);
}

static bool open_workspace(Tester *tester, WorkspaceKind kind, Job *job, GError **error)
{
    g_clear_pointer(&tester->own_workspace, workspace_free);
    tester->own_workspace =
        workspace_new(tester->repo, kind, tester->plan.command.folder, job, error);
    tester->bench.workspace = tester->own_workspace;
    tester->counts.is_clean = kind == WORKSPACE_CLEAN;
    return tester->own_workspace &&
           workspace_admit(tester->own_workspace, tester->plan.command.words,
                           tester->plan.command.environment, job, error);
}

Tester *tester_new(Repo *repo, Session *session, const TestPlan *plan, const Oid *bad, Job *job,
                   GError **error)
{
    g_autoptr(Tester) tester = g_new(Tester, 1);
    *tester = (Tester){
        repo,
        session,
        *plan,
        *bad,
        { plan->workspace, plan->probes, plan->probes ? crash_watch_new(NULL) : NULL,
          plan->budget ? g_get_monotonic_time() + plan->budget * G_TIME_SPAN_SECOND : 0 },
        .too_old = g_array_new(false, false, sizeof(Oid)),
        .reversed = g_array_new(false, false, sizeof(Reversed)),
        .trials =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)trial_free),
        .commits = oid_table_new(g_free, NULL),
        .counted = g_hash_table_new(NULL, NULL),
        .retired = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free),
        .counts.is_clean = plan->is_clean,
    };
    g_array_set_clear_func(tester->reversed, reversed_clear);
    bool ok =
        plan->workspace ||
        open_workspace(tester, plan->is_clean ? WORKSPACE_CLEAN : WORKSPACE_AS_BUILT, job, error);
    return ok ? g_steal_pointer(&tester) : NULL;
}

void tester_free(Tester *tester)
{
    g_clear_pointer(&tester->bench.crashes, crash_watch_free);
    g_clear_pointer(&tester->own_workspace, workspace_free);
    test_command_clear(&tester->command);
    g_clear_pointer(&tester->target.failures, failures_free);
    g_clear_pointer(&tester->carry, carry_free);
    g_array_unref(tester->too_old);
    g_array_unref(tester->reversed);
    g_free(tester->key);
    g_hash_table_unref(tester->trials);
    g_hash_table_unref(tester->commits);
    g_hash_table_unref(tester->counted);
    g_ptr_array_unref(tester->retired);
    g_free(tester);
}

const Target *tester_target(const Tester *tester)
{
    return &tester->target;
}

const Carry *tester_carry(const Tester *tester)
{
    return tester->carry;
}

bool tester_would_lose_test(const Tester *tester, const Reversal *reversal, unsigned index)
{
    const char *path = reversal_hunk(reversal, index)->file->path;
    if (!carry_would_lose(tester->carry, path, NULL))
        return false;

    g_autoptr(GArray) set = g_array_append_val(g_array_new(false, false, sizeof(unsigned)), index);
    g_autoptr(GArray) edits = edits_new();
    const FileEdit *edit =
        reversal_apply(reversal, set, &reversal->commit, edits) ? edits_find(edits, path) : NULL;
    Slice text = edit && edit->content ? edit_text(edit) : (Slice){ 0 };
    return carry_would_lose(tester->carry, path, text.data ? &text : NULL);
}

TesterCounts tester_counts(const Tester *tester)
{
    return tester->counts;
}

/* Making a run, and telling of it. */

static bool observe(Tester *tester, const Oid *commit, const GArray *edits,
                    const TestCommand *command, Observation *seen, Job *job, GError **error)
{
    int timeout = tester->plan.timeout;
    Patience patience = timeout ? patience_from_limit(timeout)
                                : patience_from_runs(tester->longest, tester->has_passed);
    if (!bench_run(&tester->bench, commit, edits, command,
                   timeout || tester->longest ? &patience : NULL, seen, job, error))
        return false;
    tester->counts.quickest =
        tester->counts.made++ ? MIN(tester->counts.quickest, seen->duration) : seen->duration;
    tester->spent += seen->duration;
    tester->longest = MAX(tester->longest, seen->is_late ? 1 : seen->duration);
    tester->has_passed |= !seen->status;
    return true;
}

/* A time-out is the failure only where the user set the limit, and nothing else is being followed.
 */
static Trial *trial_of(const Tester *tester, const Oid *commit, CarryLoad load,
                       const Observation *seen)
{
    const Target *target = &tester->target;
    bool is_hang_bad =
        tester->plan.timeout && (!target->failures || target->status == STATUS_TIMED_OUT);
    char *outcomes;
    if (!seen->has_started || seen->is_late)
        outcomes = g_strnfill(target_size(target),
                              seen->is_late && is_hang_bad ? RESULT_FAILS : RESULT_UNKNOWN);
    else
        outcomes = target_compare(target, seen->failures, seen->status);
    for (unsigned i = 0; tester->carry && outcomes[i]; i++)
        if (outcomes[i] == RESULT_PASSES && carry_leaves_out(tester->carry, commit, load, i))
            outcomes[i] = RESULT_UNKNOWN;
    return g_memdup2(&(Trial){ *commit, seen->status, outcomes, g_strdup(seen->output) },
                     sizeof(Trial));
}

static const char *say_outcome(const Trial *trial, const Observation *seen)
{
    if (strchr(trial->outcomes, RESULT_FAILS))
        return strchr(trial->outcomes, RESULT_PASSES) ? "fails some tests" : "fails";
    if (strchr(trial->outcomes, RESULT_FAILS_OTHERWISE))
        return "fails in another way";
    if (strchr(trial->outcomes, RESULT_PASSES))
        return "passes";
    if (seen->is_late)
        return "hangs";
    const Failures *failures = seen->failures;
    return failures->all->len && failures_at(failures, 0)->scope == FAILURE_BUILD
               ? "does not build"
               : "cannot be tested";
}

static void announce(const Tester *tester, const Experiment *experiment, const Trial *trial,
                     const Observation *seen, Job *job)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "experiment %u, %s: %s ", tester->counts.made,
                    experiment->role ? experiment->role : "again",
                    oid_is_uncommitted(experiment->commit) ? "the work tree"
                                                           : oid_short(experiment->commit).text);
    if (experiment->reversal && experiment->set->len == 1) {
        const ChangedHunk *hunk =
            reversal_hunk(experiment->reversal, g_array_index(experiment->set, unsigned, 0));
        g_string_append_printf(line, "without %s:%u ", hunk->file->path, hunk->lines.new_start);
    } else if (experiment->reversal) {
        g_string_append_printf(line, "without %u hunks ", experiment->set->len);
    }
    g_string_append_printf(line, "%s (%.1f s", say_outcome(trial, seen),
                           (double)seen->duration / G_TIME_SPAN_SECOND);

    int64_t to_go =
        tester->spent / tester->counts.made * experiment->runs_left / G_TIME_SPAN_SECOND;
    if (to_go >= 120)
        g_string_append_printf(line, "; ~%d min to go", (int)(to_go / 60));
    else if (to_go > 1)
        g_string_append_printf(line, "; ~%d s to go", (int)to_go);
    job_announce(job, g_string_append_c(line, ')')->str);
}

/* Keeping runs. */

/* A script that a word names may lie anywhere, and editing it must forget its results. */
static void add_named_files(GChecksum *sum, const TestCommand *command)
{
    g_autofree char *line = g_strjoinv(" ", command->words);
    g_auto(GStrv) parts = g_strsplit_set(line, " \t\n;&|()'\"=<", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *path = g_canonicalize_filename(*part, command->folder);
        GStatBuf status;
        if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        g_checksum_update(sum, (const unsigned char *)&status.st_ctim, sizeof status.st_ctim);
        g_checksum_update(sum, (const unsigned char *)&status.st_size, sizeof status.st_size);
    }
}

static void make_key(Tester *tester)
{
    const TestPlan *plan = &tester->plan;
    const Failures *failures = tester->target.failures;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s\n%s\n%d %d %d %d", plan->line, plan->command.folder,
                    plan->circumstances, plan->timeout, tester->target.status,
                    tester->target.is_selected, tester->counts.is_clean);
    for (unsigned i = 0; failures && i < failures->all->len; i++) {
        g_autofree char *signature = failure_signature(failures_at(failures, i));
        g_string_append_printf(text, "\n%s\n%s", failures_at(failures, i)->name, signature);
    }

    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const unsigned char *)text->str, (gssize)text->len);
    add_named_files(sum, &plan->command);
    tester->key = g_strdup(g_checksum_get_string(sum));
}

static void note_commit(Tester *tester, const Oid *commit)
{
    g_hash_table_add(tester->commits, g_memdup2(commit, sizeof *commit));
}

static bool take_up_trials(Tester *tester, GError **error)
{
    make_key(tester);
    if (!tester->session)
        return true;
    if (tester->plan.restarts)
        return session_forget_trials(tester->session, tester->key, error);
    if (!session_load_trials(tester->session, tester->key, tester->trials, error))
        return false;

    GHashTableIter each;
    g_hash_table_iter_init(&each, tester->trials);
    for (void *name, *trial; g_hash_table_iter_next(&each, &name, &trial);)
        if (strlen(((Trial *)trial)->outcomes) == target_size(&tester->target))
            note_commit(tester, &((Trial *)trial)->commit);
        else
            g_hash_table_iter_remove(&each);
    return true;
}

static char *state_name(const Oid *commit, const GArray *edits)
{
    g_autofree char *digest = edits_digest(edits);
    return g_strconcat(oid_hex(commit).text, " ", digest, NULL);
}

static Trial *find_trial(const Tester *tester, const char *state, unsigned index)
{
    g_autofree char *name = g_strdup_printf("%s %u", state, index);
    return g_hash_table_lookup(tester->trials, name);
}

static unsigned count_trials(const Tester *tester, const char *state)
{
    unsigned count = 0;
    while (find_trial(tester, state, count))
        count++;
    return count;
}

/* Takes @trial. */
static const Trial *keep(Tester *tester, const char *state, Trial *trial, Job *job)
{
    char *name = g_strdup_printf("%s %u", state, count_trials(tester, state));
    g_hash_table_insert(tester->trials, name, trial);
    note_commit(tester, &trial->commit);

    g_autoptr(GError) cause = NULL;
    if (tester->session && !oid_is_uncommitted(&trial->commit) &&
        trial->status <= STATUS_LAST_BAD + (tester->target.failures ? G_MAXUINT8 : 0) &&
        !session_save_trial(tester->session, tester->key, name, trial, &cause))
        job_notice(job, "this search cannot be resumed: %s", cause->message);
    return trial;
}

static bool is_flip(const char *one, const char *other)
{
    for (size_t i = 0; one[i]; i++)
        if ((one[i] == RESULT_PASSES && other[i] == RESULT_FAILS) ||
            (one[i] == RESULT_FAILS && other[i] == RESULT_PASSES))
            return true;
    return false;
}

static const Trial *lend(Tester *tester, const char *state, const Trial *trial)
{
    tester->counts.reused += trial->is_reused && g_hash_table_add(tester->counted, (Trial *)trial);
    tester->counts.has_flipped |= is_flip(trial->outcomes, find_trial(tester, state, 0)->outcomes);
    return trial;
}

static gboolean retire(void *name, void *trial, void *retired)
{
    g_free(name);
    g_ptr_array_add(retired, trial);
    return true;
}

void tester_start_over(Tester *tester, bool rebuilds)
{
    if (tester->session)
        session_forget_trials(tester->session, tester->key, NULL);
    g_hash_table_foreach_steal(tester->trials, retire, tester->retired);
    g_hash_table_remove_all(tester->commits);
    tester->counts.reused = 0;
    tester->counts.has_flipped = false;
    tester->bench.rebuilds = rebuilds;
}

bool tester_widen_build(Tester *tester)
{
    bool was_in_part = bench_builds_in_part(&tester->bench, &tester->command);
    tester->bench.builds_for = NULL;
    return was_in_part;
}

bool tester_touch_sources(Tester *tester, GError **error)
{
    return workspace_touch_sources(tester->bench.workspace, error);
}

/* Experiments. */

void tester_keep_reversed(Tester *tester, Reversal *reversal, GArray *set)
{
    g_array_append_val(tester->reversed, ((Reversed){ reversal_ref(reversal), g_array_ref(set) }));
}

void tester_drop_reversed(Tester *tester)
{
    g_array_set_size(tester->reversed, 0);
}

/* NULL if some of the hunks are not there to be taken back. */
static GArray *edits_for(const Tester *tester, const Experiment *experiment, CarryLoad load)
{
    g_autoptr(GArray) edits = edits_new();
    carry_back(tester->carry, experiment->commit, load, edits);
    if (experiment->reversal &&
        !(experiment->has_moved ? reversal_apply_moved : reversal_apply)(
            experiment->reversal, experiment->set, experiment->commit, edits))
        return NULL;
    for (unsigned i = 0; i < tester->reversed->len; i++) {
        const Reversed *reversed = &g_array_index(tester->reversed, Reversed, i);
        if (!reversal_apply(reversed->reversal, reversed->set, experiment->commit, edits))
            return NULL;
    }
    return g_steal_pointer(&edits);
}

static bool says_nothing(const Trial *trial)
{
    return !trial->outcomes[strspn(trial->outcomes, (const char[]){ RESULT_UNKNOWN, '\0' })];
}

/* The failing tests that @commit has itself, if others are carried to it; else NULL. */
static GPtrArray *own_tests(const Tester *tester, const Oid *commit)
{
    const Failures *failures = tester->target.failures;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    bool carries_any = false;
    for (unsigned i = 0; failures && i < failures->all->len; i++)
        if (!carry_leaves_out(tester->carry, commit, CARRY_SCRIPTS, i))
            g_ptr_array_add(own, failures_at(failures, i));
        else
            carries_any |= !carry_leaves_out(tester->carry, commit, CARRY_ALL, i);
    return carries_any && own->len ? g_steal_pointer(&own) : NULL;
}

static bool is_too_old(const Tester *tester, const Oid *commit)
{
    for (unsigned i = 0; i < tester->too_old->len; i++)
        if (commit_reaches(tester->repo, &g_array_index(tester->too_old, Oid, i), commit, NULL))
            return true;
    return false;
}

/* A newer test may need what the commit lacks, and so stop all tests from building or loading. The
 * commit is then judged by those that it has. */
static Trial *make_trial(Tester *tester, const Experiment *experiment, const GArray *edits,
                         Observation *seen, Job *job, GError **error)
{
    const Oid *commit = experiment->commit;
    g_autoptr(GPtrArray) own = own_tests(tester, commit);
    g_autoptr(GArray) fewer = own ? edits_for(tester, experiment, CARRY_SCRIPTS) : NULL;
    if (!fewer || !is_too_old(tester, commit)) {
        if (!observe(tester, commit, edits, &tester->command, seen, job, error))
            return NULL;
        Trial *trial = trial_of(tester, commit, CARRY_ALL, seen);
        if (!fewer || !says_nothing(trial))
            return trial;
        announce(tester, &(Experiment){ commit, .role = "with the newer tests" }, trial, seen, job);
        trial_free(trial);
        observation_clear(seen);
    }

    const TestCommand *whole = &tester->plan.command;
    g_auto(TestCommand)
        command = { g_strdupv(whole->words), g_strdupv(whole->environment), whole->folder };
    bool is_narrowed = tester->target.is_selected && runners_select(own, &command);
    if (!observe(tester, commit, fewer, is_narrowed ? &command : &tester->command, seen, job,
                 error))
        return NULL;
    Trial *trial = trial_of(tester, commit, CARRY_SCRIPTS, seen);
    if (!says_nothing(trial))
        oids_add_once(tester->too_old, commit);
    return trial;
}

const Trial *tester_trial(Tester *tester, const Experiment *experiment, unsigned index, Job *job,
                          GError **error)
{
    g_autoptr(GArray) edits = edits_for(tester, experiment, CARRY_ALL);
    if (!edits) {
        Observation none = { STATUS_SKIP, .output = "the hunks do not apply here" };
        g_ptr_array_add(tester->retired, trial_of(tester, experiment->commit, CARRY_ALL, &none));
        return tester->retired->pdata[tester->retired->len - 1];
    }

    g_autofree char *state = state_name(experiment->commit, edits);
    const Trial *trial = find_trial(tester, state, index);
    if (trial)
        return lend(tester, state, trial);

    g_auto(Observation) seen = { 0 };
    Trial *made = make_trial(tester, experiment, edits, &seen, job, error);
    if (!made)
        return NULL;
    trial = keep(tester, state, made, job);
    if (experiment->role || strcmp(trial->outcomes, find_trial(tester, state, 0)->outcomes) != 0)
        announce(tester, experiment, trial, &seen, job);
    return lend(tester, state, trial);
}

const Trial *tester_try(Tester *tester, const Experiment *experiment, const char *focus,
                        unsigned times, Job *job, GError **error)
{
    for (unsigned index = 0;; index++) {
        const Trial *trial = tester_trial(tester, experiment, index, job, error);
        if (!trial || index + 1 >= times || !focus_passes(focus, trial->outcomes))
            return trial;
    }
}

unsigned tester_known_runs(Tester *tester, const Oid *commit)
{
    g_autoptr(GArray) edits = g_hash_table_contains(tester->commits, commit)
                                  ? edits_for(tester, &(Experiment){ commit }, CARRY_ALL)
                                  : NULL;
    g_autofree char *state = edits ? state_name(commit, edits) : NULL;
    return state ? count_trials(tester, state) : 0;
}

/* Reproducing. */

/* Those of @seen that are the failure @wanted; NULL if none is. A recorder names more than a
 * runner. */
static Failures *find_again(const Failures *wanted, const Failures *seen)
{
    const Failure *first = failures_at(wanted, 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < seen->all->len && names->len < MOST_FOLLOWED; i++) {
        const Failure *failure = failures_at(seen, i);
        bool is_alike = first->scope == FAILURE_TEST ? failure->scope != FAILURE_BUILD
                                                     : failure->scope == first->scope;
        if (first->runner ? failures_find(wanted, failure->name) != NULL : is_alike)
            g_ptr_array_add(names, failure->name);
    }
    return names->len ? failures_subset(seen, names) : NULL;
}

static void set_command(Tester *tester, const Failures *selected)
{
    const TestCommand *whole = &tester->plan.command;
    test_command_clear(&tester->command);
    tester->command =
        (TestCommand){ g_strdupv(whole->words), g_strdupv(whole->environment), whole->folder };
    tester->target.is_selected = selected && failures_has_tests(selected) &&
                                 selected->all->len <= MOST_FOLLOWED &&
                                 runners_select(selected->all, &tester->command);
}

/* One run at the bad end. What it shows of @wanted becomes the target. */
static Trial *reproduce_once(Tester *tester, const Failures *wanted, bool *has_failed, Job *job,
                             GError **error)
{
    Target *target = &tester->target;
    g_autoptr(GArray) none = edits_new();
    g_auto(Observation) seen = { 0 };
    tester->longest = 0;
    if (!observe(tester, &tester->bad, none, &tester->command, &seen, job, error))
        return NULL;

    g_clear_pointer(&target->failures, failures_free);
    Failures *again = wanted && seen.status ? find_again(wanted, seen.failures) : NULL;
    target->failures = again || !wanted ? again : failures_ref((Failures *)wanted);
    target->status = seen.status;

    Trial *trial = trial_of(tester, &tester->bad, CARRY_ALL, &seen);
    g_ptr_array_add(tester->retired, trial);
    announce(tester,
             &(Experiment){ &tester->bad, .role = target->is_selected ? "only the failing tests"
                                                                      : "reproducing" },
             trial, &seen, job);
    *has_failed = strchr(trial->outcomes, RESULT_FAILS) && (again || !wanted || seen.is_late);
    return trial;
}

/* Some tests fail only after others, and some only now and then. */
static Trial *reproduce_here(Tester *tester, const Failures *wanted, bool *has_failed, Job *job,
                             GError **error)
{
    set_command(tester, wanted);
    Trial *trial = reproduce_once(tester, wanted, has_failed, job, error);
    if (trial && tester->target.is_selected &&
        (!*has_failed || target_size(&tester->target) < wanted->all->len)) {
        set_command(tester, NULL);
        trial = reproduce_once(tester, wanted, has_failed, job, error);
    }

    int64_t until = g_get_monotonic_time() + REPRODUCING_TIME;
    for (unsigned runs = 1;
         trial && !*has_failed && strchr(trial->outcomes, RESULT_PASSES) &&
         runs < MOST_REPRODUCTIONS && g_get_monotonic_time() + tester->longest < until;
         runs++) {
        set_command(tester, wanted);
        trial = reproduce_once(tester, wanted, has_failed, job, error);
        tester->counts.has_flipped = *has_failed;
    }
    return trial;
}

const Trial *tester_reproduce(Tester *tester, const Failures *wanted, bool *is_reproduced, Job *job,
                              GError **error)
{
    Trial *trial = reproduce_here(tester, wanted, is_reproduced, job, error);
    if (trial && !*is_reproduced && wanted && !tester->counts.is_clean) {
        job_announce(
            job,
            "the failure does not reproduce in a copy of the built tree; trying a clean checkout");
        set_command(tester, NULL);
        trial = open_workspace(tester, WORKSPACE_CLEAN, job, error) &&
                        reproduce_once(tester, wanted, is_reproduced, job, error) && *is_reproduced
                    ? tester->retired->pdata[tester->retired->len - 1]
                    : trial;
        if (error && *error)
            return NULL;
    }
    if (!trial || !*is_reproduced)
        return trial;

    tester->carry = carry_new(tester->repo, &tester->bad, tester->plan.command.words,
                              tester->bench.workspace->below, tester->target.failures);
    tester->bench.builds_for = tester->target.is_selected ? tester->target.failures : NULL;
    if (!take_up_trials(tester, error))
        return NULL;
    g_autoptr(GArray) none = edits_new();
    g_autofree char *state = state_name(&tester->bad, none);
    return lend(tester, state,
                keep(tester, state,
                     g_ptr_array_steal_index(tester->retired, tester->retired->len - 1), job));
}
