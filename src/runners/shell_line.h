/*
 * The last simple command of the script in "sh -c SCRIPT", as words that can be changed and put
 * back. All else in the script keeps its spelling. One thread at a time may use a ShellLine.
 */
#pragma once

#include <glib.h>

typedef struct ShellLine ShellLine;

/* The place in @words of the script that they give to a shell, or -1. */
int shell_line_find(char *const *words);

/* NULL if @script has no command, or syntax that is not followed here. It starts in @folder. */
ShellLine *shell_line_parse(const char *script, const char *folder);
void shell_line_free(ShellLine *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShellLine, shell_line_free)

/* Unquoted but not expanded, and without the assignments before them or any redirection. */
char **shell_line_words(const ShellLine *line);

/* Where the command runs, after any "cd". NULL if the script's was. */
const char *shell_line_folder(const ShellLine *line);

/* The script with @words as that command. NULL if they lack a word that the shell would expand. */
char *shell_line_replace(const ShellLine *line, char *const *words);
