/*
 * The suspects are the ancestors of the bad commit that no good commit descends from. Testing one
 * leaves either its ancestors, if it is bad, or all the others, so the best test is of the commit
 * whose ancestors hold half of the weight.
 */
#include "proof/bisection.h"

#include <math.h>

/* The tests that a wrong ranking may cost beyond those of plain halving. */
#define SPARE_TESTS 2

/* Some suspects. */
typedef struct {
    double weight;
    unsigned count;
} Share;

typedef struct {
    bool is_cleared, is_skipped;
    unsigned visit;  /* the last search that reached it */
    unsigned passes; /* of a flaky test, here and at its descendants */
    Share below;     /* it and its suspect ancestors */
} State;

struct Bisection {
    const GArray *nodes;
    State *states;
    unsigned bad, left;
    unsigned visit;
    unsigned skips;      /* since the last test that told something */
    unsigned tests;      /* that told something */
    bool is_plain;       /* the weights are ignored */
    double failure_rate; /* of a flaky test at a bad commit; else 0 */
};

Bisection *bisection_new(const GArray *nodes)
{
    Bisection *bisection = g_new(Bisection, 1);
    *bisection = (Bisection){ nodes, g_new0(State, nodes->len), .left = nodes->len };
    return bisection;
}

Bisection *bisection_new_flaky(const GArray *nodes, double failure_rate)
{
    g_assert(failure_rate > 0 && failure_rate < 1);
    Bisection *bisection = bisection_new(nodes);
    bisection->failure_rate = failure_rate;
    return bisection;
}

void bisection_free(Bisection *bisection)
{
    g_free(bisection->states);
    g_free(bisection);
}

static const GArray *parents_of(const Bisection *bisection, unsigned commit)
{
    return g_array_index(bisection->nodes, BisectionNode, commit).parents;
}

static double weight_of(const Bisection *bisection, unsigned commit)
{
    if (bisection->failure_rate > 0)
        return pow(1 - bisection->failure_rate, bisection->states[commit].passes);
    return bisection->is_plain ? 1 : g_array_index(bisection->nodes, BisectionNode, commit).weight;
}

/* Stamps @commit and its suspect ancestors with a new visit, and returns their share. */
static Share visit_ancestors(Bisection *bisection, unsigned commit)
{
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(unsigned));
    g_array_append_val(waiting, commit);
    bisection->visit++;

    Share share = { 0 };
    while (waiting->len) {
        unsigned next = g_array_index(waiting, unsigned, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        State *state = &bisection->states[next];
        if (state->is_cleared || state->visit == bisection->visit)
            continue;
        state->visit = bisection->visit;
        share = (Share){ share.weight + weight_of(bisection, next), share.count + 1 };
        const GArray *parents = parents_of(bisection, next);
        g_array_append_vals(waiting, parents->data, parents->len);
    }
    return share;
}

/* Only a merge needs a search, because its parents may share ancestors. */
static void weigh_suspects(Bisection *bisection)
{
    for (unsigned commit = bisection->nodes->len; commit-- > bisection->bad;) {
        const GArray *parents = parents_of(bisection, commit);
        State *state = &bisection->states[commit];
        Share older = parents->len ? bisection->states[g_array_index(parents, unsigned, 0)].below
                                   : (Share){ 0 };
        if (state->is_cleared)
            state->below = (Share){ 0 };
        else if (parents->len > 1)
            state->below = visit_ancestors(bisection, commit);
        else
            state->below = (Share){ older.weight + weight_of(bisection, commit), older.count + 1 };
    }
}

/*
 * The neighbours of a commit that cannot be tested seldom can, so each skip moves the aim: from 1/2
 * to 1/4, 3/4, 1/8 and on, which is van der Corput's sequence.
 */
static double aim_after(unsigned skips)
{
    double aim = 0, digit = 1;
    for (unsigned rest = skips + 1; rest; rest /= 2) {
        digit /= 2;
        aim += digit * (rest % 2);
    }
    return aim;
}

/* How many suspects the next test may leave, if halving is then to finish in time. */
static double most_left(const Bisection *bisection)
{
    if (bisection->skips || bisection->failure_rate > 0)
        return INFINITY;
    return exp2(floor(log2(bisection->nodes->len)) + SPARE_TESTS - bisection->tests - 1);
}

bool bisection_next(Bisection *bisection, unsigned *commit)
{
    weigh_suspects(bisection);
    double aim = aim_after(bisection->skips) * bisection->states[bisection->bad].below.weight;
    double allowed = most_left(bisection), least_excess = INFINITY, least_miss = INFINITY;
    for (unsigned i = bisection->bad + 1; i < bisection->nodes->len; i++) {
        const State *state = &bisection->states[i];
        if (state->is_cleared || state->is_skipped)
            continue;
        double excess =
            MAX(MAX(state->below.count, bisection->left - state->below.count) - allowed, 0);
        double miss = fabs(state->below.weight - aim);
        if (excess < least_excess || (excess <= least_excess && miss < least_miss)) {
            least_excess = excess;
            least_miss = miss;
            *commit = i;
        }
    }
    return isfinite(least_miss);
}

void bisection_tell(Bisection *bisection, unsigned commit, Tested result)
{
    if (commit == bisection->bad || !bisection_suspects(bisection, commit))
        return;
    if (result == TESTED_SKIP) {
        bisection->states[commit].is_skipped = true;
        bisection->skips++;
        return;
    }

    bisection->skips = 0;
    bisection->tests++;
    if (result == TESTED_BAD)
        bisection->bad = commit;
    visit_ancestors(bisection, commit);
    if (result == TESTED_GOOD && bisection->failure_rate > 0) {
        for (unsigned i = commit; i < bisection->nodes->len; i++)
            bisection->states[i].passes += bisection->states[i].visit == bisection->visit;
        return;
    }
    for (unsigned i = 0; i < bisection->nodes->len; i++) {
        State *state = &bisection->states[i];
        bool is_ancestor = state->visit == bisection->visit;
        if (!state->is_cleared && is_ancestor == (result == TESTED_GOOD)) {
            *state = (State){ .is_cleared = true };
            bisection->left--;
        }
    }
}

bool bisection_suspects(const Bisection *bisection, unsigned commit)
{
    return !bisection->states[commit].is_cleared;
}

unsigned bisection_left(const Bisection *bisection)
{
    return bisection->left;
}

double bisection_probability(Bisection *bisection)
{
    weigh_suspects(bisection);
    return weight_of(bisection, bisection->bad) / bisection->states[bisection->bad].below.weight;
}

unsigned bisection_bad(const Bisection *bisection)
{
    return bisection->bad;
}

unsigned bisection_plain_runs(const GArray *nodes, unsigned first_bad, unsigned repeat)
{
    g_autoptr(Bisection) plain = bisection_new(nodes);
    plain->is_plain = true;

    unsigned runs = 0;
    for (unsigned commit = 0; bisection_next(plain, &commit);) {
        visit_ancestors(plain, commit);
        bool is_bad = plain->states[first_bad].visit == plain->visit;
        bisection_tell(plain, commit, is_bad ? TESTED_BAD : TESTED_GOOD);
        runs += is_bad ? 1 : repeat;
    }
    return runs;
}

const char *tested_name(Tested result)
{
    static const char *const names[] = {
        [TESTED_GOOD] = "good",
        [TESTED_BAD] = "bad",
        [TESTED_SKIP] = "skip",
    };
    return names[result];
}
