#include "record/program.h"

#include "binary/project_path.h"

#include <sys/wait.h>

/* The GNU convention, which automake and meson follow. */
#define EXIT_SKIPPED 77

static TestOutcome outcome_of_status(const Process *process)
{
    if (process->status == STATUS_UNKNOWN)
        return TEST_UNKNOWN;
    if (WIFEXITED(process->status) && WEXITSTATUS(process->status) == EXIT_SKIPPED)
        return TEST_SKIPPED;
    return process->status ? TEST_FAILED : TEST_PASSED;
}

Program *program_new(const Process *process, char *name, Authority authority)
{
    Program *program = g_new0(Program, 1);
    program->process = process;
    program->name = name;
    program->outcome = outcome_of_status(process);
    program->authority = authority;
    return program;
}

void program_free(Program *program)
{
    g_free(program->name);
    g_clear_pointer(&program->results, g_ref_string_release);
    g_free(program);
}

char *program_name_of(const Process *process, const char *root)
{
    while (!process->words && process->parent)
        process = process->parent;
    if (!process->words)
        return g_strdup("the command");

    char **first = process->words;
    while (process_script(process) && *first != process_script(process))
        first++;

    GString *name = g_string_new(NULL);
    for (char **word = first; *word; word++) {
        bool is_path = g_path_is_absolute(*word) || (word == first && strchr(*word, '/'));
        g_autofree char *path = is_path ? project_path(root, process->folder, *word) : NULL;
        g_string_append_printf(name, "%s%s", word == first ? "" : " ", path ? path : *word);
    }
    return g_string_free(name, false);
}
