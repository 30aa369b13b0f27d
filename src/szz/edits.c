/*
 * An edited line comes from the most alike of those that its own hunk removed, the nearer the
 * better, or else from a nearly equal one that another hunk removed. The thresholds are strict,
 * because a chain that ends early misleads less than one that strays into unrelated code.
 */
#include "szz/edits.h"

#include "szz/likeness.h"

#include <math.h>

#define LIKE_IN_HUNK 0.5
#define LIKE_ONE_FOR_ONE 0.3 /* when the hunk replaces as many lines as it adds, at that place */
#define LIKE_ELSEWHERE 0.8
#define WEIGHT_ELSEWHERE 15

#define GUESS_IN_HUNK 0.05
#define GUESS_ELSEWHERE 0.3
#define GUESS_WEIGHT 8

/* What each line of distance takes off a likeness: enough to settle ties. */
#define DISTANCE_COST 0.002

/* This keeps the time linear when a generated file is rewritten whole. */
#define MAX_COMPARISONS_ELSEWHERE 5000000

typedef struct {
    const Edit *edit;
    Fingerprint print; /* of the new line */
    uint32_t best;
    double best_score;
} Contest;

static Contest contest_for(const Edit *edit, uint32_t line)
{
    return (Contest){ .edit = edit, .print = line_fingerprint(blob_line(edit->new.blob, line)) };
}

static void consider(Contest *contest, uint32_t old_line, double needed, double cost)
{
    Fingerprint print = line_fingerprint(blob_line(contest->edit->old.blob, old_line));
    double likeness = fingerprint_likeness(&contest->print, &print);
    if (likeness >= needed && (!contest->best || likeness - cost > contest->best_score)) {
        contest->best = old_line;
        contest->best_score = likeness - cost;
    }
}

static void consider_hunk(Contest *contest, uint32_t line, double needed)
{
    Counterparts old = edit_counterparts(contest->edit, line);
    for (uint32_t at = old.first; at < old.end; at++)
        consider(contest, at,
                 at == old.expected && old.is_one_for_one ? fmin(needed, LIKE_ONE_FOR_ONE) : needed,
                 DISTANCE_COST * fabs((double)at - old.expected));
}

static bool may_look_elsewhere(const Edit *edit, uint32_t line, uint32_t lines, unsigned weight)
{
    return (uint64_t)edit->added * lines <= MAX_COMPARISONS_ELSEWHERE &&
           line_weight(blob_line(edit->new.blob, line)) >= weight;
}

uint32_t line_before_edit(const Edit *edit, uint32_t line)
{
    Contest contest = contest_for(edit, line);
    consider_hunk(&contest, line, LIKE_IN_HUNK);
    if (contest.best || !may_look_elsewhere(edit, line, edit->removed, WEIGHT_ELSEWHERE))
        return contest.best;

    for (uint32_t i = 0; i < edit->hunks->count; i++) {
        const Hunk *hunk = &edit->hunks->items[i];
        for (uint32_t at = 0; at < hunk->old_count; at++)
            consider(&contest, hunk->old_start + at, LIKE_ELSEWHERE, 0);
    }
    return contest.best;
}

uint32_t line_least_unlike(const Edit *edit, uint32_t line)
{
    Contest contest = contest_for(edit, line);
    uint32_t count = edit->old.blob->line_count;
    consider_hunk(&contest, line, GUESS_IN_HUNK);
    if (contest.best || !may_look_elsewhere(edit, line, count, GUESS_WEIGHT))
        return contest.best;

    for (uint32_t at = 1; at <= count; at++)
        consider(&contest, at, GUESS_ELSEWHERE, DISTANCE_COST * fabs((double)at - line) / count);
    return contest.best;
}
