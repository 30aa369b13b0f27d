/* JUnit XML: the files that the command wrote, or else a report that is its output. */
#include "base/pattern.h"
#include "crash/crash.h"
#include "runners/junit_cases.h"
#include "runners/rows.h"
#include "runners/signature.h"

/* A case's attributes give the place where the test begins, so any other is better. */
static void find_place(Failure *failure, const JUnitCase *test, const RunOutput *output)
{
    Slice text = slice_of(failure->output ? failure->output : ""), path;
    signature_find(failure, text, output);
    while (!failure->path && text.len) {
        uint32_t line;
        if (!crash_find_place(slice_cut(&text, '\n'), &path, &line))
            continue;
        g_autofree char *named = slice_dup(path);
        if (g_str_has_suffix(named, test->file) || g_str_has_suffix(test->file, named)) {
            failure_set(&failure->path, *test->file ? slice_of(test->file) : path);
            failure->line = line;
        }
    }
    if (!failure->path && *test->file) {
        failure->path = g_strdup(test->file);
        failure->line = test->line;
    }
}

/* The names that cases of different suites share. */
static GHashTable *shared_names(const GPtrArray *cases)
{
    GHashTable *shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) suites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < cases->len; i++) {
        const JUnitCase *test = cases->pdata[i];
        char *name = junit_case_name(test);
        const char *first = g_hash_table_lookup(suites, name);
        if (first && !g_str_equal(first, test->suites))
            g_hash_table_add(shared, name);
        else
            g_hash_table_insert(suites, name, test->suites);
    }
    return shared;
}

static void note_cases(const GPtrArray *cases, const RunOutput *output, Failures *failures)
{
    g_autoptr(GHashTable) shared = shared_names(cases);
    for (unsigned i = 0; i < cases->len; i++) {
        const JUnitCase *test = cases->pdata[i];
        g_autofree char *name = junit_case_name(test);
        g_autofree char *long_name =
            !*name || g_hash_table_contains(shared, name) ? junit_case_long_name(test) : NULL;
        Failure *failure = junit_cases_note(test, long_name ? long_name : name, output, failures);
        if (failure)
            find_place(failure, test, output);
    }
}

/* From the first suite's start to the last one's end; empty if @text has none. */
static Slice report_within(Slice text)
{
    g_autoptr(Pattern) start = pattern_builtin("(?m)(?:^|\\?>|-->) *(<testsuites?[\\s>])");
    if (!pattern_find(start, text, 0))
        return (Slice){ 0 };

    text = slice_skip(text, (size_t)(pattern_capture(start).data - text.data));
    const char *end = g_strrstr_len(text.data, (gssize)text.len, "</testsuite");
    end = end ? memchr(end, '>', text.len - (size_t)(end - text.data)) : NULL;
    return end ? slice_head(text, (size_t)(end + 1 - text.data)) : text;
}

static bool read_junit_xml(RunOutput *output, Failures *failures)
{
    g_autoptr(GPtrArray) paths = run_output_written(output, ".xml");
    g_autoptr(GPtrArray) cases = NULL;
    for (unsigned i = 0; i < paths->len; i++) {
        GPtrArray *more = junit_cases_read(output, paths->pdata[i], failures);
        if (more && cases)
            g_ptr_array_extend_and_steal(cases, more);
        else if (more)
            cases = more;
    }

    Slice printed = cases ? (Slice){ 0 } : report_within(output->text);
    if (printed.len) {
        cases = junit_read_text(printed);
        failures->is_cut_short |= !cases;
    }
    if (cases)
        note_cases(cases, output, failures);
    return cases || failures->is_cut_short;
}

const Runner runner_junit_xml = { "JUnit XML", RANK_REPORT, .read = read_junit_xml };
