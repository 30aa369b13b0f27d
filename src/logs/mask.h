/* Hides the parts of a log line that vary from run to run, so that like lines become equal. */
#pragma once

#include "base/slice.h"

/* What stands for a variable part, in masked text and in templates. */
#define WILDCARD "<*>"

/*
 * Sets @out to @text with single spaces between its tokens, and a wildcard for each word that
 * holds a digit. Such words with only punctuation between them, as in an address or a time,
 * share one wildcard. So do the folders of an absolute path, which differ between workspaces.
 */
void mask_line(Slice text, GString *out);
