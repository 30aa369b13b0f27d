#include "ui/terminal/row.h"

Row *row_new(Charset charset)
{
    Row *row = g_new(Row, 1);
    *row =
        (Row){ g_string_new(NULL), g_array_new(false, false, sizeof(RowRun)), .charset = charset };
    return row;
}

void row_free(Row *row)
{
    g_string_free(row->text, true);
    g_array_unref(row->runs);
    g_free(row);
}

static void end_run(Row *row, Role role)
{
    RowRun run = { row->text->len, role };
    g_array_append_val(row->runs, run);
}

void row_add(Row *row, Role role, Slice text)
{
    text_append_safe(row->text, text, row->charset);
    end_run(row, role);
}

void row_printf(Row *row, Role role, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    row_add(row, role, slice_of(text));
}

void row_add_field(Row *row, Role role, const char *text, size_t cells)
{
    g_autofree char *safe = text_safe(text, row->charset);
    Slice shown = slice_of(safe);
    bool is_cut = cells && text_width(shown) > cells;
    shown = text_fit(shown, cells - is_cut);
    slice_append(row->text, shown);
    g_string_append_printf(row->text, "%-*s", (int)(cells - text_width(shown)), is_cut ? ">" : "");
    end_run(row, role);
}

void row_add_bar(Row *row, double share)
{
    /* Of the block characters, the Linux console's own font has only the whole and the half. */
    static const char *const cells[][3] = {
        [CHARSET_UTF8] = { " ", "\u258c", "\u2588" },
        [CHARSET_ASCII] = { " ", ":", "#" },
    };
    int halves = share > 0 ? MAX((int)(MIN(share, 1) * 2 * ROW_BAR_CELLS + 0.5), 1) : 0;
    for (int cell = 0; cell < ROW_BAR_CELLS; cell++)
        g_string_append(row->text, cells[row->charset][CLAMP(halves - 2 * cell, 0, 2)]);
    end_run(row, ROLE_BAR);
}

void row_add_part(Row *row, const Row *from, size_t start, size_t end)
{
    for (unsigned i = 0; i < from->runs->len && start < end; i++) {
        const RowRun *run = &g_array_index(from->runs, RowRun, i);
        size_t stop = MIN(run->end, end);
        if (stop > start) {
            slice_append(row->text, (Slice){ from->text->str + start, stop - start });
            end_run(row, run->role);
            start = stop;
        }
    }
}

void row_mark(Row *row, size_t start, size_t end, Role role)
{
    g_autoptr(GArray) old = g_steal_pointer(&row->runs);
    row->runs = g_array_new(false, false, sizeof(RowRun));
    size_t from = 0;
    for (unsigned i = 0; i < old->len; i++) {
        RowRun run = g_array_index(old, RowRun, i);
        const RowRun pieces[] = { { MIN(start, run.end), run.role },
                                  { MIN(end, run.end), role },
                                  run };
        for (size_t piece = 0; piece < G_N_ELEMENTS(pieces); piece++) {
            if (pieces[piece].end > from) {
                g_array_append_vals(row->runs, &pieces[piece], 1);
                from = pieces[piece].end;
            }
        }
    }
}

void row_cut(Row *row, size_t end)
{
    row_mark(row, end, row->text->len, ROLE_MUTED);
    while (row->runs->len && g_array_index(row->runs, RowRun, row->runs->len - 1).end > end)
        g_array_set_size(row->runs, row->runs->len - 1);
    g_string_truncate(row->text, end);
    row_add(row, ROLE_MUTED, slice_of(">"));
}

void row_begin_body(Row *row)
{
    row->body = row->text->len;
}

void row_break(Row *row)
{
    row_add(row, ROLE_TEXT, slice_of(" "));
    row->second = row->text->len;
}

size_t row_width(const Row *row)
{
    return text_width(slice_of_string(row->text));
}
