/* Cuts a line of a table into cells, as spreadsheets save them. */
#pragma once

#include "base/slice.h"

/*
 * The cells of @line, as strings without their quotes and the white space around them. Empty cells
 * at the end are dropped, so a blank row has none.
 */
GPtrArray *cells_split(Slice line, char separator);
