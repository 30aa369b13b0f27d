#include "szz/candidates.h"

#include "base/count.h"
#include "base/text.h"
#include "git/patch.h"

static void candidate_clear(void *data)
{
    Candidate *candidate = data;
    g_array_unref(candidate->chains);
    g_array_unref(candidate->skipped);
    g_array_unref(candidate->reasons);
    g_free(candidate->features);
}

static void reason_clear(void *data)
{
    Reason *reason = data;
    g_free(reason->text);
    g_array_unref(reason->lines);
}

GArray *reasons_new(void)
{
    GArray *reasons = g_array_new(false, false, sizeof(Reason));
    g_array_set_clear_func(reasons, reason_clear);
    return reasons;
}

Candidate *candidates_add(Trace *trace, const Oid *oid)
{
    Candidate candidate = {
        .commit = *oid,
        .time = commit_book_get(trace->commits, oid)->time,
        .chains = g_array_new(false, false, sizeof(unsigned)),
        .skipped = g_array_new(false, false, sizeof(Skipped)),
        .reasons = reasons_new(),
    };

    g_array_append_val(trace->candidates, candidate);
    return candidate_at(trace, trace->candidates->len - 1);
}

Candidate *candidates_ensure(Trace *trace, const Oid *oid)
{
    for (unsigned place = 0; place < trace->candidates->len; place++)
        if (oid_equal(&trace_candidate(trace, place)->commit, oid))
            return candidate_at(trace, place);
    return candidates_add(trace, oid);
}

GArray *candidates_new(void)
{
    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    return candidates;
}

/* The candidate for @oid, added if need be. @places maps commits to 1 + their place. */
static Candidate *candidate_for(Trace *trace, GHashTable *places, const Oid *oid)
{
    if (!g_hash_table_contains(places, oid)) {
        candidates_add(trace, oid);
        g_hash_table_insert(places, (Oid *)oid, GUINT_TO_POINTER(trace->candidates->len));
    }
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, oid)) - 1;
    return candidate_at(trace, place);
}

static void add_skipped(Candidate *candidate, const Step *step)
{
    for (unsigned i = 0; i < candidate->skipped->len; i++) {
        const Skipped *known = &g_array_index(candidate->skipped, Skipped, i);
        if (oid_equal(&known->commit, &step->at.file.commit) &&
            g_str_equal(known->reason, step->skipped))
            return;
    }
    Skipped skipped = { step->at.file.commit, step->skipped };
    g_array_append_val(candidate->skipped, skipped);
}

static void gather_chain(Trace *trace, GHashTable *places, unsigned index)
{
    const Chain *chain = chains_at(trace->chains, index);
    int depth = 0;
    int wanted = trace->options.depth == DEPTH_OLDEST ? (int)chain_counted_steps(chain)
                                                      : trace->options.depth;

    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        bool is_left_out = trace->options.algorithm->weighs &&
                           !g_hash_table_contains(places, &step->at.file.commit);
        if (step->skipped || (++depth != wanted && wanted) || is_left_out)
            continue;

        Candidate *candidate = candidate_for(trace, places, &step->at.file.commit);
        g_array_append_val(candidate->chains, index);
        candidate->near += chain->is_near;
        for (unsigned passed = 0; passed < i; passed++)
            if (chain_step(chain, passed)->skipped)
                add_skipped(candidate, chain_step(chain, passed));
    }
}

void candidates_attach_chains(Trace *trace)
{
    g_autoptr(GHashTable) places = oid_table_new(NULL, NULL);
    for (unsigned i = 0; i < trace->candidates->len; i++)
        g_hash_table_insert(places, (Oid *)&trace_candidate(trace, i)->commit,
                            GUINT_TO_POINTER(i + 1));
    for (unsigned i = 0; i < trace->chains->len; i++)
        gather_chain(trace, places, i);
}

