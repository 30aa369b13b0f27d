/* Splits a dump into records, which are JSON objects whatever the file's syntax. */
#pragma once

#include "base/input.h"
#include "base/json.h"

typedef struct {
    size_t line;         /* where it starts, from 1 */
    const json_t *json;  /* NULL if it is broken */
    const char *problem; /* and then, why */
} DumpRecord;

/* Borrows @record. Returning false stops the reading, which then returns false too. */
typedef bool (*DumpRecordFunc)(const DumpRecord *record, void *data, GError **error);

/*
 * The rows of a table that has a "Summary" column, each as the cells of a TableRow. Or else JSON
 * objects: one after another, in arrays, or in pages that list them under "items" or "issues".
 */
bool dump_each_record(Input *input, DumpRecordFunc take, void *data, GError **error);
