/*
 * A command as it is kept: one line for a shell, without its secrets. A secret that a variable
 * holds reads "$NAME", and any other is a mask. Any thread.
 */
#pragma once

#include "base/error.h"
#include "base/secret_values.h"

/* The secrets that a run of @words in @environment is given. */
SecretValues *stored_command_secrets(const GPtrArray *words, GStrv environment);

char *stored_command_from_words(const GPtrArray *words, GStrv environment);

/* The words to run, filled in from @environment. The error names what the user must supply. */
GStrv stored_command_to_words(const char *command, GStrv environment, GError **error);

/* A sentence on what to supply before typing @command, which may be NULL; NULL if nothing. */
char *stored_command_advice(const char *command);
