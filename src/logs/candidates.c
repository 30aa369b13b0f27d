#include "logs/candidates.h"

#include "logs/surroundings.h"
#include "logs/wording.h"

#define MOST_CANDIDATES 400

/* A template that recurs this often, where the context is this low, is part of a flood. */
#define FLOOD_LINES 5
#define FLOOD_CONTEXT 0.05
#define MANY_LINES 30

/* In lines: the end of a stretch, and what an error may still be explained by. */
#define ENDING 80
#define ALARM_REACH 4

static const struct {
    Cue cue;
    Trait trait;
} cue_traits[] = {
    { CUE_ERROR_WORD, TRAIT_ERROR_WORD },
    { CUE_ERROR_LEVEL, TRAIT_ERROR_LEVEL },
    { CUE_TROUBLE, TRAIT_TROUBLE },
    { CUE_WARNING, TRAIT_WARNING },
    { CUE_PLACE, TRAIT_PLACE },
    { CUE_FAILURE_NOTICE, TRAIT_NOTICE },
    { CUE_WRAPPER, TRAIT_WRAPPER },
    { CUE_FRAME, TRAIT_FRAME },
    { CUE_ASIDE, TRAIT_ASIDE },
    { CUE_ROOT_CAUSE, TRAIT_ROOT_CAUSE },
    { CUE_REPEAT, TRAIT_REPEAT },
    { CUE_LIKE_EARLIER, TRAIT_LIKE_EARLIER },
    { CUE_AFTER_FAILURE_NOTICE, TRAIT_AFTER_NOTICE },
};

static bool is_amid_familiar(const Segments *segments, LineId line)
{
    const Segment *segment = segments_holding(segments, line);
    return segment && segment->context >= FLOOD_CONTEXT;
}

/* At least 1. It only decides which lines are read closely. */
static uint8_t promise_of(const LogSet *set, const Segments *segments, const Stretch *stretch,
                          LineId line, bool follows_alarm)
{
    Cues cues = log_set_facts(set, line)->cues;
    bool may_fail = stretch->outcome != STRETCH_ELSEWHERE;
    return (uint8_t)(1 + 5 * cues_alarm(cues) + 3 * !!(cues & CUE_ROOT_CAUSE) +
                     2 * !!(cues & CUE_PLACE) + 2 * follows_alarm + 3 * !(cues & CUE_REPEAT) +
                     !(cues & CUE_LIKE_EARLIER) + !(cues & (CUE_FRAME | CUE_WARNING)) +
                     4 * may_fail + 7 * (may_fail && stretch->end - line <= ENDING) +
                     3 * (set->passed && is_amid_familiar(segments, line)));
}

/* For each failed line; 0 for one that is blank, or that a passing run has. */
static uint8_t *promises_of(const LogSet *set, const Segments *segments, const GArray *stretches)
{
    uint8_t *promises = g_malloc0(set->facts->len - set->first_failed + 1);
    for (unsigned i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        LineId reach = 0;
        for (LineId line = stretch->first; line < stretch->end; line++) {
            const LineFacts *facts = log_set_facts(set, line);
            if (facts->template == ID_NONE || !(facts->cues & CUE_NEW_TEXT))
                continue;
            promises[line - set->first_failed] =
                promise_of(set, segments, stretch, line, line < reach);
            reach = cues_alarm(facts->cues) ? line + 1 + ALARM_REACH : reach;
        }
    }
    return promises;
}

/* Of the lines that tie for the last places, the earliest and the latest are taken. */
static GArray *most_promising(const LogSet *set, const uint8_t *promises)
{
    uint32_t count = set->facts->len - set->first_failed, lines_with[UINT8_MAX + 1] = { 0 };
    for (uint32_t i = 0; i < count; i++)
        lines_with[promises[i]]++;

    uint32_t least = UINT8_MAX, room = MOST_CANDIDATES;
    while (least > 1 && lines_with[least] < room)
        room -= lines_with[least--];

    GArray *candidates = g_array_new(false, false, sizeof(LineCandidate));
    for (uint32_t i = 0, ties = 0; i < count; i++) {
        ties += promises[i] == least;
        bool wins_tie = ties <= room / 2 || lines_with[least] - ties < room - room / 2;
        if (promises[i] > least || (promises[i] == least && wins_tie))
            g_array_append_vals(candidates, &((LineCandidate){ set->first_failed + i }), 1);
    }
    return candidates;
}

