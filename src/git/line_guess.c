/*
 * Two lines are as alike as the number of pairs of neighbouring bytes that they share, without
 * regard to case or to the amount of white space. In a hunk, each new line is compared with the old
 * ones near its own place. The line whose best match is the least in doubt is settled first, and
 * uses up the pairs that it matched; those before and after it are then settled on their own side
 * of that match, so order is kept and a line may be split. A line with no match in its hunk takes
 * the most alike of the whole file, if that is alike enough.
 *
 * The numbers and the breaking of ties are chosen to give git's answers, which the tests compare.
 */
#include "git/line_guess.h"

#include "git/blob.h"
#include "git/hunks.h"

#define REACH 10         /* old lines on each side of a new line's place */
#define FULL_WEIGHT 1000 /* of a pair at that very place; each line away takes one off */
#define LEAST_PAIRS_AFAR 10

typedef struct {
    bool is_current;
    int best, runner_up; /* old lines */
    int64_t certainty;   /* 0 if nothing matches */
} Match;

/* Lines of both versions, with both ends included. */
typedef struct {
    int old_first, old_last, new_first, new_last;
} Window;

typedef struct {
    GPtrArray *old, *new; /* by line number, a sorted GArray of its pairs as uint16_t */
    Match *matches;       /* by new line */
} Guesser;

static int compare_pairs(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

static GPtrArray *pairs_of_lines(const Blob *blob)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t number = 0; number <= blob->line_count; number++) {
        Slice line = number ? blob_line(blob, number) : slice_of("");
        GArray *pairs = g_array_new(false, false, sizeof(uint16_t));
        uint16_t pair = 0;
        for (size_t i = 0; i <= line.len; i++) {
            bool is_gap = i == line.len || line.data[i] == ' ' || line.data[i] == '\t' ||
                          line.data[i] == '\r';
            pair = (uint16_t)(pair << 8 | (is_gap ? 0 : (uint8_t)g_ascii_tolower(line.data[i])));
            if (pair)
                g_array_append_val(pairs, pair);
        }
        g_array_sort(pairs, compare_pairs);
        g_ptr_array_add(lines, pairs);
    }
    return lines;
}

static uint16_t pair_at(const GArray *pairs, unsigned index)
{
    return g_array_index(pairs, uint16_t, index);
}

