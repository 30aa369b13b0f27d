/* Runs the user's editor in the terminal's foreground, as a shell would. For the main thread. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* The one in the settings, or $VISUAL, or $EDITOR, or else one that is installed. */
char *editor_choose(GError **error);

/*
 * The words that open @path, which is absolute, at @line. @editor is split as a shell would, but
 * nothing in it is expanded. With @must_wait, an editor with a window of its own is told to.
 */
GStrv editor_command(const char *editor, const char *path, uint32_t line, bool must_wait,
                     GError **error);

/* Runs @words on @terminal to their end, or until a signal ends us and so them. */
bool editor_run(GStrv words, int terminal, GError **error);
