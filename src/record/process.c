#include "record/process.h"

#include <string.h>
#include <sys/wait.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *process_program(const Process *process)
{
    return process->words ? path_name(process->words[0]) : "";
}

static bool is_interpreter(const char *program)
{
    static const char *const names[] = { "sh",     "bash", "dash", "ksh", "zsh",
                                         "python", "perl", "ruby", "lua", "tclsh",
                                         "expect", "node", NULL };
    g_autofree char *unversioned = g_strndup(program, strcspn(program, "0123456789"));
    return g_strv_contains(names, unversioned);
}

bool process_is_make(const Process *process)
{
    static const char *const names[] = { "make", "gmake", "bmake", "ninja", "samu", NULL };
    return g_strv_contains(names, process_program(process));
}

bool process_is_c_compiler(const Process *process)
{
    const char *program = process_program(process);
    return g_str_has_prefix(program, "cc1") || g_str_equal(program, "clang") ||
           g_str_has_prefix(program, "clang++") || g_pattern_match_simple("clang-??", program);
}

const char *process_script(const Process *process)
{
    if (!is_interpreter(process_program(process)))
        return NULL;

    static const char *const with_values[] = { "-o", "-O", "-eo", "-euo", "-W", "-X", "-I", NULL };
    char **word = process->words + 1;
    for (; *word && **word == '-'; word++) {
        if ((*word)[1] != '-' && g_str_has_suffix(*word, "c"))
            return NULL;
        word += word[1] && g_strv_contains(with_values, *word);
    }
    return *word;
}

bool process_runs(const Process *process, const char *name)
{
    const char *script = process_script(process);
    return g_str_equal(script ? path_name(script) : process_program(process), name);
}

const char *process_option(const Process *process, const char *flag)
{
    size_t length = strlen(flag);
    for (char **word = process->words; word && *word && !g_str_equal(*word, "--"); word++) {
        if (g_str_equal(*word, flag))
            return word[1];
        if (g_str_has_prefix(*word, flag) && (*word)[length] == '=')
            return *word + length + 1;
    }
    return NULL;
}

bool process_has_died(const Process *process)
{
    if (process->is_replaced || process->status == 0)
        return false;
    return !process->has_exited || WIFSIGNALED(process->status);
}

static void add_commands(const Process *process, GPtrArray *commands)
{
    for (unsigned i = 0; i < process->children->len; i++) {
        Process *child = process_child(process, i);
        if (child->words)
            g_ptr_array_add(commands, child);
        else
            add_commands(child, commands);
    }
}

GPtrArray *process_commands(const Process *process)
{
    GPtrArray *commands = g_ptr_array_new();
    add_commands(process, commands);
    return commands;
}