static int64_t count_shared(const GArray *old, const GArray *new)
{
    int64_t shared = 0;
    for (unsigned i = 0, j = 0; i < old->len && j < new->len;) {
        int order = pair_at(old, i) - pair_at(new, j);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

static void remove_shared(GArray *old, const GArray *new)
{
    unsigned kept = 0;
    for (unsigned i = 0, j = 0; i < old->len; i++) {
        while (j < new->len && pair_at(new, j) < pair_at(old, i))
            j++;
        if (j < new->len && pair_at(new, j) == pair_at(old, i))
            j++;
        else
            g_array_index(old, uint16_t, kept++) = pair_at(old, i);
    }
    g_array_set_size(old, kept);
}

static int reach_in(const Hunk *hunk)
{
    return MIN(REACH, (int)hunk->old_count - 1);
}

static Match match_nearby(const Guesser *guesser, const Hunk *hunk, const Window *window, int line)
{
    int64_t halves = 2 * ((int64_t)line - hunk->new_start) + 1;
    int place = (int)(hunk->old_start + halves * hunk->old_count / (2 * (int64_t)hunk->new_count));
    int last = MIN(place + reach_in(hunk), window->old_last);

    Match match = { true, window->old_first, window->old_first, 0 };
    int64_t most = 0, second = 0;
    for (int old = MAX(place - reach_in(hunk), window->old_first); old <= last; old++) {
        int64_t weight = count_shared(guesser->old->pdata[old], guesser->new->pdata[line]) *
                         (FULL_WEIGHT - ABS(old - place));
        if (weight > most) {
            second = most;
            match.runner_up = match.best;
            most = weight;
            match.best = old;
        } else if (weight > second) {
            second = weight;
            match.runner_up = old;
        }
    }
    match.certainty = 2 * most - second;
    return match;
}

/* The new line of @window whose match is the most certain, or 0. */
static int find_surest(Guesser *guesser, const Hunk *hunk, const Window *window)
{
    int surest = 0;
    for (int line = window->new_first; line <= window->new_last; line++) {
        if (!guesser->matches[line].is_current)
            guesser->matches[line] = match_nearby(guesser, hunk, window, line);
        if (guesser->matches[line].certainty > guesser->matches[surest].certainty)
            surest = line;
    }
    return surest;
}

/* The neighbours that counted on @settled's old line, or on one across it, must choose again. */
static void reopen_rivals(Guesser *guesser, const Hunk *hunk, const Window *window, int settled)
{
    int64_t reach = ((2 * reach_in(hunk) + 1) * (int64_t)hunk->new_count - 1) / hunk->old_count;
    int taken = guesser->matches[settled].best;
    int64_t last = MIN(settled + reach, window->new_last);
    for (int64_t line = MAX(settled - reach, window->new_first); line <= last; line++) {
        Match *match = &guesser->matches[line];
        if (match->certainty && ((line < settled && MAX(match->best, match->runner_up) >= taken) ||
                                 (line > settled && MIN(match->best, match->runner_up) <= taken)))
            match->is_current = false;
    }
}

static bool match_hunk(Guesser *guesser, const Hunk *hunk, Job *job, GError **error)
{
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(Window));
    Window whole = { (int)hunk->old_start, (int)(hunk->old_start + hunk->old_count) - 1,
                     (int)hunk->new_start, (int)(hunk->new_start + hunk->new_count) - 1 };
    if (hunk->old_count)
        g_array_append_val(waiting, whole);
    while (waiting->len) {
        Window window = g_array_index(waiting, Window, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        if (!job_check(job, error))
            return false;
        int line = find_surest(guesser, hunk, &window);
        if (!line)
            continue;

        int old = guesser->matches[line].best;
        remove_shared(guesser->old->pdata[old], guesser->new->pdata[line]);
        reopen_rivals(guesser, hunk, &window, line);
        Window sides[] = { { old, window.old_last, line + 1, window.new_last },
                           { window.old_first, old, window.new_first, line - 1 } };
        g_array_append_vals(waiting, sides, G_N_ELEMENTS(sides));
    }
    return true;
}

/* Of equally alike lines, the nearest. */
static int match_afar(const Guesser *guesser, int line)
{
    int best = 0;
    int64_t most = LEAST_PAIRS_AFAR;
    for (int old = 1; old < (int)guesser->old->len; old++) {
        int64_t shared = count_shared(guesser->old->pdata[old], guesser->new->pdata[line]);
        if (shared > most || (shared == most && (!best || ABS(old - line) <= ABS(best - line)))) {
            most = shared;
            best = old;
        }
    }
    return best;
}

uint32_t *line_guess_all(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error)
{
    const Hunks *hunks = hunks_between(repo, old, new, DIFF_EXACT, error);
    g_autoptr(Blob) before = hunks ? blob_load(repo, old, error) : NULL;
    g_autoptr(Blob) after = before ? blob_load(repo, new, error) : NULL;
    if (!after)
        return NULL;

    g_autofree uint32_t *guesses = g_new0(uint32_t, after->line_count + 1);
    if (hunks->is_binary)
        return g_steal_pointer(&guesses);

    g_autoptr(GPtrArray) old_pairs = pairs_of_lines(before);
    g_autoptr(GPtrArray) new_pairs = pairs_of_lines(after);
    g_autofree Match *matches = g_new0(Match, after->line_count + 1);
    Guesser guesser = { old_pairs, new_pairs, matches };
    for (const Hunk *hunk = hunks->items; hunk < hunks->items + hunks->count; hunk++) {
        g_assert(hunk->old_start + hunk->old_count <= old_pairs->len &&
                 hunk->new_start + hunk->new_count <= new_pairs->len);
        if (!match_hunk(&guesser, hunk, job, error))
            return NULL;
        for (uint32_t line = hunk->new_start; line < hunk->new_start + hunk->new_count; line++) {
            if (!job_check(job, error))
                return NULL;
            guesses[line] = (uint32_t)(matches[line].certainty ? matches[line].best
                                                               : match_afar(&guesser, (int)line));
        }
    }
    return g_steal_pointer(&guesses);
}
