/*
 * As in a patience diff, the anchors are the masked texts that occur exactly once on each side, and
 * of those the longest series that is in the same order on both. From an anchor, both sides are
 * followed for as long as their templates agree.
 */
#include "logs/alignment.h"

/* In larger logs only a share of the texts, chosen by their hashes, can be anchors. */
#define MOST_CANDIDATES 1000000

/* How far the two sides are followed from an anchor. */
#define MOST_STEPS 5000

#define NOT_UNIQUE (ID_NONE - 1)

typedef enum {
    PASSING,
    FAILED
} Side;

typedef struct {
    LineId line[2];
} Anchor;

struct Alignment {
    const LogSet *set;
    LineId first[2], end[2];
    GArray *anchors; /* rising on both sides */
};

static void note_text(IdMap *lines, uint32_t text, LineId line)
{
    idmap_set(lines, text, idmap_get(lines, text) == ID_NONE ? line : NOT_UNIQUE);
}

/* A text that is new is on one side only, and leaving those out keeps both maps small. */
static bool may_anchor(const LogSet *set, LineId line, uint32_t one_in)
{
    const LineFacts *facts = log_set_facts(set, line);
    return log_set_is_event(set, line) && !(facts->cues & CUE_NEW_TEXT) &&
           facts->text % one_in == 0;
}

static GArray *find_candidates(const Alignment *alignment)
{
    const LogSet *set = alignment->set;
    uint32_t one_in = set->facts->len / MOST_CANDIDATES + 1;
    g_autoptr(IdMap) failed = idmap_new();
    for (LineId line = alignment->first[FAILED]; line < alignment->end[FAILED]; line++)
        if (may_anchor(set, line, one_in))
            note_text(failed, log_set_facts(set, line)->text, line);

    g_autoptr(IdMap) passing = idmap_new();
    for (LineId line = alignment->first[PASSING]; line < alignment->end[PASSING]; line++) {
        uint32_t text = log_set_facts(set, line)->text;
        if (may_anchor(set, line, one_in) && idmap_get(failed, text) < NOT_UNIQUE)
            note_text(passing, text, line);
    }

    GArray *candidates = g_array_new(false, false, sizeof(Anchor));
    for (LineId line = alignment->first[FAILED]; line < alignment->end[FAILED]; line++) {
        LineId twin = may_anchor(set, line, one_in)
                          ? idmap_get(passing, log_set_facts(set, line)->text)
                          : ID_NONE;
        if (twin < NOT_UNIQUE)
            g_array_append_vals(candidates, &((Anchor){ { twin, line } }), 1);
    }
    return candidates;
}

/* The longest series of @candidates that rises on the passing side too. */
static GArray *longest_rising(const GArray *candidates)
{
    const Anchor *all = (const Anchor *)(const void *)candidates->data;
    g_autofree unsigned *tails = g_new(unsigned, candidates->len + 1); /* by length */
    g_autofree unsigned *previous = g_new(unsigned, candidates->len + 1);
    unsigned length = 0;
    for (unsigned i = 0; i < candidates->len; i++) {
        unsigned low = 0, high = length;
        while (low < high) {
            unsigned middle = low + (high - low) / 2;
            if (all[tails[middle]].line[PASSING] < all[i].line[PASSING])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? tails[low - 1] : 0;
        tails[low] = i;
        length = MAX(length, low + 1);
    }

    GArray *anchors = g_array_set_size(g_array_new(false, false, sizeof(Anchor)), length);
    for (unsigned at = length ? tails[length - 1] : 0; length-- > 0; at = previous[at])
        g_array_index(anchors, Anchor, length) = all[at];
    return anchors;
}

Alignment *alignment_new(const LogSet *set)
{
    Alignment *alignment = g_new(Alignment, 1);
    *alignment = (Alignment){ set, { 0, set->first_failed }, { 0, set->facts->len }, NULL };
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        alignment->end[PASSING] =
            !log->failed && log->run == 0 ? log->end : alignment->end[PASSING];
    }

    g_autoptr(GArray) candidates = find_candidates(alignment);
    alignment->anchors = longest_rising(candidates);
    return alignment;
}

