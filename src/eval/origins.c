#include "eval/origins.h"

#include "git/blame.h"
#include "git/patch.h"
#include "git/tree.h"

/* Adds the functions of @side that hold any of @count lines from @start, or the gap before it. */
static void add_functions(GHashTable *names, Side *side, uint32_t start, uint32_t count)
{
    const GArray *functions = source_functions(side_source(side));
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (function->first_line < start + count && function->last_line >= start)
            g_hash_table_add(names, g_strdup(function->name));
    }
}

/* The names of the functions that the commit of @file changed in it. */
static GHashTable *changed_functions(CommitEdits *edits, const FileVersion *file, GError **error)
{
    Edit *edit = commit_edits_of_file(edits, file, error);
    const Hunks *hunks = edit ? hunks_between(edits->repo, &edit->old.file.blob,
                                              &edit->new.file.blob, DIFF_EXACT, error)
                              : NULL;
    if (!hunks)
        return NULL;

    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < hunks->count && !hunks->is_binary; i++) {
        add_functions(names, &edit->old, hunks->items[i].old_start, hunks->items[i].old_count);
        add_functions(names, &edit->new, hunks->items[i].new_start, hunks->items[i].new_count);
    }
    return names;
}

static gboolean is_in(void *name, void *value G_GNUC_UNUSED, void *names)
{
    return g_hash_table_contains(names, name);
}

/* Lowers @place if the origin is in the history of @file, which the fix changed. */
static bool look_in_file(CommitEdits *undoing, CommitEdits *origin, const FileVersion *file,
                         MissPlace *place, GError **error)
{
    g_autoptr(GArray) history = file_history(undoing->repo, file, undoing->job, error);
    for (unsigned i = 0; history && i < history->len; i++) {
        const FileVersion *version = &g_array_index(history, FileChange, i).new;
        if (!oid_equal(&version->commit, &origin->commit.oid))
            continue;

        g_autoptr(GHashTable) fixed = changed_functions(undoing, file, error);
        g_autoptr(GHashTable) broken = fixed ? changed_functions(origin, version, error) : NULL;
        if (!broken)
            return false;
        *place =
            g_hash_table_find(fixed, is_in, broken) ? MISS_FUNCTION_HISTORY : MISS_FILE_HISTORY;
    }
    return history != NULL;
}

static bool look_in_files(Repo *repo, const Oid *fix, const Oid *origin, MissPlace *place, Job *job,
                          GError **error)
{
    g_autoptr(CommitEdits) undoing = commit_edits_new_reversed(repo, fix, job, error);
    g_autoptr(CommitEdits) bringing = undoing ? commit_edits_new(repo, origin, job, error) : NULL;
    const GArray *changes = bringing ? commit_edits_changes(undoing, error) : NULL;

    *place = MISS_OUTSIDE;
    for (unsigned i = 0; changes && i < changes->len && *place != MISS_FUNCTION_HISTORY; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileVersion file = { *commit_parent(&undoing->commit, 0), change->old_path,
                             change->old_blob };
        if (file.path && !look_in_file(undoing, bringing, &file, place, error))
            return false;
    }
    return changes != NULL;
}

static bool miss_locate(Repo *repo, const Oid *fix, const Oid *origin, MissPlace *place, Job *job,
                        GError **error)
{
    TraceOptions options = { algorithm_find("tc"), 0, NO_DATE_LIMIT };
    g_autoptr(Trace) trace = trace_fix(repo, fix, &options, job, error);
    CommitStats stats;
    if (!trace || !commit_stats(repo, origin, &stats, job, error))
        return false;

    if (!trace->chains->len)
        *place = MISS_GHOST_FIX;
    else if (!stats.added)
        *place = MISS_GHOST_ORIGIN;
    else if (chains_have_commit(trace->chains, origin))
        *place = MISS_CHANGE_HISTORY;
    else
        return look_in_files(repo, fix, origin, place, job, error);
    return true;
}

bool oracle_read(GPtrArray *fixes, const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GPtrArray) listed = input ? fix_list_read(input, error) : NULL;
    if (!listed)
        return false;

    unsigned before = fixes->len;
    for (unsigned i = 0; i < listed->len; i++) {
        g_autoptr(GPtrArray) origins = listed_fix_origins(listed->pdata[i]);
        if (origins->len)
            g_ptr_array_add(fixes, listed_fix_ref(listed->pdata[i]));
    }

    unsigned taken = fixes->len - before;
    if (taken < listed->len)
        job_notice(job, "%s: %u of %u fixes name no origin, and are left out", input->name,
                   listed->len - taken, listed->len);
    return taken || error_set(error, ERROR_FAILED,
                              "%s has no fix with " ORIGINS_KEY "; culprit fixes mines an oracle",
                              input->name);
}

