/* Finds the lines that only name what a file depends on. */
#pragma once

#include "source/lexed.h"

/* Sets is_import in the lines of @lexed. */
void imports_mark(Lexed *lexed);
