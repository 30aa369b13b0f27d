#include "runners/rust_failure.h"

#include "base/pattern.h"
#include "runners/results.h"

typedef struct {
    Pattern *panic, *old_panic, *unmet, *returned, *value;
} Patterns;

static void set_place(Failure *failure, Slice path)
{
    failure_set(&failure->path, path);
    if (path.len)
        failure->line = (uint32_t)g_ascii_strtoull(path.data + path.len + 1, NULL, 10);
}

static void take_panic(Failure *failure, Slice message, Slice path, Pattern *value)
{
    results_set_message(failure, message);
    set_place(failure, path);
    g_autoptr(GString) kind = g_string_new(NULL);
    if (slice_starts(message, "assertion "))
        g_string_append(kind, "assertion");
    else
        pattern_replace(value, slice_cut(&message, '\n'), "_", kind);
    if (g_str_has_suffix(kind->str, ": _"))
        g_string_truncate(kind, kind->len - strlen(": _"));
    failure_set(&failure->kind, slice_of_string(kind));
}

static void describe(Failure *failure, const Patterns *patterns)
{
    Slice text = slice_of(failure->output);
    if (strstr(failure->output, " has overflowed its stack\n")) {
        failure->message = g_strdup("the thread has overflowed its stack");
        failure->kind = g_strdup("stack overflow");
    } else if (pattern_find(patterns->unmet, text, 0)) {
        results_set_message(failure, pattern_group(patterns->unmet, 1));
        failure_set(&failure->kind, pattern_group(patterns->unmet, 2));
        set_place(failure, pattern_group(patterns->unmet, 3));
    } else if (pattern_find(patterns->panic, text, 0)) {
        take_panic(failure, pattern_group(patterns->panic, 2), pattern_group(patterns->panic, 1),
                   patterns->value);
    } else if (pattern_find(patterns->old_panic, text, 0)) {
        take_panic(failure, pattern_group(patterns->old_panic, 1),
                   pattern_group(patterns->old_panic, 2), patterns->value);
    } else if (pattern_find(patterns->returned, text, 0)) {
        failure_set(&failure->message, pattern_group(patterns->returned, 0));
        failure_set(&failure->kind, pattern_capture(patterns->returned));
    }
}

void rust_failures_describe(Failures *failures)
{
    /* Before Rust 1.73 the message was quoted, ahead of the place. */
    g_autoptr(Pattern) panic = pattern_builtin(
        "' (?:\\(\\d+\\) )?panicked at ([^'\\n].*?):\\d+:\\d+:\\n *(.*"
        "(?:\\n(?! *(?:note: |stack backtrace:|test \\S+ \\.\\.\\. |FAILED\\n)).+){0,8})");
    g_autoptr(Pattern) old_panic =
        pattern_builtin("(?s)' panicked at '(.*?)', (\\S+):\\d+:\\d+\\n");
    g_autoptr(Pattern) unmet = pattern_builtin(
        "note: ((test did not panic as expected|panic did not contain expected string)"
        "(?:\\n +panic message: .*\\n.*)?)(?: at (.*?):\\d+:\\d+)?");
    g_autoptr(Pattern) returned =
        pattern_builtin("(?m)^ *(Error|error(?:\\[E\\d+\\])?): (?!test failed).*");
    g_autoptr(Pattern) value = pattern_builtin("0x[0-9a-f]+|\\d+|\"[^\"]*\"|(?<=: ).*");
    Patterns patterns = { panic, old_panic, unmet, returned, value };
    for (unsigned i = 0; i < failures->all->len; i++)
        if (failures_at(failures, i)->output && !failures_at(failures, i)->kind)
            describe(failures_at(failures, i), &patterns);
}
