/*
 * Reads a table row by row, with libcsv, as trackers export it and spreadsheets save it: with
 * commas, semicolons, tabs or bars, under a title, and with cells of many lines. A Table belongs to
 * one thread.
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
bool table_next(Table *table, TableRow *next);
bool table_finish(Table *table, GError **error);

/* The first cell under @heading, or NULL. */
const char *table_cell(const json_t *cells, const char *heading);

/*
 * The cells of one line, as UTF-8 without their quotes and the white space around them. Empty cells
 * at the end are dropped, so a blank row has none.
 */
GPtrArray *table_split(Slice line, char separator);

/* The separator that cuts @line into several cells, of which one @is_known; or 0. */
typedef bool (*HeadingTest)(const char *cell, const void *data);
char table_find_separator(Slice line, HeadingTest is_known, const void *data);

/* A HeadingTest for the one @heading, spelt as in "issue_key". */
bool table_is_heading(const char *cell, const void *heading);
