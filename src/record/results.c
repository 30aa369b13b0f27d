#include "record/results.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"

typedef struct {
    Pattern *telling, *colour;
    GString *kept;
} LineFilter;

static LineFilter filter_new(void)
{
    Pattern *telling = pattern_builtin("\\[ +[A-Z]+ +\\] |: Skipped"    /* GoogleTest, cmocka */
                                       "|<(?:testcase|skipped|failure)" /* cmocka's XML */
                                       "|:[FE]:"                        /* Check */
                                       "|^(?:not )?ok\\b"               /* TAP */
                                       "|\\(Wstat: |  Parse errors: "   /* prove */
                                       "|^running \\d|^ +Running |^test |^failures:" /* Rust */
                                       "|^    [\\w:#]+\\r?$| --- .*FAILED"
                                       "|\\(cached\\)"      /* Go */
                                       "|\\[ *[\\d.]+s\\] " /* nextest */
                                       "|Test +#\\d+: "     /* CTest */
                                       "|" RESULTS_FAILURE_WORDS);
    return (LineFilter){ telling, pattern_builtin("\\e\\[[0-9;]*m|\\r"), g_string_new(NULL) };
}

static void filter_add(LineFilter *filter, Slice line)
{
    if (pattern_find(filter->telling, line, 0)) {
        pattern_replace(filter->colour, line, "", filter->kept);
        g_string_append_c(filter->kept, '\n');
    }
}

static GRefString *filter_finish(LineFilter *filter)
{
    g_autoptr(GString) kept = filter->kept;
    pattern_free(filter->telling);
    pattern_free(filter->colour);
    for (size_t i = 0; i < kept->len; i++)
        if (!kept->str[i])
            kept->str[i] = ' ';
    return g_ref_string_new(kept->str);
}

GRefString *results_of_text(Slice output)
{
    LineFilter filter = filter_new();
    while (output.len)
        filter_add(&filter, slice_cut(&output, '\n'));
    return filter_finish(&filter);
}

GRefString *results_of_input(Input *output)
{
    LineFilter filter = filter_new();
    g_autoptr(Reader) reader = reader_new(output, LIMIT_LOG_LINE_BYTES, NULL);
    for (Line line; reader && reader_next(reader, &line);)
        filter_add(&filter, line.text);
    return filter_finish(&filter);
}

GRefString *results_of_file(const Workspace *workspace, const char *folder, const char *path)
{
    g_autofree char *named = path ? g_canonicalize_filename(path, folder) : NULL;
    g_autofree char *whole = named ? workspace_reach(workspace, named) : NULL;
    g_autoptr(Input) file =
        whole && g_file_test(whole, G_FILE_TEST_IS_REGULAR) ? input_open(whole, NULL, NULL) : NULL;
    return file ? results_of_input(file) : NULL;
}

static void result_clear(void *data)
{
    g_free(((Result *)data)->name);
}

/* A case that begins and never ends has failed. The summary repeats those that did. */
static void add_result(GArray *results, GHashTable *latest, Slice word, Slice name)
{
    Result result = { slice_dup(name), TEST_FAILED };
    if (slice_is(word, "OK") || slice_is(word, "ok"))
        result.outcome = TEST_PASSED;
    if (slice_is(word, "SKIPPED"))
        result.outcome = TEST_SKIPPED;

    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(latest, result.name));
    if (!known || slice_is(word, "RUN") || g_ascii_islower(word.data[0])) {
        g_array_append_val(results, result);
        g_hash_table_insert(latest, result.name, GUINT_TO_POINTER(results->len));
        return;
    }
    if (result.outcome != TEST_FAILED)
        g_array_index(results, Result, known - 1).outcome = result.outcome;
    g_free(result.name);
}

/* cmocka's XML has each element on a line of its own. */
static void add_element(GArray *results, const Pattern *element)
{
    if (pattern_group(element, 1).data) {
        Result result = { slice_dup(pattern_group(element, 1)), TEST_PASSED };
        g_array_append_val(results, result);
    } else if (results->len) {
        g_array_index(results, Result, results->len - 1).outcome =
            pattern_group(element, 2).data ? TEST_SKIPPED : TEST_FAILED;
    }
}

GArray *results_parse(const char *results)
{
    g_autoptr(Pattern) form = pattern_builtin(
        "(?|\\[ +(RUN|OK|FAILED|SKIPPED) +\\] (?!\\d+ test)|^(not ok|ok) \\d+ - )([^\\s,]+)");
    g_autoptr(Pattern) element =
        pattern_builtin("^ *<(?:testcase name=\"([^\"]*)|(skipped)|failure)");
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *found = g_array_new(false, false, sizeof(Result));
    g_array_set_clear_func(found, result_clear);
    for (Slice rest = slice_of(results ? results : ""); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (pattern_find(form, line, 0))
            add_result(found, latest, pattern_group(form, 1), pattern_group(form, 2));
        else if (pattern_find(element, line, 0))
            add_element(found, element);
    }
    return found;
}
