/* What kind of terminal TERM names, and what to make of a name that this machine does not know. */
#pragma once

#include <stdbool.h>

/* Whether it can put its cursor anywhere, or else is unknown, and so taken to be able to. */
bool screen_type_is_fit(void);

/* The name to look up in terminfo: TERM, or the longest start of it that is known, or vt100. */
char *screen_type_choose(void);

/*
 * Whether it is an emulator that takes xterm's extensions, or at least passes over them. Others,
 * such as a vt100 or the Linux console, may print them.
 */
bool screen_type_is_emulator(void);
