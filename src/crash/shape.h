/*
 * What the scanner needs to know of one shape of crash. The table is in scanner.c, and the
 * functions of a row are in the file that is named above them here. Shapes keep their state in the
 * CrashDraft.
 */
#pragma once

#include "crash/place.h"

typedef enum {
    LINE_INSIDE,
    LINE_UNSURE, /* inside only if a later line is */
    LINE_OUTSIDE,
} LineFit;

/* Starts @draft from the line that opened it, and from any lines before it that belong. */
typedef void ShapeBegin(CrashDraft *draft, const Line *line, const Recent *recent);

/* Reads a further line. @recent holds the unsure lines since the last one inside. */
typedef LineFit ShapeRead(CrashDraft *draft, const Line *line, const Recent *recent);

typedef struct {
    const char *kind;
    LineTest *opens; /* sees every line of a log, so it must refuse most within a few bytes */
    ShapeBegin *begin;
    ShapeRead *read;
    unsigned patience;  /* how many unsure lines may come in a row */
    LineTest *is_frame; /* may be NULL */
} Shape;

/* exception.c: the heading that Java, Node and .NET share. */
bool exception_is_heading(const Line *line);

/* Starts @draft at the heading of the frame that opened it. Returns how far back that is, or 0. */
unsigned exception_begin(CrashDraft *draft, const Recent *recent);

/* java.c */
LineTest java_is_frame;
ShapeBegin java_begin;
ShapeRead java_read;

/* node.c */
LineTest node_is_frame;
ShapeBegin node_begin;
ShapeRead node_read;

/* dotnet.c */
LineTest dotnet_is_frame;
ShapeBegin dotnet_begin;
ShapeRead dotnet_read;

/* python.c */
LineTest python_opens, python_is_frame;
ShapeBegin python_begin;
ShapeRead python_read;

/* pytest.c */
LineTest pytest_opens;
ShapeBegin pytest_begin;
ShapeRead pytest_read;

/* go.c */
LineTest go_opens, go_is_frame;
ShapeBegin go_begin;
ShapeRead go_read;

/* rust.c */
LineTest rust_opens, rust_is_frame;
ShapeBegin rust_begin;
ShapeRead rust_read;

/* native.c: whether a frame of C or C++ is the C library's or a sanitizer's. */
bool native_is_runtime(Frame frame);

/* sanitizer.c */
LineTest asan_opens, ubsan_opens, sanitizer_is_frame;
ShapeBegin asan_begin, ubsan_begin;
ShapeRead asan_read, ubsan_read;

/* gdb.c */
LineTest assert_opens, gdb_opens, gdb_is_frame;
ShapeBegin assert_begin, gdb_begin;
ShapeRead assert_read, gdb_read;

/* kernel.c */
LineTest kernel_opens, kernel_is_frame;
ShapeBegin kernel_begin;
ShapeRead kernel_read;

/* linker.c */
LineTest linker_opens;
ShapeBegin linker_begin;
ShapeRead linker_read;

/* compiler.c */
LineTest compiler_opens, maven_opens, rustc_opens;
ShapeBegin compiler_begin, rustc_begin;
ShapeRead compiler_read, rustc_read;
