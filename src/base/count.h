/* Counts as people read them. */
#pragma once

#include <stddef.h>

typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} CountText;

/* "12,116", in every locale. */
CountText count_text(size_t count);

/* @part of @whole lines: "2 of the 24 lines", "all 24 lines", "both lines" or "the only line". */
char *count_of_lines(size_t part, size_t whole);
