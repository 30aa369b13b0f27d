/*
 * Turns the bytes that a terminal sends into keys. It knows what all the common terminals send, in
 * either cursor mode, and so does not depend on TERM being right.
 */
#pragma once

#include "base/text.h"

/* A key by the name that the action table uses: "j", "^F", "Enter", "Alt-x". */
typedef struct {
    char name[32];  /* empty for a sequence that means nothing to us */
    bool is_text;   /* it types a character: its name, or a space if that is "Space" */
    bool is_pasted; /* it is text, and no command */
} Key;

#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

/*
 * Reads the key that starts @bytes, which is not empty, and returns its length. If more bytes
 * could make it another key it returns 0, unless @is_final says that none will come.
 */
size_t keystroke_read(Slice bytes, bool is_final, Key *key);
