#include "crash/line.h"

Line line_split(uint32_t number, Slice text)
{
    Slice body = slice_trim_start(text);
    Line line = { number, text.len - body.len, body, body, slice_skip(body, body.len) };
    for (Slice rest = body; rest.len;) {
        slice_cut(&rest, ':');
        if (take(&rest, " ")) {
            line.label.len = body.len - rest.len - strlen(": ");
            line.message = rest;
            break;
        }
    }
    return line;
}

Slice line_cut(Slice text)
{
    size_t len = MIN(text.len, LINE_KEPT_BYTES);
    while (len > 0 && len < text.len && (text.data[len] & 0xc0) == 0x80)
        len--;
    return slice_head(text, len);
}

void recent_add(Recent *recent, uint32_t number, Slice text)
{
    KeptLine *kept = &recent->ring[recent->next];
    kept->number = number;
    kept->len = line_cut(text).len;
    if (kept->len)
        memcpy(kept->text, text.data, kept->len);
    recent->next = (recent->next + 1) % RECENT_LINES;
    recent->count = MIN(recent->count + 1, RECENT_LINES);
}

Line recent_line(const Recent *recent, unsigned back)
{
    if (back == 0 || back > recent->count)
        return line_split(0, slice_of(""));
    const KeptLine *kept = &recent->ring[(recent->next + RECENT_LINES - back) % RECENT_LINES];
    return line_split(kept->number, (Slice){ kept->text, kept->len });
}

unsigned recent_find(const Recent *recent, LineTest *test)
{
    for (unsigned back = 1; back <= recent->count; back++) {
        Line line = recent_line(recent, back);
        if (test(&line))
            return back;
    }
    return 0;
}
