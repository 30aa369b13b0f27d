#include "logs/cause.h"

#include <math.h>

/* Candidates score between the first two, and the other lines start from the last two. */
#define HIGHEST_SCORE (CAUSE_SCORE_LIMIT - 1)
#define LOWEST_SCORE (-15)
#define REMOTE_SCORE (-17)
#define FAMILIAR_SCORE (-20)

/* What a line with no error word must score to stand out, with no passing log. */
#define NOTABLE_SCORE 7

/* Every candidate has these if there is a passing run. They change no order. */
#define NEW_POINTS 3

/* Traits that are worth less than this are explained together. */
#define SMALL_POINTS 0.8

/* What a line loses for each way in which a better line has already shown what it would. */
#define SAME_TEXT_LOSS 6
#define SAME_BLOCK_LOSS 2
#define SAME_TEMPLATE_LOSS 1

/* Enough to put a headline above the line whose score it takes. */
#define HEADLINE_LEAD 0.02

typedef struct {
    double score;
    CauseTerm as_headline, as_echo; /* the parts of @score that come from other lines */
} Standing;

struct CauseScores {
    const LogSet *set;
    GArray *candidates;  /* of LineCandidate */
    Standing *standings; /* one for each */
    IdMap *places;       /* from a line to its place in both */
};

static const LineCandidate *candidate_at(const CauseScores *scores, uint32_t place)
{
    return &g_array_index(scores->candidates, LineCandidate, place);
}

static double sum_points(const Traits *traits)
{
    double sum = 0;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        sum += traits_have(traits, trait) ? trait_points[trait] : 0;
    return sum;
}

/* A block ranks as its best line, and its headline is what is shown there. */
static void lift_headlines(CauseScores *scores)
{
    for (uint32_t i = 0; i < scores->candidates->len; i++) {
        uint32_t head = idmap_get(scores->places, candidate_at(scores, i)->headline);
        if (head == ID_NONE || head == i)
            continue;

        Standing *headline = &scores->standings[head];
        double lift = fmax(0, scores->standings[i].score + HEADLINE_LEAD - headline->score);
        headline->score += lift;
        headline->as_headline =
            (CauseTerm){ "it represents its whole block", headline->as_headline.points + lift };
    }
}

static int best_first(const void *left, const void *right, void *standings)
{
    const Standing *all = standings;
    return COMPARE(all[*(const uint32_t *)right].score, all[*(const uint32_t *)left].score);
}

/* Whether @seen had @key already. */
static bool see(IdMap *seen, uint64_t key)
{
    bool was_seen = idmap_get(seen, key) != ID_NONE;
    idmap_set(seen, key, 0);
    return was_seen;
}

/* So that the first screen shows different things, and what is repeated counts once. */
static void lower_echoes(CauseScores *scores)
{
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < scores->candidates->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, best_first, scores->standings);

    g_autoptr(IdMap) texts = idmap_new();
    g_autoptr(IdMap) blocks = idmap_new();
    g_autoptr(IdMap) templates = idmap_new();
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t place = g_array_index(order, uint32_t, i);
        const LineCandidate *candidate = candidate_at(scores, place);
        const LineFacts *facts = log_set_facts(scores->set, candidate->line);
        Standing *standing = &scores->standings[place];
        if (see(templates, facts->template))
            standing->as_echo = (CauseTerm){ "a similar line ranks higher", -SAME_TEMPLATE_LOSS };
        if (see(blocks, candidate->headline))
            standing->as_echo =
                (CauseTerm){ "another line of its block ranks higher", -SAME_BLOCK_LOSS };
        if (see(texts, facts->text))
            standing->as_echo =
                (CauseTerm){ "a line that says the same ranks higher", -SAME_TEXT_LOSS };
        standing->score += standing->as_echo.points;
    }
}

CauseScores *cause_scores_new(const LogSet *set, const Segments *segments)
{
    GArray *candidates = line_candidates_find(set, segments);
    CauseScores *scores = g_new(CauseScores, 1);
    *scores = (CauseScores){ set, candidates, g_new0(Standing, candidates->len + 1), idmap_new() };
    for (uint32_t i = 0; i < candidates->len; i++) {
        const LineCandidate *candidate = candidate_at(scores, i);
        idmap_set(scores->places, candidate->line, i);
        scores->standings[i].score =
            sum_points(&candidate->traits) + (set->passed ? NEW_POINTS : 0);
    }
    lift_headlines(scores);
    lower_echoes(scores);
    return scores;
}

