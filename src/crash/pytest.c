/*
 * pytest marks the lines of an exception with an E. In its long form the statement that failed is
 * above them, behind a ">", and the place below. In its short form the frames are all above.
 */
#include "crash/shape.h"

/* What may lie between the E lines and the sign above them: the rest of one statement. */
#define MOST_STATEMENT_LINES 30

enum {
    IN_EXCEPTION,
    AFTER_PLACE,
};

bool pytest_opens(const Line *line)
{
    return slice_starts(line->body, "E   ");
}

static bool is_statement(const Line *line)
{
    return slice_starts(line->body, ">   ");
}

/* "m.py:3: in parse" */
static bool parse_frame(const Line *line, Frame *frame)
{
    frame->function = line->message;
    return take(&frame->function, "in ") && place_parse(line->label, frame);
}

static bool is_sign(const Line *line)
{
    return is_statement(line) || parse_frame(line, &(Frame){ 0 });
}

/* The least indented line is the exception's own: a syntax error has its excerpt first. */
static void read_marked(CrashDraft *draft, const Line *line)
{
    Slice text = slice_skip(line->body, strlen("E"));
    size_t indent = take_run(&text, " ");
    if (text.len && (!draft->cause || indent < draft->indent)) {
        draft_set_cause(draft, line->number, text);
        draft->indent = indent;
    }
}

/* A draft with no sign of pytest gets no cause, and so is dropped. */
void pytest_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    unsigned back = recent_find(recent, is_sign);
    if (!back || back > MOST_STATEMENT_LINES)
        return;
    read_marked(draft, line);

    Line above = recent_line(recent, back);
    if (is_statement(&above)) {
        draft_start_at(draft, &above);
        return;
    }
    for (; back <= recent->count; back++) {
        Frame frame;
        above = recent_line(recent, back);
        if (parse_frame(&above, &frame)) {
            draft_start_at(draft, &above);
            draft_add_caller(draft, frame, false);
        } else if (above.indent <= line->indent) {
            break;
        }
    }
}

LineFit pytest_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    if (!draft->cause || draft->stage == AFTER_PLACE)
        return LINE_OUTSIDE;
    if (!line->body.len)
        return LINE_UNSURE;
    if (!recent->count && (slice_is(line->body, "E") || slice_starts(line->body, "E "))) {
        read_marked(draft, line);
        return LINE_INSIDE;
    }

    /* "m.py:3: ValueError" */
    Frame site = { 0 };
    if (!recent->count || contains(line->message, " ") || !place_parse(line->label, &site))
        return LINE_OUTSIDE;
    draft_set_site(draft, site);
    draft->stage = AFTER_PLACE;
    return LINE_INSIDE;
}
