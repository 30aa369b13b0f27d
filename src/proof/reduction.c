/*
 * Each round finds the shortest prefix of the order that passes along with the hunks already kept,
 * and keeps that prefix's last hunk, as Junker's QuickXplain does. That takes a number of runs that
 * is logarithmic in the place of each needed hunk, however many others there are.
 */
#include "proof/reduction.h"

/* So many of the best hunks are first tried alone. */
#define TRIED_ALONE 2

/* Where sets do not build, needless hunks can hold each other in. So many are then tried alone. */
#define MOST_RETRIED_ALONE 8

typedef struct {
    TrySet try;
    void *data;
    GHashTable *results; /* of each set that was tried, by its bytes */
    GArray *least;
    unsigned left;
    bool is_stopped, has_skips;
} Reduction;

static GArray *set_new(void)
{
    return g_array_new(false, false, sizeof(unsigned));
}

static bool passes(Reduction *reduction, const GArray *set)
{
    g_autoptr(GBytes) key = g_bytes_new(set->data, set->len * sizeof(unsigned));
    void *known;
    if (g_hash_table_lookup_extended(reduction->results, key, NULL, &known))
        return known != NULL;

    Tested result = TESTED_BAD;
    if (!set->len || reduction->is_stopped)
        return false;
    reduction->is_stopped = !reduction->try(set, reduction->left, &result, reduction->data);
    bool has_passed = !reduction->is_stopped && result == TESTED_GOOD;
    reduction->has_skips |= result == TESTED_SKIP;
    g_hash_table_insert(reduction->results, g_steal_pointer(&key), GINT_TO_POINTER(has_passed));
    if (has_passed && (!reduction->least->len || set->len < reduction->least->len))
        g_array_append_vals(g_array_set_size(reduction->least, 0), set->data, set->len);
    return has_passed;
}

static bool passes_alone(Reduction *reduction, unsigned hunk)
{
    g_autoptr(GArray) set = g_array_append_val(set_new(), hunk);
    return passes(reduction, set);
}

/* The first @length hunks, with @kept, which all come later. */
static bool passes_with_prefix(Reduction *reduction, const GArray *kept, unsigned length)
{
    g_autoptr(GArray) set = set_new();
    for (unsigned hunk = 0; hunk < length; hunk++)
        g_array_append_val(set, hunk);
    return passes(reduction, g_array_append_vals(set, kept->data, kept->len));
}

/* The prefix of @enough hunks is taken to pass with @kept, and that of @too_few not to. */
static unsigned shortest_prefix(Reduction *reduction, const GArray *kept, unsigned too_few,
                                unsigned enough)
{
    while (too_few + 1 < enough && !reduction->is_stopped) {
        unsigned length = MIN(2 * too_few + 2, (too_few + enough) / 2);
        reduction->left = kept->len + enough;
        if (passes_with_prefix(reduction, kept, length))
            enough = length;
        else
            too_few = length;
    }
    return enough;
}

static void keep_needed(Reduction *reduction, unsigned count)
{
    g_autoptr(GArray) kept = set_new();
    for (unsigned enough = count; enough && !reduction->is_stopped && !passes(reduction, kept);) {
        enough = shortest_prefix(reduction, kept, !kept->len && count > 1, enough) - 1;
        g_array_prepend_val(kept, enough);
    }
    passes(reduction, kept);
}

/* The rounds take it that more hunks never do harm, which need not be so. */
static void drop_needless(Reduction *reduction)
{
    for (unsigned i = 0; i < reduction->least->len && reduction->least->len > 1;) {
        g_autoptr(GArray) smaller = g_array_copy(reduction->least);
        reduction->left = reduction->least->len;
        i = passes(reduction, g_array_remove_index(smaller, i)) ? 0 : i + 1;
    }

    for (unsigned i = 0; reduction->has_skips && i < MIN(reduction->least->len, MOST_RETRIED_ALONE);
         i++)
        passes_alone(reduction, g_array_index(reduction->least, unsigned, i));
}

GArray *reduction_run(unsigned count, TrySet try, void *data)
{
    g_autoptr(GHashTable) results =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Reduction reduction = { try, data, results, set_new(), count };
    for (unsigned hunk = 0; hunk < MIN(count, TRIED_ALONE); hunk++)
        if (passes_alone(&reduction, hunk))
            return reduction.least;

    keep_needed(&reduction, count);
    drop_needless(&reduction);
    return reduction.least;
}
