/* The keys that come from the terminal, even if standard input is a pipe. For the main thread. */
#pragma once

#include "base/error.h"
#include "ui/terminal/keystroke.h"

typedef struct Keyboard Keyboard;

Keyboard *keyboard_open(GError **error);
void keyboard_close(Keyboard *keyboard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keyboard, keyboard_close)

/* The terminal, open for reading and writing. Poll it only if no key is waiting. */
int keyboard_descriptor(const Keyboard *keyboard);

bool keyboard_has_key(const Keyboard *keyboard);

/* Takes a key that is waiting, if there is one. It waits only for the rest of a sequence. */
bool keyboard_read(Keyboard *keyboard, Key *key);

/* Whether the terminal has hung up. */
bool keyboard_is_gone(const Keyboard *keyboard);
