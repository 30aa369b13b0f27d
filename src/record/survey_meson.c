/* meson logs each test as one line of JSON in meson-logs/testlog*.json. */
#include "record/survey.h"

#include "base/folder.h"
#include "runners/harness.h"

static void read_test(const json_t *json, GArray *logged)
{
    LoggedTest test = { g_strdup(json_get_text(json, "name")), g_string_new(NULL) };
    const json_t *command = json_object_get(json, "command");
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *word = json_string_value(json_array_get(command, i));
        g_string_append_printf(test.command, "%s\"%s\"", i ? " " : "", word ? word : "");
    }

    g_autofree char *output =
        g_strconcat(json_get_text(json, "stdout"), "\n", json_get_text(json, "stderr"), NULL);
    test.results = results_of_text(slice_of(output));
    test.outcome = meson_outcome(slice_of(json_get_text(json, "result")));
    g_array_append_val(logged, test);
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(json_get_number(*(json_t *const *)left, "starttime"),
                   json_get_number(*(json_t *const *)right, "starttime"));
}

static void release(void *json)
{
    json_decref(json);
}

/* Tests that differ only in their environment are told apart by the order in which they began. */
static void read_log(Slice rest, GArray *logged)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(release);
    while (rest.len) {
        json_t *test = meson_parse_test(slice_cut(&rest, '\n'));
        if (test)
            g_ptr_array_add(tests, test);
    }
    g_ptr_array_sort(tests, by_start);
    for (unsigned i = 0; i < tests->len; i++)
        read_test(tests->pdata[i], logged);
}

static bool is_meson_test(const Process *process)
{
    if (!process_runs(process, "meson") && !process_runs(process, "meson.py"))
        return false;
    char **word = process->words;
    while (*word != process_script(process) && word[1])
        word++;
    return g_strcmp0(word[1], "test") == 0;
}

static const char *build_folder_of(const Process *process)
{
    for (char **word = process->words; *word; word++)
        if (g_str_has_prefix(*word, "-C") && ((*word)[2] || word[1]))
            return (*word)[2] ? *word + 2 : word[1];
    return ".";
}

bool survey_meson(const Survey *survey, const Process *process, GPtrArray *programs)
{
    if (!is_meson_test(process))
        return false;

    g_autofree char *build = g_canonicalize_filename(build_folder_of(process), process->folder);
    g_autofree char *folder = g_build_filename(build, "meson-logs", NULL);
    g_autofree char *reached = workspace_reach(survey->journal->workspace, folder);
    g_autoptr(GPtrArray) paths = folder_list(reached, ".json", NULL);
    g_autoptr(GArray) logged = logged_tests_new();
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autoptr(GString) text = survey_read(survey, folder, paths->pdata[i]);
        if (text)
            read_log(slice_of_string(text), logged);
    }
    survey_match(survey, process, logged, programs);
    return true;
}
