/* Puts text on the clipboard of the user's own machine, by asking the terminal (OSC 52). */
#pragma once

#include "base/slice.h"

/* What lies between us and the terminal. */
typedef enum {
    MULTIPLEXER_NONE,
    MULTIPLEXER_TMUX,
    MULTIPLEXER_SCREEN,
    MULTIPLEXER_EITHER, /* both set TERM to screen, and ssh passes on no more than that */
} Multiplexer;

/* Terminals drop a longer request, some without a word. */
#define CLIPBOARD_MOST_BYTES 4096

Multiplexer clipboard_multiplexer(void);

/* The control sequences that copy @text. */
char *clipboard_request(Slice text, Multiplexer multiplexer);