void alignment_free(Alignment *alignment)
{
    g_array_unref(alignment->anchors);
    g_free(alignment);
}

static bool is_shared(const LogSet *set, LineId line)
{
    Occurrences seen = log_set_is_event(set, line)
                           ? log_set_occurrences(set, log_set_template(set, line))
                           : (Occurrences){ 0 };
    return seen.fail && seen.pass;
}

/* How far the two sides have been followed from the last anchor. */
typedef struct {
    unsigned anchors_passed; /* UINT_MAX before the first question */
    unsigned steps;
    LineId here, there, limit, paired;
} Walk;

#define NEW_WALK ((Walk){ .anchors_passed = UINT_MAX })

static unsigned anchors_up_to(const GArray *anchors, Side side, LineId line)
{
    unsigned low = 0, high = anchors->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (g_array_index(anchors, Anchor, middle).line[side] <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Walk walk_from(const Alignment *alignment, Side side, unsigned passed)
{
    const GArray *anchors = alignment->anchors;
    Side other = !side;
    Walk walk = { .anchors_passed = passed,
                  .here = alignment->first[side],
                  .there = alignment->first[other],
                  .limit = alignment->end[other],
                  .paired = ID_NONE };
    if (passed < anchors->len)
        walk.limit = g_array_index(anchors, Anchor, passed).line[other];
    if (passed > 0) {
        Anchor anchor = g_array_index(anchors, Anchor, passed - 1);
        walk.paired = anchor.line[other];
        walk.here = anchor.line[side] + 1;
        walk.there = walk.paired + 1;
    }
    return walk;
}

/*
 * The last line of the other side that is paired with @line or with one before it; or ID_NONE.
 * One @walk serves a rising series of lines.
 */
static LineId counterpart(const Alignment *alignment, Side side, LineId line, Walk *walk)
{
    const LogSet *set = alignment->set;
    unsigned passed = anchors_up_to(alignment->anchors, side, line);
    if (passed != walk->anchors_passed)
        *walk = walk_from(alignment, side, passed);

    for (; walk->steps < MOST_STEPS && walk->here <= line && walk->there < walk->limit;
         walk->steps++) {
        if (!is_shared(set, walk->there))
            walk->there++;
        else if (log_set_template(set, walk->here++) == log_set_template(set, walk->there))
            walk->paired = walk->there++;
    }
    return walk->paired;
}

LineId alignment_passing_line(const Alignment *alignment, LineId failed)
{
    /* A line that the passing run lacks stands where that run's next line does. */
    LineId paired = counterpart(alignment, FAILED, failed, &NEW_WALK);
    LineId line = paired == ID_NONE ? 0 : paired + !is_shared(alignment->set, failed);
    return MIN(line, MAX(alignment->end[PASSING], 1) - 1);
}

GArray *alignment_find_missing(const Alignment *alignment)
{
    const LogSet *set = alignment->set;
    GArray *missing = g_array_new(false, false, sizeof(Missing));
    g_autofree bool *is_listed = g_new0(bool, drain_count(set->drain) + 1);
    Walk walk = NEW_WALK;
    for (LineId line = 0; line < alignment->end[PASSING]; line++) {
        uint32_t template = log_set_template(set, line);
        if (!log_set_is_event(set, line) || is_listed[template])
            continue;

        is_listed[template] = true;
        Occurrences seen = log_set_occurrences(set, template);
        if (!seen.fail && seen.passing_runs == set->passed)
            g_array_append_vals(
                missing,
                &((Missing){ template, line, counterpart(alignment, PASSING, line, &walk) }), 1);
    }
    return missing;
}
