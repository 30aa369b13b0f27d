#include "ui/panes/commit_rows.h"

#include "base/date.h"

#define WIDTH_FOR_BAR 46
#define WIDTH_FOR_DATE 70
#define WIDTH_FOR_AUTHOR 126

#define DATE_CELLS 10
#define AUTHOR_CELLS 18
#define FIGURE_CELLS 5

/* What prints as 0.00 has no bar. */
#define LEAST_SHARE 0.005

bool commit_rows_have_dates(const Pane *pane)
{
    return pane->width >= WIDTH_FOR_DATE;
}

static void add_column(const Pane *pane, Role role, const char *text, size_t cells, Row *out)
{
    row_add_field(out, role, text, cells);
    row_add(out, role, slice_of(commit_rows_have_dates(pane) ? "  " : " "));
}

void commit_rows_heading(const Pane *pane, const char *figure, Row *out)
{
    row_add(out, ROLE_HEADING, slice_of(" #  "));
    add_column(pane, ROLE_HEADING, "commit", OID_SHORT_SIZE, out);
    if (commit_rows_have_dates(pane))
        add_column(pane, ROLE_HEADING, "date", DATE_CELLS, out);
    if (pane->width >= WIDTH_FOR_AUTHOR)
        add_column(pane, ROLE_HEADING, "author", AUTHOR_CELLS, out);
    row_printf(out, ROLE_HEADING, "%*s %*ssubject", FIGURE_CELLS, figure,
               pane->width >= WIDTH_FOR_BAR ? ROW_BAR_CELLS + 1 : 0, "");
}

void commit_rows_begin(const Pane *pane, const CommitRow *row, Row *out)
{
    const CommitInfo *info = row->info;
    bool is_committed = !oid_is_uncommitted(&info->oid);
    row_printf(out, ROLE_TEXT, "%2zu%s", row->rank, row->rank < 100 ? "  " : " ");
    add_column(pane, ROLE_COMMIT, is_committed ? oid_short(&info->oid).text : "edited",
               OID_SHORT_SIZE, out);
    if (commit_rows_have_dates(pane))
        add_column(pane, ROLE_DATE, is_committed ? date_day(info->author_time).text : "",
                   DATE_CELLS, out);
    if (pane->width >= WIDTH_FOR_AUTHOR)
        add_column(pane, ROLE_MUTED, is_committed ? info->author : "", AUTHOR_CELLS, out);

    if (row->figure)
        row_printf(out, ROLE_NUMBER, "%*s ", FIGURE_CELLS, row->figure);
    else
        row_printf(out, ROLE_NUMBER, "%*.2f ", FIGURE_CELLS, row->share);
    if (pane->width >= WIDTH_FOR_BAR) {
        row_add_bar(out, row->figure || row->share >= LEAST_SHARE ? row->share : 0);
        row_add(out, ROLE_TEXT, slice_of(" "));
    }
    row_begin_body(out);
}
