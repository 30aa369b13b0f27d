#include "eval/origins.h"

static bool judge_answer(const Trace *trace, const Oid *origin)
{
    for (unsigned place = 0; place < trace->candidates->len; place++)
        if (oid_equal(&trace_candidate(trace, place)->commit, origin))
            return trace_candidate(trace, place)->is_answer;
    return false;
}

bool judge_fix(Repo *repo, const Oid *fix, const GArray *truth, const GPtrArray *algorithms,
               int64_t before, Judgement *judgement, Job *job, GError **error)
{
    g_autoptr(GArray) origins = g_array_new(false, true, sizeof(TrueOrigin));
    g_array_set_size(origins, truth->len);
    for (unsigned i = 0; i < truth->len; i++)
        if (!miss_locate(repo, fix, &g_array_index(truth, Oid, i),
                         &g_array_index(origins, TrueOrigin, i).place, job, error))
            return false;

    for (unsigned which = 0; which < algorithms->len; which++) {
        TraceOptions options = { algorithms->pdata[which], 0, before };
        g_autoptr(Trace) trace = trace_fix(repo, fix, &options, job, error);
        if (!trace)
            return false;

        for (unsigned place = 0; place < trace->candidates->len; place++)
            judgement->answered[which] += trace_candidate(trace, place)->is_answer;
        for (unsigned i = 0; i < truth->len; i++)
            if (judge_answer(trace, &g_array_index(truth, Oid, i)))
                g_array_index(origins, TrueOrigin, i).found_by |= UINT32_C(1) << which;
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

/* Every true origin of every judged fix. */
static GArray *all_origins(const GArray *judgements)
{
    GArray *all = g_array_new(false, false, sizeof(TrueOrigin));
    for (unsigned i = 0; i < judgements->len; i++) {
        const GArray *origins = g_array_index(judgements, Judgement, i).origins;
        if (origins)
            g_array_append_vals(all, origins->data, origins->len);
    }
    return all;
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
                               ratio(measures.correct, origins_at(judgements, MISS_PLACE_COUNT)));
    measures.per_fix = accuracy(ratio(precisions, fixes_answered), ratio(recalls, fixes));
    return measures;
}

double overlap_of(const GArray *judgements, unsigned first, unsigned second)
{
    AlgorithmSet pair = UINT32_C(1) << first | UINT32_C(1) << second;
    g_autoptr(GArray) origins = all_origins(judgements);
    unsigned both = 0, either = 0;
    for (unsigned i = 0; i < origins->len; i++) {
        AlgorithmSet found_by = g_array_index(origins, TrueOrigin, i).found_by & pair;
        both += found_by == pair;
        either += found_by != 0;
    }
    return ratio(both, either);
}

unsigned origins_at(const GArray *judgements, MissPlace place)
{
    g_autoptr(GArray) origins = all_origins(judgements);
    unsigned count = 0;
    for (unsigned i = 0; i < origins->len; i++)
        count += place == MISS_PLACE_COUNT || g_array_index(origins, TrueOrigin, i).place == place;
    return count;
}

unsigned ghost_fixes(const GArray *judgements)
{
    unsigned count = 0;
    for (unsigned i = 0; i < judgements->len; i++) {
        const GArray *origins = g_array_index(judgements, Judgement, i).origins;
        count += origins && g_array_index(origins, TrueOrigin, 0).place == MISS_GHOST_FIX;
    }
    return count;
}
