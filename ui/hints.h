/* The row of keys that work on the selected row. */
#pragma once

#include "ui/bench.h"

/* Adds as many as fit in @width cells, the most useful first. Help and the way out always do. */
void hints_format(const Bench *bench, size_t width, Row *row);
