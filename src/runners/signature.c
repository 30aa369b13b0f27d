#include "runners/signature.h"

#include "base/pattern.h"
#include "crash/crash.h"
#include "source/test_path.h"

#include <signal.h>

#define KIND_BYTES 100

/* How shells, make and runners say that a signal ended a program. Group 1 is the telling part. */
static const struct {
    int number;
    const char *name, *words;
} signals[] = {
    { SIGSEGV, "SIGSEGV", "Segmentation fault|SEGFAULT|SegFault" },
    { SIGABRT, "SIGABRT", "Aborted(?: \\(core dumped\\))?$|Subprocess aborted|Child aborted" },
    { SIGBUS, "SIGBUS", "Bus error" },
    { SIGFPE, "SIGFPE", "Floating[ -]point exception|Exception: Numerical" },
    { SIGILL, "SIGILL", "Illegal instruction|Exception: Illegal" },
};

/* Compiled once for each thread that asks, since a run may have thousands of failures. */
typedef struct {
    Pattern *exception, *sanitizer, *diagnostic, *value, *number, *alarm, *wrapper;
    Pattern *signals[G_N_ELEMENTS(signals)];
} Patterns;

static void patterns_free(void *data)
{
    Patterns *patterns = data;
    Pattern *each[] = { patterns->exception, patterns->sanitizer, patterns->diagnostic,
                        patterns->value,     patterns->number,    patterns->alarm,
                        patterns->wrapper };
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++)
        pattern_free(each[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        pattern_free(patterns->signals[i]);
    g_free(patterns);
}

static Patterns *patterns_get(void)
{
    static GPrivate own = G_PRIVATE_INIT(patterns_free);
    Patterns *patterns = g_private_get(&own);
    if (patterns)
        return patterns;

    patterns = g_new(Patterns, 1);
    *patterns = (Patterns){
        pattern_builtin(
            "^(?:Uncaught |thrown: )?(?:[\\w$]+\\.)*+((?=[A-Z])[\\w$]*(?:Error|Exception|Failure|"
            "Failed|Warning|Exit|Interrupt|Iteration|Group))\\b"),
        pattern_builtin(
            "^\\w*Sanitizer: (?:\\d+ byte\\(s\\) )?(detected memory leaks|data race|[\\w-]+)"),
        pattern_builtin(
            "\\b(?:error(?:\\[\\w+\\]| TS\\d+)?: |runtime error: |panic: )|^\\S+\\.go:\\d+:\\d+: "),
        pattern_builtin("0x[0-9a-fA-F]+|\\d+|\"[^\"]*\"|(?<=: ).*"),
        pattern_builtin("\\b(?:0x[0-9a-fA-F]+|\\d+)\\b|; did you mean .*| \\[-W.*"),
        pattern_builtin(
            "(?i)\\b(?:error|fatal|fail(?:ed|ure|s)?|assert\\w*|expected|mismatch|"
            "not ok|panic|differ|not found|no module named|no such file|permission denied)\\b"),
        pattern_builtin(
            "^g?make(?:\\[\\d+\\])?: |^ninja: |^npm (?:ERR|error)|\\(exit status: \\d+\\)$"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autofree char *source =
            g_strdup_printf("(?m)%s|\\b%s\\b|(?:\\] Error|exit status:?|exit code) %d\\b",
                            signals[i].words, signals[i].name, 128 + signals[i].number);
        patterns->signals[i] = pattern_builtin(source);
    }
    g_private_set(&own, patterns);
    return patterns;
}

static GPtrArray *crashes_in(Slice text)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    for (uint32_t number = 1; text.len; number++)
        crash_scanner_feed(scanner, number, slice_cut(&text, '\n'));
    return crash_scanner_finish(scanner);
}

static bool is_of_build(const Crash *crash)
{
    return g_str_equal(crash->kind, "compiler") || g_str_equal(crash->kind, "linker");
}

/* What stays of a @cause from one commit to the next: its class, or its words without values. */
static void set_kind(Failure *failure, const char *cause, const char *shape)
{
    Patterns *patterns = patterns_get();
    Slice text = slice_of(cause);
    if (pattern_find(patterns->exception, text, 0))
        failure_set(&failure->kind, pattern_capture(patterns->exception));
    else if (pattern_find(patterns->sanitizer, text, 0))
        failure_set(&failure->kind, pattern_capture(patterns->sanitizer));
    else if (g_str_equal(shape, "assert") || g_ascii_strncasecmp(cause, "assert", 6) == 0)
        failure_set(&failure->kind, slice_of("assertion"));
    if (failure->kind)
        return;

    while (pattern_find(patterns->diagnostic, text, 0)) {
        Slice label = pattern_group(patterns->diagnostic, 0);
        text = slice_skip(text, (size_t)(label.data - text.data) + label.len);
    }
    g_autoptr(GString) kind = g_string_new(NULL);
    pattern_replace(failure->scope == FAILURE_BUILD ? patterns->number : patterns->value, text, "_",
                    kind);
    failure_set(&failure->kind, slice_head(slice_of_string(kind), KIND_BYTES));
}

static bool is_foreign(const RunOutput *output, const char *path)
{
    return (output->folder && g_path_is_absolute(path)) || g_str_has_prefix(path, "/usr/") ||
           strstr(path, "site-packages/") || strstr(path, "node_modules/");
}

/* Rust places a panic where a macro is used, and its frame where the macro is defined. */
static const char *function_at(const Crash *crash, unsigned index)
{
    const CodePlace *place = &g_array_index(crash->places, CodePlace, index);
    if (place->function || !g_str_has_suffix(place->path, ".rs"))
        return place->function;
    for (unsigned i = index + 1; i < crash->places->len; i++) {
        const CodePlace *frame = &g_array_index(crash->places, CodePlace, i);
        if (g_str_has_suffix(frame->path, place->path))
            return frame->function;
    }
    return NULL;
}

/* Every leak of a project passes through its wrapper of malloc(), so its caller is the place. */
static unsigned count_allocators(const Crash *crash, const RunOutput *output)
{
    for (unsigned i = 0; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_autofree char *path = run_output_project_path(output, output->folder, place->path);
        if (!is_foreign(output, path) && !function_is_allocator(place->function))
            return i;
    }
    return 0;
}

/* The innermost of the project's frames gives the place and, unless it is a test's, the site. */
static void take_places(Failure *failure, const Crash *crash, const RunOutput *output)
{
    unsigned first = failure_is_leak(failure) ? count_allocators(crash, output) : 0;
    for (unsigned i = first; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_autofree char *path = run_output_project_path(output, output->folder, place->path);
        if (is_foreign(output, path))
            continue;

        const char *function = function_at(crash, i);
        if (!failure->site && (failure->scope == FAILURE_BUILD || !path_is_test(path)))
            failure->site = function && failure->scope != FAILURE_BUILD ? g_strdup(function)
                                                                        : g_path_get_basename(path);
        if (!failure->path) {
            failure->path = g_steal_pointer(&path);
            failure->line = place->line;
            failure->has_crashed = g_str_equal(crash->kind, "asan") ||
                                   g_str_equal(crash->kind, "ubsan") ||
                                   g_str_equal(crash->kind, "gdb");
        }
        return;
    }
}

static void take_crash(Failure *failure, const Crash *crash, const RunOutput *output)
{
    if (!failure->message)
        failure_set(&failure->message, slice_of(crash->cause));
    if (!failure->kind)
        set_kind(failure, crash->cause, crash->kind);
    take_places(failure, crash, output);
}

static Slice line_around(Slice text, const char *at)
{
    const char *start = memrchr(text.data, '\n', (size_t)(at - text.data));
    Slice rest = slice_skip(text, start ? (size_t)(start + 1 - text.data) : 0);
    return slice_cut(&rest, '\n');
}

static void take_signal(Failure *failure, Slice text, int status)
{
    Patterns *patterns = patterns_get();
    for (size_t i = 0; !failure->kind && i < G_N_ELEMENTS(signals); i++) {
        bool is_said = pattern_find(patterns->signals[i], text, 0);
        if (!is_said && status != 128 + signals[i].number)
            continue;
        failure->kind = g_strdup(signals[i].name);
        if (!failure->message)
            failure_set(&failure->message,
                        is_said ? line_around(text, pattern_group(patterns->signals[i], 0).data)
                                : slice_of(g_strsignal(signals[i].number)));
    }
}

/* The first line that sounds like an error, better with a place; or else a test's last line. */
static Slice telling_line(Slice text, bool is_own_output)
{
    Patterns *patterns = patterns_get();
    Slice first = { 0 }, last = { 0 }, path;
    uint32_t number;
    for (Slice rest = text; rest.len;) {
        Slice line = slice_trim(slice_cut(&rest, '\n'));
        if (!line.len || pattern_find(patterns->wrapper, line, 0))
            continue;
        last = line;
        if (crash_line_is_pass(line) || !pattern_find(patterns->alarm, line, 0))
            continue;
        if (crash_find_place(line, &path, &number))
            return line;
        first = first.len ? first : line;
    }
    return first.len || !is_own_output ? first : last;
}

void signature_find(Failure *failure, Slice text, const RunOutput *output)
{
    if (failure->path) {
        g_autofree char *given = failure->path;
        failure->path = run_output_project_path(output, output->folder, given);
    }

    /* A test's own complaint may look like a compiler's. */
    g_autoptr(GPtrArray) crashes = crashes_in(text);
    for (unsigned i = 0; i < crashes->len; i++) {
        const Crash *crash = crashes->pdata[i];
        /* pytest's own row reads its blocks, and knows which of a chain is the failure. */
        if (!is_of_build(crash) && !g_str_equal(crash->kind, "pytest")) {
            /* Once Python's row has read the exception, any other is a cause or was only logged. */
            if (!failure->kind || !failure->path || !g_str_equal(crash->kind, "python"))
                take_crash(failure, crash, output);
            break;
        }
    }

    take_signal(failure, text, failure->scope == FAILURE_COMMAND ? output->status : 0);
    if (!failure->message)
        failure_set(&failure->message, telling_line(text, failure->scope == FAILURE_TEST));

    Slice path, message = slice_of(failure->message ? failure->message : "");
    if (!failure->kind && pattern_find(patterns_get()->exception, message, 0))
        failure_set(&failure->kind, pattern_capture(patterns_get()->exception));
    if (!failure->path && crash_find_place(message, &path, &failure->line)) {
        g_autofree char *named = slice_dup(path);
        failure->path = run_output_project_path(output, output->folder, named);
    }
}

/* A test may print "a.c:7: error: ..." too, so a diagnostic needs a sign that a compiler gave it.
 */
static bool is_from_a_compiler(Slice text)
{
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m):\\d+:\\d+: (?:fatal )?error|^\\s*\\^~*$|^collect2: |\\bld: |linker command failed"
        "|^\\d+ errors?(?: generated\\.)?$|could not compile|COMPILATION ERROR|error TS\\d+"
        "|\\[(?:build|setup) failed\\]|\\.go:\\d+:\\d+: |^compilation terminated");
    return pattern_find(sign, text, 0);
}

