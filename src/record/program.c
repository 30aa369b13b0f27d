#include "record/program.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "record/project.h"

#include <sys/wait.h>

/* The GNU convention, which automake and meson follow. */
#define EXIT_SKIPPED 77

static Verdict verdict_of_status(const Process *process)
{
    if (process->status == STATUS_UNKNOWN)
        return VERDICT_UNKNOWN;
    if (WIFEXITED(process->status) && WEXITSTATUS(process->status) == EXIT_SKIPPED)
        return VERDICT_SKIP;
    return process->status ? VERDICT_FAIL : VERDICT_PASS;
}

Program *program_new(const Process *process, char *name, Authority authority)
{
    Program *program = g_new0(Program, 1);
    program->process = process;
    program->name = name;
    program->verdict = verdict_of_status(process);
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

typedef struct {
    Pattern *telling, *colour;
    GString *kept;
} Sieve;

static Sieve sieve_new(void)
{
    return (Sieve){ pattern_builtin("\\[ +[A-Z]+ +\\] |^(?:not )?ok\\b|:[FE]:|\\(Wstat: "),
                    pattern_builtin("\\e\\[[0-9;]*m|\\r"), g_string_new(NULL) };
}

static void sieve_add(Sieve *sieve, Slice line)
{
    if (pattern_find(sieve->telling, line, 0)) {
        pattern_replace(sieve->colour, line, "", sieve->kept);
        g_string_append_c(sieve->kept, '\n');
    }
}

static GRefString *sieve_finish(Sieve *sieve)
{
    g_autoptr(GString) kept = sieve->kept;
    pattern_free(sieve->telling);
    pattern_free(sieve->colour);
    for (size_t i = 0; i < kept->len; i++)
        if (!kept->str[i])
            kept->str[i] = ' ';
    return g_ref_string_new(kept->str);
}

GRefString *results_of_text(Slice output)
{
    Sieve sieve = sieve_new();
    while (output.len)
        sieve_add(&sieve, slice_cut(&output, '\n'));
    return sieve_finish(&sieve);
}

GRefString *results_of_input(Input *output)
{
    Sieve sieve = sieve_new();
    g_autoptr(Reader) reader = reader_new(output, LIMIT_LOG_LINE_BYTES, NULL);
    for (Line line; reader && reader_next(reader, &line);)
        sieve_add(&sieve, line.text);
    return sieve_finish(&sieve);
}

GRefString *results_of_file(const char *folder, const char *path)
{
    g_autofree char *whole = path ? g_canonicalize_filename(path, folder) : NULL;
    g_autoptr(Input) file =
        whole && g_file_test(whole, G_FILE_TEST_IS_REGULAR) ? input_open(whole, NULL, NULL) : NULL;
    return file ? results_of_input(file) : NULL;
}
