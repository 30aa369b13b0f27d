#include "runners/java_tests.h"

#include "base/pattern.h"
#include "crash/crash.h"
#include "runners/junit_cases.h"

static const char *const source_folders[] = { "src/main/java", "src/test/java", "src/main/kotlin",
                                              "src/test/kotlin" };

/* What JUnit and Gradle call the test when a class could not be set up. */
static const char *const whole_class[] = { "", "classMethod", "initializationError",
                                           "executionError", NULL };

static bool is_whole_class(Slice class, Slice test)
{
    g_autofree char *name = slice_dup(test);
    return g_strv_contains(whole_class, name) || slice_equal(class, test);
}

char *java_tests_name(Slice class, Slice test)
{
    if (is_whole_class(class, test))
        return slice_dup(class);
    if (test.len > 2 && slice_is(slice_skip(test, test.len - 2), "()"))
        test.len -= 2;
    return g_strdup_printf("%.*s%s%.*s", (int)class.len, class.data, class.len ? "." : "",
                           (int)test.len, test.data);
}

static Slice identifier_at(Slice text)
{
    size_t length = 0;
    while (length < text.len && (g_ascii_isalnum(text.data[length]) || text.data[length] == '_' ||
                                 text.data[length] == '$' || text.data[length] & 0x80))
        length++;
    return slice_head(text, length);
}

/* The outermost method of @class in the first stack of @trace; or empty. */
static Slice method_in_trace(Slice class, Slice trace)
{
    g_autofree char *frame = g_strdup_printf("%.*s.", (int)class.len, class.data);
    Slice method = { 0 };
    while (trace.len && !slice_starts(trace, "Caused by: ")) {
        Slice line = slice_trim(slice_cut(&trace, '\n'));
        const char *at =
            slice_starts(line, "at ") ? memmem(line.data, line.len, frame, strlen(frame)) : NULL;
        if (at)
            method = identifier_at(slice_skip(line, (size_t)(at - line.data) + strlen(frame)));
    }
    return slice_starts(method, "lambda$") ? (Slice){ 0 } : method;
}

/*
 * JUnit 4 selects one case by "method[case]". JUnit 5 selects only whole methods, and may report a
 * test by a display name, in which case the trace tells the method.
 */
static char *id_of(Slice class, Slice test, Slice trace)
{
    Slice method = identifier_at(test), rest = slice_skip(test, method.len);
    if (is_whole_class(class, test))
        method.len = 0;
    else if (method.len && slice_starts(rest, "["))
        method = test;
    else if (!method.len || (rest.len && !slice_starts(rest, "(") && !slice_starts(rest, "{")))
        method = method_in_trace(class, trace);
    if (!method.len)
        return slice_dup(class);
    return g_strdup_printf("%.*s#%.*s", (int)class.len, class.data, (int)method.len, method.data);
}

bool java_tests_can_select(const char *id)
{
    return *id && *id != '#' && strcspn(id, " ") >= strcspn(id, "[");
}

/* The lines before the first frame; empty if there is none, or the exception has a cause. */
static Slice heading_of(Slice trace)
{
    Slice rest = trace;
    while (rest.len && !slice_starts(slice_trim_start(rest), "at "))
        slice_cut(&rest, '\n');
    if (!rest.len || memmem(rest.data, rest.len, "\nCaused by: ", strlen("\nCaused by: ")))
        return (Slice){ 0 };
    return slice_head(trace, trace.len - rest.len);
}

Failure *java_tests_add(Failures *failures, Slice class, Slice test, Slice trace)
{
    g_autofree char *name = java_tests_name(class, test);
    if (failures_find(failures, name))
        return NULL;
    Failure *failure = failures_add(failures, slice_of(name), trace);
    failure->id = id_of(class, test, trace);
    junit_cases_set_message(failure, heading_of(slice_of(failure->output ? failure->output : "")));
    return failure;
}

/* A frame names only a package and a file, which may be in any of the modules. */
typedef struct {
    const RunOutput *output;
    GPtrArray *modules;
    GHashTable *paths; /* for each "org/x/A.java" sought, its path or NULL */
} Sources;

static char *seek_source(const Sources *sources, const char *ending)
{
    for (unsigned i = 0; i < sources->modules->len; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(source_folders); j++) {
            g_autofree char *guess = g_build_filename(".", source_folders[j], ending, NULL);
            g_autofree char *path =
                run_output_project_path(sources->output, sources->modules->pdata[i], guess);
            if (!g_str_equal(path, guess))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

static const char *source_of(Sources *sources, const CodePlace *place)
{
    g_autofree char *method = g_strdelimit(g_strdup(place->function), ".", '/');
    g_autofree char *class = g_path_get_dirname(method), *package = g_path_get_dirname(class);
    g_autofree char *ending = g_build_filename(package, place->path, NULL);
    if (!g_hash_table_contains(sources->paths, ending))
        g_hash_table_insert(sources->paths, g_strdup(ending), seek_source(sources, ending));
    return g_hash_table_lookup(sources->paths, ending);
}

/* The place is that of the innermost frame that has a source in the project. */
static void find_place(Sources *sources, Failure *failure)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    Slice text = slice_of(failure->output ? failure->output : "");
    for (uint32_t number = 1; text.len; number++)
        crash_scanner_feed(scanner, number, slice_cut(&text, '\n'));
    g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
    const GArray *places = crashes->len ? ((const Crash *)crashes->pdata[0])->places : NULL;
    for (unsigned i = 0; places && i < places->len && !failure->path; i++) {
        const CodePlace *place = &g_array_index(places, CodePlace, i);
        failure->path = place->function ? g_strdup(source_of(sources, place)) : NULL;
        failure->line = failure->path ? place->line : 0;
    }
}

static void note_cases(const GPtrArray *cases, const RunOutput *output, const char *hidden_log,
                       Failures *failures)
{
    for (unsigned i = 0; i < cases->len; i++) {
        const JUnitCase *test = cases->pdata[i];
        Slice class = slice_of(*test->group ? test->group : test->suites);
        g_autofree char *name = java_tests_name(class, slice_of(test->name));
        Failure *failure = junit_cases_note(test, name, output, failures);
        if (!failure)
            continue;
        failure->id = id_of(class, slice_of(test->name), slice_of(test->output));
        failure->hidden_log = g_strdup(hidden_log);
    }
}

bool java_tests_read_reports(RunOutput *output, const char *where, bool is_output_hidden,
                             Failures *failures)
{
    g_autoptr(GPtrArray) paths = run_output_written(output, ".xml");
    g_autoptr(Pattern) report = paths->len ? pattern_builtin(where) : NULL;
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GPtrArray) cases = pattern_find(report, slice_of(path), 0)
                                         ? junit_cases_read(output, path, failures)
                                         : NULL;
        if (!cases)
            continue;

        Slice module = pattern_capture(report);
        if (!modules->len || !slice_is(module, modules->pdata[modules->len - 1]))
            g_ptr_array_add(modules, slice_dup(module));
        g_autofree char *log =
            is_output_hidden ? run_output_project_path(output, NULL, path) : NULL;
        note_cases(cases, output, log, failures);
    }

    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned i = 0; i < failures->all->len; i++)
        find_place(&(Sources){ output, modules, found }, failures_at(failures, i));
    return modules->len > 0;
}