static unsigned drop_late(Trace *trace)
{
    unsigned count = trace->candidates->len;
    for (unsigned place = count; place-- > 0;)
        if (commit_book_get(trace->commits, &trace_candidate(trace, place)->commit)->author_time >
            trace->options.before)
            g_array_remove_index(trace->candidates, place);
    return count - trace->candidates->len;
}

static bool measure(Trace *trace, Repo *repo, Job *job, GError **error)
{
    for (unsigned place = 0; place < trace->candidates->len; place++) {
        Candidate *candidate = candidate_at(trace, place);
        CommitStats stats;
        if (!commit_stats(repo, &candidate->commit, &stats, job, error))
            return false;
        candidate->size = stats.added + stats.removed;
    }
    return true;
}

/* Sizes are all 0 unless they decide. A commit of changed lines comes before one of near ones. */
static int best_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = COMPARE(b->size, a->size);
    order = order ? order : COMPARE(a->near == a->chains->len, b->near == b->chains->len);
    return order ? order : COMPARE(b->time, a->time);
}

GArray *reasons_add(GArray *reasons, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Reason reason = { g_strdup_vprintf(format, args),
                      g_array_new(false, false, sizeof(SourceLine)) };
    va_end(args);
    g_array_append_val(reasons, reason);
    return reason.lines;
}

void candidate_explain_skips(Candidate *candidate)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (unsigned i = 0; i < candidate->skipped->len; i++) {
        const char *reason = g_array_index(candidate->skipped, Skipped, i).reason;
        if (!g_ptr_array_find_with_equal_func(kinds, reason, g_str_equal, NULL))
            g_ptr_array_add(kinds, (char *)reason);
    }
    g_ptr_array_add(kinds, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)kinds->pdata);
    if (*list)
        reasons_add(candidate->reasons, "skipped later changes to the line: %s", list);
}

void candidate_explain_boundary(const Trace *trace, Candidate *candidate)
{
    if (commit_book_get(trace->commits, &candidate->commit)->is_boundary)
        reasons_add(candidate->reasons,
                    "history stops here, so the origin may be older; run git fetch --unshallow");
}

static void explain(const Trace *trace, Candidate *candidate)
{
    const Algorithm *algorithm = trace->options.algorithm;
    const char *verb = algorithm->follows_chains ? "once changed" : "wrote";
    unsigned changed = candidate->chains->len - candidate->near;
    g_autofree char *part =
        trace->changed == 1 ? g_strdup("the line") : count_of_lines(changed, trace->changed);
    if (changed)
        reasons_add(candidate->reasons, "%s %s that the fix changed", verb, part);
    if (candidate->near)
        reasons_add(candidate->reasons, "wrote %u line%s of a block that the fix added to",
                    candidate->near, text_plural(candidate->near));
    if (candidate->size)
        reasons_add(candidate->reasons, "it changed %" G_GUINT64_FORMAT " lines in all",
                    candidate->size);

    candidate_explain_skips(candidate);
    candidate_explain_boundary(trace, candidate);
}

bool candidates_rank(Trace *trace, Repo *repo, unsigned *too_late, Job *job, GError **error)
{
    candidates_attach_chains(trace);
    *too_late = drop_late(trace);

    Pick pick = trace->options.algorithm->pick;
    if (pick == PICK_LARGEST && !measure(trace, repo, job, error))
        return false;

    g_array_sort(trace->candidates, best_first);
    for (unsigned place = 0; place < trace->candidates->len; place++) {
        Candidate *candidate = candidate_at(trace, place);
        candidate->score = 1.0 / (place + 1);
        candidate->is_answer = pick == PICK_ALL || place == 0;
        explain(trace, candidate);
    }
    return true;
}

void trace_add_remark(Trace *trace, char *remark)
{
    g_autofree char *earlier = trace->remark;
    trace->remark = earlier ? g_strconcat(earlier, "; ", remark, NULL) : g_strdup(remark);
    g_free(remark);
}
