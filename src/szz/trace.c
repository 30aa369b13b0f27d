#include "szz/trace.h"

#include "base/text.h"
#include "git/hunks.h"
#include "git/renames.h"
#include "szz/declared.h"

static const Algorithm algorithms[] = {
    { "auto", "the same as b", false },
    { "b", "the commits that last changed the lines which the fix removed", false },
    { "tc", "every commit that ever changed those lines, or with --depth the Nth", true },
};

const Algorithm *algorithm_at(size_t index)
{
    return index < G_N_ELEMENTS(algorithms) ? &algorithms[index] : NULL;
}

const Algorithm *algorithm_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++)
        if (g_str_equal(algorithms[i].name, name))
            return &algorithms[i];
    return NULL;
}

static void candidate_clear(void *data)
{
    Candidate *candidate = data;
    g_array_unref(candidate->chains);
    g_ptr_array_unref(candidate->reasons);
}

void trace_free(Trace *trace)
{
    g_array_unref(trace->chains);
    g_array_unref(trace->candidates);
    g_clear_pointer(&trace->declared, g_array_unref);
    g_hash_table_unref(trace->commits);
    g_free(trace->remark);
    g_free(trace);
}

static bool start_chains(Trace *trace, Repo *repo, const Commit *fix, Job *job, GError **error)
{
    g_autoptr(GArray) changes = commit_changes(repo, fix, job, error);
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!change->old_path)
            continue;
        const Hunks *hunks =
            hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
        if (!hunks)
            return false;

        SourceLine line = { { *commit_parent(fix, 0), change->old_path, change->old_blob }, 0 };
        for (uint32_t at = 0; at < hunks->count && !hunks->is_binary; at++) {
            const Hunk *hunk = &hunks->items[at];
            for (line.line = hunk->old_start; line.line < hunk->old_start + hunk->old_count;
                 line.line++)
                chains_add(trace->chains, &line);
        }
    }
    return changes != NULL;
}

static bool is_answer(const Trace *trace, const Chain *chain, unsigned step)
{
    int depth = trace->options.depth;
    return depth == 0 || step + 1 == (depth == DEPTH_OLDEST ? chain->steps->len : (unsigned)depth);
}

/* The candidate for @oid, added if need be. @places maps commits to 1 + their place. */
static Candidate *candidate_for(Trace *trace, Repo *repo, GHashTable *places, const Oid *oid,
                                GError **error)
{
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, oid));
    if (!place) {
        g_auto(Commit) commit = { 0 };
        if (!commit_load(repo, oid, &commit, error))
            return NULL;

        Candidate candidate = { *oid, commit.time, 0, g_array_new(false, false, sizeof(unsigned)),
                                g_ptr_array_new_with_free_func(g_free) };
        if (commit.is_boundary)
            g_ptr_array_add(candidate.reasons,
                            g_strdup("history stops here, so the origin may be older; "
                                     "run git fetch --unshallow"));
        g_array_append_val(trace->candidates, candidate);
        place = trace->candidates->len;
        g_hash_table_insert(places, (Oid *)oid, GUINT_TO_POINTER(place));
    }
    return &g_array_index(trace->candidates, Candidate, place - 1);
}

static bool gather_candidates(Trace *trace, Repo *repo, GError **error)
{
    g_autoptr(GHashTable) places = oid_table_new(NULL, NULL);
    for (unsigned i = 0; i < trace->chains->len; i++) {
        const Chain *chain = chains_at(trace->chains, i);
        for (unsigned step = 0; step < chain->steps->len; step++) {
            const Oid *oid = &chain_step(chain, step)->at.file.commit;
            if (!is_answer(trace, chain, step))
                continue;

            Candidate *candidate = candidate_for(trace, repo, places, oid, error);
            if (!candidate)
                return false;
            g_array_append_val(candidate->chains, i);
        }
    }
    return true;
}

static int newest_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return COMPARE(b->time, a->time);
}

static void rank_candidates(Trace *trace)
{
    g_array_sort(trace->candidates, newest_first);
    for (unsigned place = 0; place < trace->candidates->len; place++) {
        Candidate *candidate = &g_array_index(trace->candidates, Candidate, place);
        candidate->score = 1.0 / (place + 1);
        g_ptr_array_insert(
            candidate->reasons, 0,
            g_strdup_printf(
                "%s %u of the %u line%s that the fix changed",
                trace->options.algorithm->follows_chains ? "once changed" : "last changed",
                candidate->chains->len, trace->chains->len, text_plural(trace->chains->len)));
    }
}

/* Why SZZ cannot start from @fix, or NULL if it can. */
static const char *obstacle(const Commit *fix)
{
    if (fix->is_boundary)
        return "this shallow clone lacks the fix's parent; run git fetch --unshallow";
    if (fix->parent_count == 0)
        return "the fix is a root commit, so nothing came before it";
    if (fix->parent_count > 1)
        return "the fix is a merge; trace the commit on its branch that made the change";
    return NULL;
}

static bool find_origins(Trace *trace, Repo *repo, Job *job, GError **error)
{
    g_auto(Commit) fix = { 0 };
    if (!commit_load(repo, &trace->fix, &fix, error))
        return false;
    trace->remark = g_strdup(obstacle(&fix));
    if (trace->remark)
        return true;

    unsigned length = trace->options.algorithm->follows_chains ? CHAIN_WHOLE : 1;
    if (!start_chains(trace, repo, &fix, job, error) ||
        !chains_walk(trace->chains, repo, length, job, error) ||
        !chains_add_commits(trace->chains, repo, trace->commits, job, error) ||
        !gather_candidates(trace, repo, error))
        return false;

    rank_candidates(trace);
    if (!trace->chains->len)
        trace->remark = g_strdup("the fix removes no line of text, so there is none to blame");
    else if (!trace->candidates->len)
        trace->remark = g_strdup_printf("no line's chain has %d steps", trace->options.depth);
    return true;
}

Trace *trace_fix(Repo *repo, const Oid *fix, const TraceOptions *options, Job *job, GError **error)
{
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    trace->fix = *fix;
    trace->options = *options;
    trace->chains = chains_new();
    trace->candidates = g_array_new(false, false, sizeof(Candidate));
    g_array_set_clear_func(trace->candidates, candidate_clear);
    trace->commits = commit_book_new();

    if (!commit_book_add(trace->commits, repo, fix, error) ||
        !find_origins(trace, repo, job, error)) {
        g_prefix_error(error, "cannot trace %s: ", oid_short(fix).text);
        return NULL;
    }

    trace->declared = declared_origins(repo, commit_book_get(trace->commits, fix)->message);
    for (unsigned i = 0; i < trace->declared->len; i++)
        if (!commit_book_add(trace->commits, repo, &g_array_index(trace->declared, Oid, i), error))
            return NULL;
    return g_steal_pointer(&trace);
}
