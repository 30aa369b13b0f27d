/* Takes apart a function's name as a C++, Python or Java runtime gives it. */
#pragma once

#include "base/slice.h"

typedef struct {
    GPtrArray *parts; /* of strings, outermost first, without template arguments or spaces */
    char *parameters; /* with their parentheses; NULL if the name lists none */
} QualifiedName;

/* A constructor gets its class's name, and a lambda that of the function around it. */
QualifiedName qualified_name_parse(const char *text);
void qualified_name_clear(QualifiedName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QualifiedName, qualified_name_clear)
