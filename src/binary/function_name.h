/* Turns a symbol into the name that a programmer knows the function by. */
#pragma once

#include <stdbool.h>

typedef struct {
    char *bare;       /* "ns::Queue::push": no result, template arguments or parameters */
    char *parameters; /* "(int) const", or Rust's "(as Display)"; "" in C and Go */
} FunctionName;

typedef enum {
    MANGLING_NONE,
    MANGLING_CXX,
    MANGLING_RUST,
} Mangling;

Mangling function_name_mangling(const char *symbol);

/* For C, C++ and Rust. */
FunctionName function_name_of(const char *symbol);

/* The same, helped by the name that debugging information gives, which may be NULL. */
FunctionName function_name_described(const char *symbol, const char *described);

/* "Stack.Push" for "example.org/m/pkg.(*Stack[...]).Push": its file tells the package. */
FunctionName function_name_of_go(const char *symbol);

/* Whether the shell's @pattern matches the bare name, with its scopes or without. */
bool function_name_matches(const FunctionName *name, const char *pattern);

void function_name_clear(FunctionName *name);
