/* Names the keys that curses reads from the terminal. For the main thread, after newterm(). */
#pragma once

#include "base/text.h"

/* A key by the name that the action table uses: "j", "^F", "Enter", "Alt-x". */
typedef struct {
    char name[32];  /* empty for a sequence that means nothing to us */
    bool is_text;   /* it types a character: its name, or a space if that is "Space" */
    bool is_pasted; /* it is text, and no command */
} Key;

typedef struct Keyboard Keyboard;

Keyboard *keyboard_new(void);
void keyboard_free(Keyboard *keyboard);

/* Curses reads ahead, so poll the terminal only if no key is waiting. */
bool keyboard_has_key(Keyboard *keyboard);

/* Takes a key that is waiting, if there is one. It waits only for the rest of a sequence. */
bool keyboard_read(Keyboard *keyboard, Key *key);

/* Whether the terminal can no longer be read. */
bool keyboard_is_gone(const Keyboard *keyboard);
