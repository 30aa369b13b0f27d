/*
 * Each round finds the shortest prefix of the order that passes along with the hunks already kept,
 * and keeps that prefix's last hunk, as Junker's QuickXplain does. That takes a number of runs that
 * is logarithmic in the place of each needed hunk, however many others there are.
 */
#include "proof/reduction.h"

/* So many of the best hunks are first tried alone. */
#define TRIED_ALONE 2

typedef struct {
    TrySet try;
    void *data;
    GHashTable *results; /* the Tested of each set that was tried, by its bytes */
    GArray *least;
    unsigned left;
    bool is_stopped;
} Reduction;

static GArray *set_new(void)
{
    return g_array_new(false, false, sizeof(unsigned));
}

static Tested test(Reduction *reduction, const GArray *set)
{
    g_autoptr(GBytes) key = g_bytes_new(set->data, set->len * sizeof(unsigned));
    void *known;
    if (g_hash_table_lookup_extended(reduction->results, key, NULL, &known))
        return (Tested)GPOINTER_TO_INT(known);

    Tested result = TESTED_BAD;
    if (!set->len || reduction->is_stopped)
        return TESTED_BAD;
    reduction->is_stopped = !reduction->try(set, reduction->left, &result, reduction->data);
    if (reduction->is_stopped)
        return TESTED_BAD;

    g_hash_table_insert(reduction->results, g_steal_pointer(&key), GINT_TO_POINTER(result));
    if (result == TESTED_GOOD && (!reduction->least->len || set->len < reduction->least->len))
        g_array_append_vals(g_array_set_size(reduction->least, 0), set->data, set->len);
    return result;
}

/* The first @length hunks, with @kept, which all come later. */
static bool passes_with_prefix(Reduction *reduction, const GArray *kept, unsigned length)
{
    g_autoptr(GArray) set = set_new();
    for (unsigned hunk = 0; hunk < length; hunk++)
        g_array_append_val(set, hunk);
    return test(reduction, g_array_append_vals(set, kept->data, kept->len)) == TESTED_GOOD;
}

/* Lengths of prefixes: one that fails with the kept hunks, and a longer one that is taken to pass.
 */
typedef struct {
    unsigned too_few, enough;
} Bounds;

static bool try_length(Reduction *reduction, const GArray *kept, unsigned length, Bounds *bounds)
{
    reduction->left = kept->len + bounds->enough;
    bool has_passed = passes_with_prefix(reduction, kept, length);
    *(has_passed ? &bounds->enough : &bounds->too_few) = length;
    return has_passed;
}

/* The order is good, so the last needed hunk is looked for from the front. */
static unsigned first_prefix(Reduction *reduction, const GArray *kept, unsigned count)
{
    Bounds bounds = { count > 1, count };
    while (bounds.too_few + 1 < bounds.enough)
        try_length(reduction, kept,
                   MIN(2 * bounds.too_few + 2, (bounds.too_few + bounds.enough) / 2), &bounds);
    return bounds.enough;
}

/* The next is looked for from the back, at about the distance @gap. 0 if no more is needed. */
static unsigned next_prefix(Reduction *reduction, const GArray *kept, unsigned enough, unsigned gap)
{
    Bounds bounds = { 0, enough };
    while (bounds.enough &&
           try_length(reduction, kept, bounds.enough - MIN(gap, bounds.enough), &bounds))
        gap *= 2;
    while (bounds.too_few + 1 < bounds.enough)
        try_length(reduction, kept, (bounds.too_few + bounds.enough) / 2, &bounds);
    return bounds.enough;
}

static void keep_needed(Reduction *reduction, unsigned count)
{
    g_autoptr(GArray) kept = set_new();
    unsigned last = first_prefix(reduction, kept, count) - 1, hunk = last;
    g_array_append_val(kept, last);
    for (bool is_done = test(reduction, kept) == TESTED_GOOD; !is_done && !reduction->is_stopped;) {
        unsigned gap = kept->len > 1 ? (last - hunk) / kept->len : hunk / 3;
        unsigned length = next_prefix(reduction, kept, hunk, MAX(gap, 1));
        is_done = !length;
        hunk = length - 1;
        if (length)
            g_array_prepend_val(kept, hunk);
    }
    test(reduction, kept);
}

/*
 * A hunk that was needed beside some others may not be without them. And needless hunks can hold
 * each other in, if none builds without the rest; so it is also tried with only those that mend
 * something.
 */
static void drop_needless(Reduction *reduction)
{
    for (unsigned size = 0; size != reduction->least->len;) {
        size = reduction->left = reduction->least->len;
        g_autoptr(GArray) mending = set_new();
        for (unsigned i = 0; i < size && size == reduction->least->len; i++) {
            g_autoptr(GArray) smaller = g_array_copy(reduction->least);
            if (test(reduction, g_array_remove_index(smaller, i)) == TESTED_BAD)
                g_array_append_val(mending, g_array_index(reduction->least, unsigned, i));
        }
        if (size == reduction->least->len)
            test(reduction, mending);
    }
}

GArray *reduction_run(unsigned count, TrySet try, void *data)
{
    g_autoptr(GHashTable) results =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Reduction reduction = { try, data, results, set_new(), count };
    for (unsigned number = 0; number < MIN(count, TRIED_ALONE); number++) {
        g_autoptr(GArray) alone = g_array_append_val(set_new(), number);
        Tested result = test(&reduction, alone);
        if (result == TESTED_GOOD)
            return reduction.least;

        /* It matters to the tests, but needs others beside it. */
        if (result == TESTED_SKIP)
            break;
    }
    if (count > 1)
        keep_needed(&reduction, count);
    drop_needless(&reduction);
    return reduction.least;
}
