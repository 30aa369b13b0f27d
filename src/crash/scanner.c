/*
 * At most one draft is open. Its shape sees each line first; a line that it does not claim may open
 * the next draft. Claiming a line forgets the recent ones, so no draft can reach back into another,
 * and no line is looked back at by more than one.
 */
#include "crash/shape.h"

/* The table of shapes. The first row that a line opens wins. */

static const Shape shapes[] = {
    { "java", java_is_frame, java_begin, java_read, 40, java_is_frame },
    { "node", node_is_frame, node_begin, node_read, 2, node_is_frame },
    { "dotnet", dotnet_is_frame, dotnet_begin, dotnet_read, 1, dotnet_is_frame },
    { "pytest", pytest_opens, pytest_begin, pytest_read, 1, NULL },
    { "python", python_opens, python_begin, python_read, 40, python_is_frame },
    { "go", go_opens, go_begin, go_read, 3, go_is_frame },
    { "rust", rust_opens, rust_begin, rust_read, 20, rust_is_frame },
    { "asan", asan_opens, asan_begin, asan_read, 20, sanitizer_is_frame },
    { "ubsan", ubsan_opens, ubsan_begin, ubsan_read, 2, NULL },
    { "assert", assert_opens, assert_begin, assert_read, 6, NULL },
    { "gdb", gdb_opens, gdb_begin, gdb_read, 6, gdb_is_frame },
    { "kernel", kernel_opens, kernel_begin, kernel_read, 20, kernel_is_frame },
    { "linker", linker_opens, linker_begin, linker_read, 1, NULL },
    { "compiler", compiler_opens, compiler_begin, compiler_read, 3, NULL },
    { "compiler", maven_opens, compiler_begin, compiler_read, 1, NULL },
    { "compiler", rustc_opens, rustc_begin, rustc_read, 0, NULL },
};

static const Shape *shape_opened_by(const Line *line)
{
    for (size_t i = 0; line->body.len && i < G_N_ELEMENTS(shapes); i++) {
        if (shapes[i].opens(line))
            return &shapes[i];
    }
    return NULL;
}

bool crash_line_is_frame(Slice line)
{
    Line split = line_split(0, line);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (shapes[i].is_frame && shapes[i].is_frame(&split))
            return true;
    }
    return false;
}

bool crash_line_is_pass(Slice line)
{
    static const char *const openings[] = { "[pass]", "[PASS]",     "[ok]", "[OK]", "[       OK ]",
                                            "PASS: ", "--- PASS: ", "✓ ",   "✔ " };
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (slice_starts(line, openings[i]))
            return true;
    return slice_starts(line, "ok ") && line.len > strlen("ok ") &&
           g_ascii_isdigit(line.data[strlen("ok ")]);
}

/* The scanner. */

struct CrashScanner {
    GPtrArray *crashes;
    const Shape *shape; /* of the open draft */
    CrashDraft *draft;  /* or NULL */
    Recent recent;
};

CrashScanner *crash_scanner_new(void)
{
    CrashScanner *scanner = g_new0(CrashScanner, 1);
    scanner->crashes = g_ptr_array_new_with_free_func((GDestroyNotify)crash_free);
    return scanner;
}

void crash_scanner_free(CrashScanner *scanner)
{
    if (!scanner)
        return;
    g_clear_pointer(&scanner->draft, draft_free);
    g_ptr_array_unref(scanner->crashes);
    g_free(scanner);
}

static void close_draft(CrashScanner *scanner)
{
    if (scanner->draft && scanner->draft->cause)
        g_ptr_array_add(scanner->crashes, draft_to_crash(scanner->draft, scanner->shape->kind));
    g_clear_pointer(&scanner->draft, draft_free);
}

static bool continue_draft(CrashScanner *scanner, const Line *line)
{
    if (!scanner->draft)
        return false;
    g_assert(scanner->shape);
    LineFit fit = scanner->shape->read(scanner->draft, line, &scanner->recent);
    if (fit == LINE_INSIDE)
        scanner->draft->last_line = line->number;
    else if (fit == LINE_OUTSIDE || scanner->recent.count >= scanner->shape->patience)
        close_draft(scanner);
    return fit == LINE_INSIDE;
}

static bool open_draft(CrashScanner *scanner, const Line *line)
{
    const Shape *shape = shape_opened_by(line);
    if (!shape)
        return false;
    close_draft(scanner);
    if (scanner->crashes->len < CRASH_MAX_COUNT) {
        scanner->shape = shape;
        scanner->draft = draft_new(line->number);
        shape->begin(scanner->draft, line, &scanner->recent);
    }
    return true;
}

void crash_scanner_feed(CrashScanner *scanner, uint32_t number, Slice line)
{
    Line split = line_split(number, line);
    if (continue_draft(scanner, &split) || open_draft(scanner, &split))
        scanner->recent.count = 0;
    else
        recent_add(&scanner->recent, number, line);
}

void crash_scanner_add(CrashScanner *scanner, uint32_t number, Crash *crash)
{
    close_draft(scanner);
    scanner->recent.count = 0;
    crash->first_line = crash->last_line = crash->cause_line = number;
    if (scanner->crashes->len < CRASH_MAX_COUNT)
        g_ptr_array_add(scanner->crashes, crash);
    else
        crash_free(crash);
}

GPtrArray *crash_scanner_finish(CrashScanner *scanner)
{
    close_draft(scanner);
    GPtrArray *crashes = scanner->crashes;
    scanner->crashes = g_ptr_array_new_with_free_func((GDestroyNotify)crash_free);
    scanner->recent.count = 0;
    return crashes;
}