void cause_scores_free(CauseScores *scores)
{
    g_array_unref(scores->candidates);
    g_free(scores->standings);
    idmap_free(scores->places);
    g_free(scores);
}

/* Returns its points. */
static double add_term(GArray *terms, CauseTerm term)
{
    if (terms && term.points != 0)
        g_array_append_val(terms, term);
    return term.points;
}

static int weightiest_first(const void *left, const void *right)
{
    return COMPARE(fabs(((const CauseTerm *)right)->points),
                   fabs(((const CauseTerm *)left)->points));
}

/* Gathers the points of the traits that share a reason at the first of them. */
static void points_by_reason(const Traits *traits, double points[TRAIT_COUNT])
{
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (!traits_have(traits, trait))
            continue;
        Trait first = 0;
        while (!g_str_equal(trait_reason(first), trait_reason(trait)))
            first++;
        points[first] += trait_points[trait];
    }
}

static void explain(const CauseScores *scores, uint32_t place, double score, GArray *terms)
{
    double points[TRAIT_COUNT] = { 0 };
    points_by_reason(&candidate_at(scores, place)->traits, points);
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (fabs(points[trait]) >= SMALL_POINTS)
            score -= add_term(terms, (CauseTerm){ trait_reason(trait), points[trait] });
    score -= add_term(terms, scores->standings[place].as_headline);
    score -= add_term(terms, scores->standings[place].as_echo);
    g_array_sort(terms, weightiest_first);
    if (scores->set->passed) {
        g_array_prepend_vals(terms, &((CauseTerm){ "no passing run has this line", NEW_POINTS }),
                             1);
        score -= NEW_POINTS;
    }
    add_term(terms, (CauseTerm){ "other, weaker signs", round(score * 100) / 100 });
}

double cause_score(const CauseScores *scores, LineId line, GArray *terms)
{
    const LineFacts *facts = log_set_facts(scores->set, line);
    if (!(facts->cues & CUE_NEW_TEXT))
        return add_term(terms,
                        (CauseTerm){ "a passing run has this line too",
                                     FAMILIAR_SCORE + log_set_susp(scores->set, facts->template) });

    uint32_t place = idmap_get(scores->places, line);
    if (place != ID_NONE) {
        double score = CLAMP(scores->standings[place].score, LOWEST_SCORE, HIGHEST_SCORE);
        if (terms)
            explain(scores, place, score, terms);
        return score;
    }

    double score = add_term(terms, (CauseTerm){ "many lines look more likely", REMOTE_SCORE });
    score += add_term(terms, (CauseTerm){ trait_reason(TRAIT_ALARM), cues_alarm(facts->cues) });
    if (facts->cues & CUE_REPEAT)
        score += add_term(terms, (CauseTerm){ trait_reason(TRAIT_REPEAT), -1.5 });
    return score;
}

const LineCandidate *cause_candidate(const CauseScores *scores, LineId line)
{
    uint32_t place = idmap_get(scores->places, line);
    return place == ID_NONE ? NULL : candidate_at(scores, place);
}

static bool is_new_event(Cues cues)
{
    return (cues & CUE_NEW_TEXT) && !(cues & CUE_ASIDE);
}

/* A linter's finding has no error word. A line's position alone is not enough, unless in a step. */
static bool is_notable(const CauseScores *scores, LineId line)
{
    const LineCandidate *candidate = cause_candidate(scores, line);
    return candidate && cause_score(scores, line, NULL) >= NOTABLE_SCORE &&
           (traits_have(&candidate->traits, TRAIT_FINDING) ||
            traits_have(&candidate->traits, TRAIT_FAILED_TEST) ||
            traits_have(&candidate->traits, TRAIT_FAILED_STEP));
}

bool cause_stands_out(const CauseScores *scores, LineId line)
{
    Cues cues = log_set_facts(scores->set, line)->cues;
    return is_new_event(cues) &&
           (scores->set->passed || cues_alarm(cues) || is_notable(scores, line));
}

bool cause_is_new_alarm(const LogSet *set, LineId line)
{
    Cues cues = log_set_facts(set, line)->cues;
    return is_new_event(cues) && cues_alarm(cues);
}
