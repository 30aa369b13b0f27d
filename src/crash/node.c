/*
 * Node. An uncaught error opens with an excerpt of the source. Its properties follow the last frame
 * in braces, and the root is the most deeply nested "[cause]" among them.
 */
#include "crash/shape.h"

enum {
    IN_FRAMES,
    IN_PROPERTIES,
    AFTER_PROPERTIES,
};

/* at f (/a.js:1:2), at /a.js:1:2 or at Array.map (<anonymous>) */
static bool parse_frame(const Line *line, Frame *frame)
{
    Slice rest = line->body;
    *frame = (Frame){ 0 };
    if (!take(&rest, "at "))
        return false;
    take_last(&rest, ",");
    take_last(&rest, " {");
    take(&rest, "async ");
    if (take_last(&rest, ")")) {
        if (!take_through(&rest, " (", &frame->function))
            return false;
        if (is_any(rest, WORDS("<anonymous>", "native")) || slice_starts(rest, "index "))
            return true;
    } else if (!line->indent) {
        return false;
    }
    take(&rest, "file://");

    /* "at 2024-05-01 12:30:00" and the frames of Rust end in two numbers too. */
    uint32_t column;
    return take_last_number(&rest, &column) && place_parse(rest, frame) &&
           !g_ascii_isdigit(frame->path.data[frame->path.len - 1]) &&
           !ends_with(frame->path, ".rs");
}

bool node_is_frame(const Line *line)
{
    Frame frame;
    return slice_starts(line->body, "at ") && parse_frame(line, &frame);
}

static bool is_runtime(Frame frame)
{
    return starts_with_any(frame.path, WORDS("node:", "internal/", "eval at ", "<anonymous>"));
}

/* The place, the source and a caret, and then blank lines down to the heading. */
static void read_excerpt(Block *block, const Recent *recent, unsigned heading)
{
    unsigned back = heading + 1;
    while (back < heading + 3 && !recent_line(recent, back).body.len)
        back++;
    Line first = recent_line(recent, back + 2);
    Frame site = { 0 };
    take(&first.body, "file://");
    if (!is_made_of(recent_line(recent, back).body, "^") || !place_parse(first.body, &site))
        return;
    block_start_at(block, &first);
    if (!is_runtime(site))
        block_set_site(block, site);
}

void node_begin(Block *block, const Line *line, const Recent *recent)
{
    unsigned heading = exception_begin(block, recent);
    if (heading)
        read_excerpt(block, recent, heading);
    node_read(block, line, recent);
}

static LineFit read_property(Block *block, const Line *line)
{
    if (line->indent <= block->indent) {
        block->stage = AFTER_PROPERTIES;
        return slice_starts(line->body, "}") ? LINE_INSIDE : LINE_OUTSIDE;
    }
    if (is_any(line->label, WORDS("[cause]", "cause"))) {
        Slice cause = line->message;
        take_last(&cause, " {");
        block->is_settled = false;
        block_restart_stack(block);
        block_set_cause(block, line->number, cause);
    } else if (block->frames->len) {
        block->is_settled = true; /* any more frames are those of another error */
    }
    return LINE_INSIDE;
}

LineFit node_read(Block *block, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    if (!line->body.len)
        return LINE_UNSURE;
    if (block->stage != AFTER_PROPERTIES && parse_frame(line, &frame)) {
        block_add_caller(block, frame, is_runtime(frame));
        if (ends_with(line->body, " {"))
            block->stage = IN_PROPERTIES;
        return LINE_INSIDE;
    }
    if (slice_starts(line->body, "Emitted 'error' event")) {
        block->is_settled = true;
        return LINE_INSIDE;
    }
    if (slice_starts(line->body, "Node.js v") || ends_with(line->body, "cause stack trace ..."))
        return LINE_INSIDE;
    return block->stage == IN_PROPERTIES ? read_property(block, line) : LINE_OUTSIDE;
}
