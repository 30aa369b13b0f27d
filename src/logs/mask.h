/* Hides the parts of a log line that vary from run to run, so that like lines become equal. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

/* What stands for a variable part, in masked text and in templates. */
#define WILDCARD "<*>"

/*
 * Sets @out to @text with single spaces between its tokens, and a wildcard for each word that
 * holds a digit. Such words with only punctuation between them, as in an address or a time,
 * share one wildcard. So do the folders of an absolute path, which differ between workspaces.
 *
 * Returns a hash that is equal for lines that say the same: it covers @out, and the class of each
 * status that was hidden, such as an exit code.
 */
uint64_t mask_line(Slice text, GString *out);
