/* Finds where a function is defined, by the name that a recording has for it. */
#pragma once

#include "source/source.h"

/*
 * The line that defines @name, such as "ns::Frame::next(int)", "outer.<locals>.inner" or
 * "Outer$Inner.<init>". For code with no definition of its own, such as a lambda or an implied
 * constructor, the line of the function or class around it. 0 if there is none.
 * A name that a macro made carries its line, as in "list_add(line 4)".
 */
uint32_t definition_find(const Source *source, const char *name);

/* The name of @function with what holds it in this file, and no spaces: "ns::Frame::next". */
char *definition_name(const Source *source, const Function *function);
