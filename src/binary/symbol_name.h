/* What can be told of a function from its symbol alone. */
#pragma once

#include <stdbool.h>

/* @symbol without what a compiler appends to the name of a copy, such as ".isra.0". */
char *symbol_without_clone(const char *symbol);

/* Whether it names the rarely run part of a function, which is jumped to and not called. */
bool symbol_is_cold_part(const char *symbol);

/* The same, or the rest of a function whose start was inlined: no call of it begins there. */
bool symbol_is_part(const char *symbol);

/*
 * Whether it is plainly the work of a compiler, a runtime or a standard library. @source is the
 * file that it is listed under, or NULL.
 */
bool symbol_is_runtime(const char *symbol, const char *source);

/* Whether @name, from a symbol table, is that of a C or C++ source which a project may have. */
bool symbol_names_source(const char *name);
