#include "spectrum/import.h"

#include "base/limits.h"
#include "spectrum/rows.h"
#include "spectrum/spectrum.h"

#define FEWEST_TO_REFUSE 4

static void test_free(void *data)
{
    ImportedTest *test = data;
    g_free(test->name);
    g_array_unref(test->lines);
    g_array_unref(test->udcs);
    g_free(test);
}

Import *import_new(Spectrum *spectrum, const SpectrumProject *project, Job *job)
{
    Import *import = g_new(Import, 1);
    *import = (Import){
        .spectrum = spectrum,
        .outcomes = test_outcomes_new(),
        .files = project_files_new(project),
        .job = job,
        .tests = g_ptr_array_new_with_free_func(test_free),
        .tests_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return import;
}

void import_free(Import *import)
{
    test_outcomes_free(import->outcomes);
    project_files_free(import->files);
    g_queue_clear(&import->gzoltar_spectra);
    g_queue_clear(&import->gzoltar_tests);
    g_ptr_array_unref(import->tests);
    g_hash_table_unref(import->tests_by_key);
    g_free(import);
}

static char *folder_name(const Input *input)
{
    g_autofree char *folder = g_path_get_dirname(input->path ? input->path : input->name);
    return g_path_get_basename(folder);
}

TestOutcome import_outcome_of_folder(const Input *input)
{
    static const char *const failed[] = { "fail", "failed", "failing", NULL };
    static const char *const passed[] = { "pass", "passed", "passing", NULL };
    g_autofree char *name = folder_name(input), *folder = g_ascii_strdown(name, -1);
    if (g_strv_contains(failed, folder))
        return TEST_FAILED;
    return g_strv_contains(passed, folder) ? TEST_PASSED : TEST_UNKNOWN;
}

/* The test of "eof.info.gz" is "eof"; and so is that of "eof/coverage.info", if an outcome says. */
static char *name_from_path(Import *import, const Input *input)
{
    static const char *const packings[] = { ".gz", ".xz", ".zst", ".bz2", NULL };
    g_autofree char *name = g_path_get_basename(input->name);
    bool was_packing = true;
    for (char *dot; was_packing && (dot = strrchr(name, '.')) && dot > name; *dot = '\0')
        was_packing = g_strv_contains(packings, dot);

    g_autofree char *folder = folder_name(input);
    bool is_by_folder = test_outcomes_find(import->outcomes, name) == TEST_UNKNOWN &&
                        test_outcomes_find(import->outcomes, folder) != TEST_UNKNOWN;
    return g_strdup(is_by_folder ? folder : name);
}

static ImportedTest *test_new(Import *import, const char *key, const char *name,
                              TestOutcome outcome)
{
    ImportedTest *test = g_new(ImportedTest, 1);
    *test = (ImportedTest){
        .name = g_strdup(name),
        .outcome = outcome,
        .lines = g_array_new(false, false, sizeof(uint32_t)),
        .udcs = g_array_new(false, false, sizeof(uint32_t)),
    };
    g_ptr_array_add(import->tests, test);
    g_hash_table_insert(import->tests_by_key, g_strdup(key), test);
    return test;
}

ImportedTest *import_test(Import *import, const Input *input, Slice name)
{
    g_autofree char *own_name = name.len ? slice_dup(name) : name_from_path(import, input);
    TestOutcome of_folder = import_outcome_of_folder(input);
    g_autofree char *key = g_strdup_printf("%d %s", of_folder, own_name);
    ImportedTest *test = g_hash_table_lookup(import->tests_by_key, key);
    if (test)
        return test;

    import->needs_outcomes = true;
    TestOutcome reported = test_outcomes_find(import->outcomes, own_name);
    return test_new(import, key, own_name, reported == TEST_UNKNOWN ? of_folder : reported);
}

ImportedTest *import_judged_test(Import *import, const char *key, const char *name,
                                 TestOutcome outcome)
{
    g_autofree char *own_key = g_strconcat("judged ", key, NULL);
    ImportedTest *test = g_hash_table_lookup(import->tests_by_key, own_key);
    if (!test)
        return test_new(import, own_key, name, outcome);

    test->outcome = MAX(test->outcome, outcome);
    if (!import->repeated)
        import->repeated = test->name;
    return test;
}

uint32_t import_line(Import *import, const ProjectFile *file, const char *function, uint32_t line)
{
    if (!function || file->is_left_out)
        return ID_NONE;
    g_autofree char *frame = g_strconcat(file->path, ":", function, NULL);
    return spectrum_line(import->spectrum, slice_of(frame), line);
}

uint32_t import_source_line(Import *import, ProjectFile *file, uint32_t line)
{
    g_autofree char *function =
        file->is_left_out ? NULL : project_files_function_at(import->files, file, line);
    return import_line(import, file, function, line);
}

void import_cover(ImportedTest *test, uint32_t line)
{
    if (line != ID_NONE)
        g_array_append_val(test->lines, line);
}

bool import_check(const Import *import, GError **error)
{
    return job_check(import->job, error) &&
           bounds_check(import->spectrum, import->tests->len, error);
}

bool import_lines(Import *import, Input *input, ImportLineFunc take, void *data, GError **error)
{
    g_autoptr(Rows) rows = rows_new(input, LIMIT_STACK_BYTES, import->job, error);
    if (!rows)
        return false;

    for (Line line; rows_next(rows, &line);) {
        import->line_number = line.number;
        if (!take(slice_trim(line.text), data, error) ||
            !bounds_check(import->spectrum, import->tests->len, error)) {
            g_prefix_error(error, "%s:%zu: %s", input->name, line.number,
                           line.is_ended ? "" : "the file looks truncated: ");
            return false;
        }
    }
    return rows_finish(rows, error);
}

bool import_number(Slice text, uint32_t *number)
{
    text = slice_trim(text);
    uint64_t value = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (!g_ascii_isdigit(text.data[i]))
            return false;
        value = MIN(value * 10 + (uint64_t)g_ascii_digit_value(text.data[i]), UINT32_MAX);
    }
    *number = (uint32_t)value;
    return text.len > 0;
}

