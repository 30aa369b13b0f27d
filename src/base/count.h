/* Counts as people read them. */
#pragma once

#include <stddef.h>

typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} CountText;

/* "12,116", in every locale. */
CountText count_text(size_t count);
