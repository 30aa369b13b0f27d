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
static void read_excerpt(CrashDraft *draft, const Recent *recent, unsigned heading)
{
    unsigned back = heading + 1;
    while (back < heading + 3 && !recent_line(recent, back).body.len)
        back++;
    Line first = recent_line(recent, back + 2);
    Frame site = { 0 };
    take(&first.body, "file://");
    if (!is_made_of(recent_line(recent, back).body, "^") || !place_parse(first.body, &site))
        return;
    draft_start_at(draft, &first);
    if (!is_runtime(site))
        draft_set_site(draft, site);
}

void node_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    unsigned heading = exception_begin(draft, recent);
    if (heading)
        read_excerpt(draft, recent, heading);
    node_read(draft, line, recent);
}

static LineFit read_property(CrashDraft *draft, const Line *line)
{
    if (line->indent <= draft->indent) {
        draft->stage = AFTER_PROPERTIES;
        return slice_starts(line->body, "}") ? LINE_INSIDE : LINE_OUTSIDE;
    }
    if (is_any(line->label, WORDS("[cause]", "cause"))) {
        Slice cause = line->message;
        take_last(&cause, " {");
        draft->is_settled = false;
        draft_restart_stack(draft);
        draft_set_cause(draft, line->number, cause);
    } else if (draft->frames->len) {
        draft->is_settled = true; /* any more frames are those of another error */
    }
    return LINE_INSIDE;
}

LineFit node_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    if (!line->body.len)
        return LINE_UNSURE;
    if (draft->stage != AFTER_PROPERTIES && parse_frame(line, &frame)) {
        draft_add_caller(draft, frame, is_runtime(frame));
        if (ends_with(line->body, " {"))
            draft->stage = IN_PROPERTIES;
        return LINE_INSIDE;
    }
    if (slice_starts(line->body, "Emitted 'error' event")) {
        draft->is_settled = true;
        return LINE_INSIDE;
    }
    if (slice_starts(line->body, "Node.js v") || ends_with(line->body, "cause stack trace ..."))
        return LINE_INSIDE;
    return draft->stage == IN_PROPERTIES ? read_property(draft, line) : LINE_OUTSIDE;
}
