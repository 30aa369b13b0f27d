/* A test as a runner sees it: one process with all that it starts, a name and an outcome. */
#pragma once

#include "record/process.h"
#include "record/results.h"

/* Who gave the outcome. A pass overrules the failures of those below it. */
typedef enum {
    BY_STATUS,
    BY_SCRIPT, /* which may expect a program to fail */
    BY_RUNNER,
} Authority;

typedef struct {
    const Process *process;
    char *name;
    TestOutcome outcome;
    Authority authority;
    bool may_fail;       /* the script around it expects its cases to fail, or judges them itself */
    GRefString *results; /* the lines of its output that tell results; NULL if unknown */
} Program;

/* Takes @name. The outcome starts as that of the exit status. */
Program *program_new(const Process *process, char *name, Authority authority);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Its command line without the interpreter, with paths from @root. */
char *program_name_of(const Process *process, const char *root);