bool judge_fix(Repo *repo, const ListedFix *fix, const GPtrArray *algorithms, const char *date,
               Judgement *judgement, Job *job, GError **error)
{
    g_autoptr(GPtrArray) revisions = listed_fix_origins(fix);
    g_assert(oid_is_set(&fix->commit) && revisions->len > 0 && algorithms->len <= MAX_EVALUATED);
    g_autoptr(GArray) truth = g_array_new(false, false, sizeof(Oid));
    for (unsigned i = 0; i < revisions->len; i++) {
        Oid origin;
        if (!repo_resolve(repo, revisions->pdata[i], &origin, error))
            return false;
        oids_add_once(truth, &origin);
    }
    int64_t before;
    if (!listed_fix_date_limit(fix, date, &before, error))
        return false;

    g_autoptr(GArray) origins = g_array_new(false, true, sizeof(TrueOrigin));
    g_array_set_size(origins, truth->len);
    for (unsigned i = 0; i < truth->len; i++)
        if (!miss_locate(repo, &fix->commit, &g_array_index(truth, Oid, i),
                         &g_array_index(origins, TrueOrigin, i).place, job, error))
            return false;

    for (unsigned which = 0; which < algorithms->len; which++) {
        TraceOptions options = { algorithms->pdata[which], 0, before };
        g_autoptr(Trace) trace = trace_fix(repo, &fix->commit, &options, job, error);
        if (!trace)
            return false;

        for (unsigned place = 0; place < trace->candidates->len; place++) {
            const Candidate *candidate = trace_candidate(trace, place);
            judgement->answered[which] += candidate->is_answer;
            for (unsigned i = 0; candidate->is_answer && i < truth->len; i++)
                if (oid_equal(&candidate->commit, &g_array_index(truth, Oid, i)))
                    g_array_index(origins, TrueOrigin, i).found_by |= UINT32_C(1) << which;
        }
    }
    judgement->origins = g_steal_pointer(&origins);
    return true;
}

void judgement_clear(void *judgement)
{
    g_clear_pointer(&((Judgement *)judgement)->origins, g_array_unref);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static Accuracy accuracy(double precision, double recall)
{
    return (Accuracy){ precision, recall, ratio(2 * precision * recall, precision + recall) };
}

Measures measures_of(const GArray *judgements, unsigned algorithm)
{
    AlgorithmSet own = UINT32_C(1) << algorithm;
    Measures measures = { 0 };
    double precisions = 0, recalls = 0, fixes = 0, fixes_answered = 0;
    for (unsigned i = 0; i < judgements->len; i++) {
        const Judgement *judgement = &g_array_index(judgements, Judgement, i);
        if (!judgement->origins)
            continue;

        unsigned correct = 0, answered = judgement->answered[algorithm];
        for (unsigned at = 0; at < judgement->origins->len; at++) {
            const TrueOrigin *origin = &g_array_index(judgement->origins, TrueOrigin, at);
            correct += (origin->found_by & own) != 0;
            measures.exclusive += origin->found_by == own;
            measures.misses[origin->place] += !(origin->found_by & own);
        }
        measures.correct += correct;
        measures.answered += answered;
        precisions += ratio(correct, answered);
        recalls += ratio(correct, judgement->origins->len);
        fixes_answered += answered > 0;
        fixes++;
    }

    measures.pooled = accuracy(ratio(measures.correct, measures.answered),
                               ratio(measures.correct, oracle_count(judgements).origins));
    measures.per_fix = accuracy(ratio(precisions, fixes_answered), ratio(recalls, fixes));
    return measures;
}

double overlap_of(const GArray *judgements, unsigned first, unsigned second)
{
    AlgorithmSet pair = UINT32_C(1) << first | UINT32_C(1) << second;
    unsigned both = 0, either = 0;
    for (unsigned i = 0; i < judgements->len; i++) {
        const GArray *origins = g_array_index(judgements, Judgement, i).origins;
        for (unsigned at = 0; origins && at < origins->len; at++) {
            AlgorithmSet found_by = g_array_index(origins, TrueOrigin, at).found_by & pair;
            both += found_by == pair;
            either += found_by != 0;
        }
    }
    return ratio(both, either);
}

OracleCounts oracle_count(const GArray *judgements)
{
    OracleCounts counts = { 0 };
    for (unsigned i = 0; i < judgements->len; i++) {
        const GArray *origins = g_array_index(judgements, Judgement, i).origins;
        if (!origins)
            continue;
        counts.fixes++;
        counts.origins += origins->len;
        counts.ghost_fixes += g_array_index(origins, TrueOrigin, 0).place == MISS_GHOST_FIX;
        for (unsigned at = 0; at < origins->len; at++)
            counts.ghost_origins +=
                g_array_index(origins, TrueOrigin, at).place == MISS_GHOST_ORIGIN;
    }
    return counts;
}
