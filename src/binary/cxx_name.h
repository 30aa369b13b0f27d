/* Turns a symbol into the name that a programmer knows the function by. */
#pragma once

typedef struct {
    char *bare;       /* "ns::Queue::push": no result, template arguments or parameters */
    char *parameters; /* "(int) const"; "" in C */
} FunctionName;

FunctionName function_name_of(const char *symbol);
void function_name_clear(FunctionName *name);
