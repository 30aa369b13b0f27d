/* The table of shapes. The first row that a line opens wins. */
#include "crash/shape.h"

static const Shape shapes[] = {
    { "java", java_is_frame, java_begin, java_read, 40, java_is_frame },
    { "node", node_is_frame, node_begin, node_read, 2, node_is_frame },
    { "dotnet", dotnet_is_frame, dotnet_begin, dotnet_read, 1, dotnet_is_frame },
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

const Shape *shape_opened_by(const Line *line)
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
