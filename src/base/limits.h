/* Every limit on what culprit reads and keeps. doc/limits.md says what happens past each. */
#pragma once

#include <stddef.h>

#define MEGABYTES(count) ((size_t)(count) << 20)

/* A file that is read whole: a list of fixes, a theme, a source file. */
#define LIMIT_WHOLE_FILE_BYTES MEGABYTES(256)

/* One line of a stacks file. */
#define LIMIT_STACK_BYTES MEGABYTES(16)

/* One line of a log. */
#define LIMIT_LOG_LINE_BYTES ((size_t)65536)

/* The templates of all the logs in one ranking. */
#define LIMIT_TEMPLATES 200000u

/* One piece of evidence that a session keeps a copy of, after compression. */
#define LIMIT_KEPT_BYTES MEGABYTES(64)
