#include "base/table.h"
#include "dumps/records.h"

#define TITLE_COLUMN "summary"

bool dump_is_csv(Input *input)
{
    g_autoptr(Table) table = table_open(input, TITLE_COLUMN, NULL);
    return table != NULL;
}

bool dump_cut_csv(Input *input, DumpRecordFunc take, void *data, GError **error)
{
    g_autoptr(Table) table = table_open(input, TITLE_COLUMN, error);
    if (!table)
        return false;

    TableRow row = { 0 };
    while (table_next(table, &row))
        if (!take(&(DumpRecord){ row.line, row.cells, row.problem }, data, error))
            return false;

    g_autoptr(GError) cause = NULL;
    if (table_finish(table, &cause))
        return true;
    return error_is(cause, ERROR_DAMAGED)
               ? take(&(DumpRecord){ row.line + 1, NULL, cause->message }, data, error)
               : error_pass(error, &cause);
}
