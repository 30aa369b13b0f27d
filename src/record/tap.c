#include "record/tap.h"

#include "base/pattern.h"

/* A bool for each stream in @results: whether it has a failure. A stream starts at test 1. */
static GArray *read_streams(const char *results)
{
    g_autoptr(Pattern) point = pattern_builtin("^(not )?ok\\b *(\\d*)(?i:.*?(# *(?:todo|skip)))?");
    GArray *streams = g_array_new(false, true, sizeof(bool));
    for (Slice rest = slice_of(results); rest.len;) {
        if (!pattern_find(point, slice_cut(&rest, '\n'), 0))
            continue;
        if (!streams->len || slice_is(pattern_group(point, 2), "1"))
            g_array_set_size(streams, streams->len + 1);
        if (pattern_group(point, 1).data && !pattern_group(point, 3).data)
            g_array_index(streams, bool, streams->len - 1) = true;
    }
    return streams;
}

static void match_streams(const char *results, const GPtrArray *speakers)
{
    g_autoptr(GArray) streams = read_streams(results);
    if (streams->len != speakers->len && speakers->len != 1)
        return;
    for (unsigned i = 0; i < streams->len; i++)
        if (g_array_index(streams, bool, i))
            ((Case *)speakers->pdata[MIN(i, speakers->len - 1)])->outcome = TEST_FAILED;
}

void tap_judge(const char *results, GPtrArray *cases)
{
    /* The cases that wrote to each file; "" stands for the command's own output. */
    g_autoptr(GHashTable) by_file =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        if (!test->speaker)
            continue;
        char *file = test->speaker->output;
        file = file && g_path_is_absolute(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR) ? file
                                                                                             : "";
        if (!g_hash_table_contains(by_file, file))
            g_hash_table_insert(by_file, file, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_file, file), test);
    }

    GHashTableIter files;
    g_hash_table_iter_init(&files, by_file);
    for (void *file, *speakers; g_hash_table_iter_next(&files, &file, &speakers);) {
        g_autoptr(GRefString) written = *(char *)file ? results_of_file("/", file) : NULL;
        match_streams(written ? written : results, speakers);
    }
}
