#include "record/survey.h"

#include "base/limits.h"

#include <sys/stat.h>

static const SurveyFunc runners[] = { survey_automake, survey_ctest, survey_meson, survey_prove };

/* The outermost runner wins: one inside a test is only a part of that test. */
static void search(const Survey *survey, const Process *process, GPtrArray *programs)
{
    for (size_t i = 0; process->words && i < G_N_ELEMENTS(runners); i++)
        if (runners[i](survey, process, programs))
            return;
    for (unsigned i = 0; i < process->children->len; i++)
        search(survey, process_child(process, i), programs);
}

GPtrArray *survey_find_programs(const Survey *survey)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    search(survey, survey->journal->top, programs);
    if (!programs->len && !survey->has_runner)
        survey_plain(survey, programs);
    return programs;
}

GString *survey_read(const Survey *survey, const char *folder, const char *path)
{
    g_autofree char *named = g_canonicalize_filename(path, folder);
    g_autofree char *whole = workspace_reach(survey->journal->workspace, named);
    g_autofree char *text = NULL;
    struct stat status;
    size_t size;
    if (stat(whole, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_mtime + 1 < survey->began || (size_t)status.st_size > LIMIT_WHOLE_FILE_BYTES ||
        !g_file_get_contents(whole, &text, &size, NULL))
        return NULL;
    return g_string_new_len(text, (gssize)size);
}

static void logged_test_clear(void *data)
{
    LoggedTest *test = data;
    g_free(test->name);
    g_string_free(test->command, true);
    g_free(test->folder);
    g_clear_pointer(&test->results, g_ref_string_release);
}

GArray *logged_tests_new(void)
{
    GArray *logged = g_array_new(false, false, sizeof(LoggedTest));
    g_array_set_clear_func(logged, logged_test_clear);
    return logged;
}

static bool is_same_folder(const Survey *survey, const char *one, const char *other)
{
    g_autofree char *left = workspace_reach(survey->journal->workspace, one);
    g_autofree char *right = workspace_reach(survey->journal->workspace, other);
    struct stat a, b;
    return stat(left, &a) != 0 || stat(right, &b) != 0 ||
           (a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* The kernel puts a script's interpreter before the command's own words. */
static LoggedTest *find_logged(const Survey *survey, GArray *logged, unsigned *first,
                               const Process *process)
{
    /* Tests are logged in much the order in which they ran, so the search stays short. */
    while (*first < logged->len &&
           (!g_array_index(logged, LoggedTest, *first).name ||
            g_array_index(logged, LoggedTest, *first).command->len <= strlen("\"\"")))
        ++*first;

    g_autofree char *joined = g_strjoinv("\" \"", process->words);
    g_autofree char *command = g_strdup_printf("\"%s\"", joined);
    for (unsigned i = *first; i < logged->len; i++) {
        LoggedTest *test = &g_array_index(logged, LoggedTest, i);
        if (test->name && test->command->len && g_str_has_suffix(command, test->command->str) &&
            (!test->folder || is_same_folder(survey, test->folder, process->folder)))
            return test;
    }
    return NULL;
}

void survey_match(const Survey *survey, const Process *runner, GArray *logged, GPtrArray *programs)
{
    g_autoptr(GPtrArray) commands = process_commands(runner);
    unsigned first = 0;
    for (unsigned i = 0; i < commands->len; i++) {
        const Process *process = commands->pdata[i];
        LoggedTest *test = find_logged(survey, logged, &first, process);
        if (test) {
            Program *program = program_new(process, g_steal_pointer(&test->name), BY_RUNNER);
            bool is_skipped = test->may_be_skipped && program->outcome != TEST_PASSED;
            program->outcome = is_skipped ? TEST_SKIPPED : test->outcome;
            program->results = g_steal_pointer(&test->results);
            g_ptr_array_add(programs, program);
        } else if (!process_is_make(process) && !process_runs(process, "cmake")) {
            /* The runner was interrupted, or was run again and overwrote its log. */
            g_ptr_array_add(
                programs, program_new(process, program_name_of(process, survey->root), BY_STATUS));
        }
    }
}
