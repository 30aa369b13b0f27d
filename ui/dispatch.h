/* Does actions for whoever asks: a key, the help pane or a typed command. */
#pragma once

#include "ui/bench.h"

/* In needs.c: as bench_allows(), but says what is missing. @name is what the user typed. */
bool needs_check(const Bench *bench, Action action, const char *name, GError **error);

/* The action must be allowed. One that has a prompt takes @text as if typed there, unless NULL. */
bool dispatch_perform(Bench *bench, Action action, const char *text, GError **error);
