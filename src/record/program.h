/* A test as a runner sees it: one process with all that it starts, a name and a verdict. */
#pragma once

#include "base/input.h"
#include "record/journal.h"

typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_SKIP, /* also an expected failure, which says nothing either way */
} Verdict;

/* Who gave the verdict. A pass overrules the failures of those below it. */
typedef enum {
    BY_STATUS,
    BY_SCRIPT, /* which may expect a program to fail */
    BY_RUNNER,
} Authority;

typedef struct {
    const Process *process;
    char *name;
    Verdict verdict;
    Authority authority;
    GRefString *results; /* the lines of its output that tell results; NULL if unknown */
} Program;

/* Takes @name. The verdict starts as that of the exit status. */
Program *program_new(const Process *process, char *name, Authority authority);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Its command line without the interpreter, with paths from @root. */
char *program_name_of(const Process *process, const char *root);

/* The lines of @output in which a framework or TAP may state a result, without their colours. */
GRefString *results_of_text(Slice output);
GRefString *results_of_input(Input *output);

/* NULL if @path, which is relative to @folder, is no file that can be read. */
GRefString *results_of_file(const char *folder, const char *path);