static void read_cues(Cues cues, Traits *traits)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cue_traits); i++)
        traits_add(traits, cue_traits[i].trait, cues & cue_traits[i].cue);
    traits_add(traits, TRAIT_ALARM, cues_alarm(cues));
    traits_add(traits, TRAIT_DEEPER_CAUSE, (cues & CUE_IN_CRASH) && !(cues & CUE_ROOT_CAUSE));
}

static void read_rarity(const LogSet *set, const Segments *segments, LineId line, Traits *traits)
{
    const LineFacts *facts = log_set_facts(set, line);
    Occurrences seen = log_set_occurrences(set, facts->template);
    traits_add(traits, TRAIT_UNIQUE, seen.fail == 1);
    traits_add(traits, TRAIT_COMMON, seen.fail >= FLOOD_LINES);
    traits_add(traits, TRAIT_VERY_COMMON, seen.fail >= MANY_LINES);
    if (!set->passed)
        return;

    bool is_amid = is_amid_familiar(segments, line);
    bool is_diagnosed = facts->cues & (CUE_PLACE | CUE_ROOT_CAUSE);
    traits_add(traits, TRAIT_NEW_TEMPLATE, !seen.pass);
    traits_add(traits, TRAIT_NEW_WORD, facts->cues & CUE_NEW_WORD);
    traits_add(traits, TRAIT_AMID_FAMILIAR, is_amid);
    traits_add(traits, TRAIT_QUIET,
               is_amid && !seen.pass && seen.fail < FLOOD_LINES && !cues_alarm(facts->cues));
    traits_add(traits, TRAIT_FLOOD, !is_amid && !is_diagnosed && seen.fail >= FLOOD_LINES);
}

/* A tool that prints an error as it happens often prints it again in its summary. */
static void mark_restated(GArray *candidates)
{
    g_autoptr(IdMap) latest = idmap_new();
    LineCandidate *all = (LineCandidate *)(void *)candidates->data;
    for (uint32_t i = 0; i < candidates->len; i++) {
        if (!all[i].ending || !traits_have(&all[i].traits, TRAIT_ALARM))
            continue;

        uint32_t earlier = idmap_get(latest, all[i].ending);
        if (earlier != ID_NONE) {
            traits_add(&all[earlier].traits, TRAIT_RESTATED, true);
            traits_add(&all[i].traits, TRAIT_RESTATES, true);
        }
        idmap_set(latest, all[i].ending, i);
    }
}

static LineId headline_of(const LogSet *set, LineId line)
{
    const Log *log = log_set_log_of(set, line);
    const Crash *crash = log_crash_at(log, line);
    return crash ? log->first + crash->cause_line - 1 : line;
}

GArray *line_candidates_find(const LogSet *set, const Segments *segments)
{
    g_autoptr(GArray) stretches = stretches_of(set);
    g_autofree uint8_t *promises = promises_of(set, segments, stretches);
    GArray *candidates = most_promising(set, promises);

    g_autoptr(Wording) wording = wording_new();
    for (unsigned i = 0; i < candidates->len; i++) {
        LineCandidate *candidate = &g_array_index(candidates, LineCandidate, i);
        candidate->headline = headline_of(set, candidate->line);
        read_cues(log_set_facts(set, candidate->line)->cues, &candidate->traits);
        read_rarity(set, segments, candidate->line, &candidate->traits);
        candidate->ending = wording_read(wording, set, candidate->line, &candidate->traits);
    }
    mark_restated(candidates);
    surroundings_read(set, stretches, candidates);
    return candidates;
}
