/*
 * Reads a table row by row, as trackers export it and spreadsheets save it: with commas,
 * semicolons, tabs or bars, under a title, and with cells of many lines. A Table belongs to one
 * thread.
 */
#pragma once

#include "base/input.h"
#include "base/json.h"

typedef struct Table Table;

/* Lent until the next row is read. */
typedef struct {
    size_t line; /* where it starts, from 1 */

    /*
     * Under each heading, spelt as in "issue_key", an array of the cells that are not empty, since
     * a heading may be repeated. NULL if the row is broken.
     */
    const json_t *cells;
    const char *problem; /* and then, why */
} TableRow;

/* The header is the first line with the column @heading, spelt likewise, and another. */
Table *table_open(Input *input, const char *heading, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Passes over empty rows. False at the end and on error: table_finish() tells which. */
bool table_next(Table *table, TableRow *row);
bool table_finish(Table *table, GError **error);

/* The first cell under @heading, or NULL. */
const char *table_cell(const json_t *cells, const char *heading);