static void add_test(Spectrum *spectrum, const ImportedTest *test)
{
    spectrum_add_test(spectrum, slice_of(test->name), test->outcome == TEST_FAILED);
    for (unsigned i = 0; i < test->lines->len; i++)
        spectrum_add_line(spectrum, g_array_index(test->lines, uint32_t, i));
    for (unsigned i = 0; i < test->udcs->len; i++)
        spectrum_add_udcs(spectrum, g_array_index(test->udcs, uint32_t, i));
}

static bool check_outcomes(Import *import, GError **error)
{
    const char *unknown = NULL, *example = test_outcomes_example(import->outcomes);
    unsigned count = 0;
    for (unsigned i = 0; i < import->tests->len; i++) {
        const ImportedTest *test = import->tests->pdata[i];
        if (test->outcome == TEST_UNKNOWN && count++ == 0)
            unknown = test->name;
    }

    if (count && count == import->tests->len && !example)
        return error_set(error, ERROR_FAILED,
                         "nothing says whether tests such as '%s' passed; add their JUnit XML "
                         "report, or put their files in folders named pass and fail",
                         unknown);
    if (count && count == import->tests->len)
        return error_set(error, ERROR_FAILED,
                         "no test has a pass or fail result: the coverage has names such as '%s', "
                         "and the JUnit XML such as '%s'; make the names match",
                         unknown, example);
    if (count)
        job_notice(import->job,
                   "%u test%s left out for having no pass or fail result, such as '%s'", count,
                   count == 1 ? " is" : "s are", unknown);
    return true;
}

static bool check_sources(Import *import, GError **error)
{
    const char *missing = project_files_missing(import->files);
    if (missing && !names_count(import->spectrum->functions))
        return error_set(error, ERROR_NOT_FOUND,
                         "the coverage names lines but no functions, and %s is not here; "
                         "run culprit in its project, or use -C DIR",
                         missing);
    if (missing)
        job_notice(import->job, "files whose source is not here are left out, such as %s", missing);

    const char *left_out = project_files_left_out(import->files);
    if (left_out && !names_count(import->spectrum->functions))
        return error_set(error, ERROR_FAILED,
                         "only tests and libraries were measured, such as %s; "
                         "measure the code under test",
                         left_out);
    if (left_out)
        job_notice(import->job, "the code of tests and libraries is left out, such as %s",
                   left_out);
    return true;
}

static bool has_shared_line(const Import *import)
{
    g_autoptr(GHashTable) runners = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < import->tests->len; i++) {
        ImportedTest *test = import->tests->pdata[i];
        for (unsigned j = 0; j < test->lines->len; j++) {
            void *line = GUINT_TO_POINTER(g_array_index(test->lines, uint32_t, j));
            const ImportedTest *earlier = g_hash_table_lookup(runners, line);
            if (earlier && earlier != test)
                return true;
            g_hash_table_insert(runners, line, test);
        }
    }
    return false;
}

/*
 * coverage.py's sysmon core gives a line only to the first test that ran it in each process. Its
 * files do not name the core, but then no tests share a line, and later ones seem to run nothing.
 * A very small suite can look so by chance.
 */
static bool check_contexts(const Import *import, GError **error)
{
    static const char advice[] =
        "coverage.py's sysmon core, the default from Python 3.14 on, "
        "keeps only a line's first test; measure with COVERAGE_CORE=ctrace";
    unsigned idle = test_outcomes_count_unfound(import->outcomes), all = idle + import->tests->len;
    for (unsigned i = 0; i < import->tests->len; i++) {
        const ImportedTest *test = import->tests->pdata[i];
        idle += !test->lines->len && test->outcome != TEST_SKIPPED;
    }

    bool is_shared = has_shared_line(import);
    if (!is_shared && all >= FEWEST_TO_REFUSE && 4 * idle >= all)
        return error_set(error, ERROR_FAILED,
                         "the contexts are incomplete: no two tests share a line, and %u of %u "
                         "have none; %s",
                         idle, all, advice);
    if (is_shared ? 2 * idle > all : idle > 0)
        job_notice(import->job, "the contexts may be incomplete: %u of %u tests have no line; %s",
                   idle, all, advice);
    return true;
}

bool import_finish(Import *import, GError **error)
{
    if (!check_outcomes(import, error) || !check_sources(import, error) ||
        (import->has_contexts && !check_contexts(import, error)))
        return false;
    for (unsigned i = 0; i < import->tests->len; i++) {
        const ImportedTest *test = import->tests->pdata[i];
        if (test->outcome == TEST_PASSED || test->outcome == TEST_FAILED)
            add_test(import->spectrum, test);
    }

    if (import->repeated)
        job_notice(import->job, "a test that several reports list counts once, such as '%s'",
                   import->repeated);

    const char *failure =
        import->needs_outcomes ? test_outcomes_unfound_failure(import->outcomes) : NULL;
    if (failure && !import->spectrum->failed)
        return error_set(error, ERROR_FAILED,
                         "'%s' failed, but no coverage has its name; add that test's coverage",
                         failure);
    if (failure)
        job_notice(import->job, "'%s' failed, but no coverage has its name", failure);
    return true;
}
