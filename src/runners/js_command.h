/*
 * Narrows the command of a runner of JavaScript, which may be in a script of package.json. A test's
 * id is its file, its suites and its title, each before a tab; a suite's lacks the last tab. Safe
 * from any thread.
 */
#pragma once

#include "runners/runner.h"

/* The script that npm, yarn or pnpm would run for @command; NULL if there is none. */
char *js_command_script(const TestCommand *command);

/* Adds @word to what a command with a script passes on to that script. */
void js_command_pass_on(TestCommand *command, const char *word);

/*
 * Gives @word to the runner whose program matches the expression @programs, in place of its
 * @options. False if it cannot be reached, or if its script has one of those options.
 */
bool js_command_replace(TestCommand *command, const char *programs, const char *const *options,
                        const char *word);

/* An expression that matches the full titles of @ids, whose parts @separator matches between. */
char *js_command_pattern(const GPtrArray *ids, const char *separator);

/* Adds the file of each of @ids, once, and as an expression if @is_pattern. */
void js_command_add_files(TestCommand *command, const GPtrArray *ids, bool is_pattern);
