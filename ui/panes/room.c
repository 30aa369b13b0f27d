#include "ui/panes/room.h"

#include "ui/layout.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define NAME_CHARACTERS 28

bool room_has_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 &&
           layout_shape((Size){ .width = size.ws_col, .height = size.ws_row }, false) ==
               SHAPE_COLUMNS;
}

char *room_short_name(const char *name)
{
    const char *end = name + strlen(name), *start = end;
    for (int count = 0; start > name && count < NAME_CHARACTERS;)
        count += (*--start & 0xc0) != 0x80;
    if (start - name <= (ptrdiff_t)strlen("..."))
        return g_strdup(name);
    const char *folder = memchr(start, '/', (size_t)(end - start));
    return g_strconcat("...", folder ? folder : start, NULL);
}

void room_cut_row(const Pane *pane, Row *row, size_t lines)
{
    size_t gutter = text_width((Slice){ row->text->str, row->body });
    if (pane->width <= gutter)
        return;
    Slice body = slice_skip(slice_of_string(row->text), row->body);
    size_t cells = (pane->width - gutter) * lines;

    /* The marker stands in the margin, where the rule's end is. */
    size_t kept = text_fit(body, cells + 1).len;
    if (text_fit(body, cells + 2).len < body.len)
        row_cut(row, row->body + kept);
}