/* Go's compiler does not say "error". */
static Crash *go_diagnostic(Slice text)
{
    g_autoptr(Pattern) error = pattern_builtin("(?m)^(\\S+\\.go):(\\d+):\\d+: .*");
    if (!pattern_find(error, text, 0))
        return NULL;

    Slice line = pattern_group(error, 0), cause = line;
    slice_cut(&cause, ' ');
    g_autofree char *as_gcc = g_strdup_printf("%.*s error: %.*s", (int)(line.len - cause.len - 1),
                                              line.data, (int)cause.len, cause.data);
    g_autoptr(GPtrArray) crashes = crashes_in(slice_of(as_gcc));
    return crashes->len ? g_ptr_array_steal_index(crashes, 0) : NULL;
}

/* A compiler names a file from the folder that make or ninja last entered and that has it. */
static void place_in_entered_folder(Failure *failure, Slice before, const RunOutput *output)
{
    g_autoptr(Pattern) entering =
        pattern_builtin("^(?:g?make(?:\\[\\d+\\])?|ninja): Entering directory [`'](.*)'$");
    g_autofree char *named = g_strdup(failure->path);
    while (named && output->folder && before.len) {
        if (!pattern_find(entering, slice_cut(&before, '\n'), 0))
            continue;
        g_autofree char *given = slice_dup(pattern_capture(entering));
        g_autofree char *folder = g_canonicalize_filename(given, output->folder);
        g_autofree char *path = run_output_project_path(output, folder, named);
        if (!g_str_equal(path, named))
            failure_set(&failure->path, slice_of(path));
    }
}

bool signature_find_build_failure(Failures *failures, const RunOutput *output)
{
    if (!is_from_a_compiler(output->text))
        return false;

    g_autoptr(GPtrArray) crashes = crashes_in(output->text);
    Crash *of_go = go_diagnostic(output->text);
    if (of_go)
        g_ptr_array_add(crashes, of_go);
    for (unsigned i = 0; i < crashes->len; i++) {
        const Crash *crash = crashes->pdata[i];
        if (!is_of_build(crash))
            continue;

        Slice rest = output->text;
        for (uint32_t line = 1; crash != of_go && line < crash->first_line; line++)
            slice_cut(&rest, '\n');
        Failure *failure = failures_add(failures, slice_of("the build"), rest);
        failure->scope = FAILURE_BUILD;
        take_crash(failure, crash, output);
        place_in_entered_folder(failure, slice_head(output->text, output->text.len - rest.len),
                                output);
        return true;
    }
    return false;
}
