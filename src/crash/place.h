/* Parses the ways in which a file and a line are written. The results borrow from the text. */
#pragma once

#include "crash/draft.h"

/* Reads all of @text as path:line or path:line:column. Leaves the function alone. */
bool place_parse(Slice text, Frame *frame);

/* Reads Python's 'File "p.py", line 3, in f'. */
bool place_parse_python(Slice text, Frame *frame);
