/* Tells the numbers that say how something went from those that only vary from run to run. */
#pragma once

#include "base/slice.h"

/* HTTP's classes are 1 to 5, between these. */
#define STATUS_OTHER 0 /* any other number, so also a failing exit code or a count of failures */
#define STATUS_ZERO 6  /* an exit code of 0, or a count of no failures */

/* The class of @word, which lies in @line. */
unsigned status_class(Slice line, Slice word);
