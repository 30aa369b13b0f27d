/* The 256 colours of xterm. As in a Style, 0 is the terminal's own, and else 1 + the number. */
#pragma once

#include "base/slice.h"

#define COLOUR_BLACK_OF_8 1
#define COLOUR_WHITE_OF_8 8

/* Reads "red", "bright-red", "203" or "#ff5f5f"; the last becomes the nearest that there is. */
bool colour_parse(Slice word, int *colour);

/* The one of the first eight that stands in for @colour. */
int colour_among_eight(int colour);
