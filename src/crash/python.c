/*
 * Python. A chain opens with its root, and a traceback ends in its innermost frame. The exception
 * is known by its position alone, since it may have any name. A group is drawn behind a margin of
 * bars, and its root is its first member.
 */
#include "crash/shape.h"

#define TRACEBACK "Traceback (most recent call last):"

enum {
    IN_FRAMES,
    IN_MESSAGE,
    AFTER_ROOT_GROUP, /* the root so far was stated behind a margin, and members may follow */
    AFTER_LINK,       /* a sentence has promised another traceback */
};

/* Leaves the text behind a group's margin, with its own indentation. */
static bool take_margin(Slice *body)
{
    return take(body, "| ") || take(body, "+ ") || take(body, "|");
}

bool python_is_frame(const Line *line)
{
    Slice text = line->body;
    Frame frame;
    take(&text, "|   ");
    return slice_starts(text, "File \"") && place_parse_python(text, &frame);
}

/* A syntax error in the main script has a frame, but no heading. */
bool python_opens(const Line *line)
{
    return ends_with(line->body, TRACEBACK) ||
           (line->indent >= 2 && python_is_frame(line) && !contains(line->body, " in "));
}

static bool is_runtime(Slice path)
{
    return slice_starts(path, "<frozen ") ||
           (contains_any(path, WORDS("/lib/python", "/lib64/python", "\\Lib\\")) &&
            !contains(path, "-packages"));
}

static void read_frame(Block *block, Slice text)
{
    Frame frame;
    if (place_parse_python(slice_trim_start(text), &frame) && frame.line && !is_runtime(frame.path))
        block_add_callee(block, frame);
}

static void read_exception(Block *block, uint32_t number, Slice text)
{
    if (!block->is_settled)
        block_set_cause(block, number, text);
    block->is_settled = true;
    block->stage = IN_MESSAGE;
}

void python_begin(Block *block, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    block->indent = line->indent;
    if (!ends_with(line->body, TRACEBACK)) {
        block->indent -= 2;
        read_frame(block, line->body);
    }
}

static void read_in_group(Block *block, uint32_t number, Slice text)
{
    if (block->is_settled || !text.len || ends_with(text, TRACEBACK))
        return;
    if (slice_starts(text, " ")) {
        read_frame(block, text);
    } else {
        read_exception(block, number, text);
        block->stage = AFTER_ROOT_GROUP;
    }
}

/* "+-+--- 1 ---" is above the first member of a group, and "+---" above or below another. */
static void read_rule(Block *block, Slice rule)
{
    if (block->stage == AFTER_ROOT_GROUP && slice_starts(rule, "+-+")) {
        block->is_settled = false;
        block_restart_stack(block);
    }
    block->stage = IN_MESSAGE;
}

static bool is_link(Slice text)
{
    return starts_with_any(text, WORDS("The above exception was the direct cause of",
                                       "During handling of the above exception"));
}

static bool read_group(Block *block, const Line *line, const Recent *recent)
{
    Slice text = line->body;
    if (line->indent < 2 || (recent->count && block->stage != AFTER_LINK))
        return false;
    if (slice_starts(text, "+-"))
        read_rule(block, text);
    else if (take_margin(&text))
        read_in_group(block, line->number, text);
    else
        return false;
    return true;
}

LineFit python_read(Block *block, const Line *line, const Recent *recent)
{
    bool is_indented = line->indent > block->indent;
    if (!line->body.len)
        return LINE_UNSURE;
    if (block->stage == IN_FRAMES && is_indented) {
        read_frame(block, line->body);
    } else if (ends_with(line->body, TRACEBACK) && !slice_starts(line->body, "|")) {
        if (block->stage != AFTER_LINK)
            return LINE_OUTSIDE;
        block->stage = slice_starts(line->body, "+") ? IN_MESSAGE : IN_FRAMES;
    } else if (is_link(line->body)) {
        block->stage = AFTER_LINK;
    } else if (!read_group(block, line, recent)) {
        if (block->stage != IN_FRAMES)
            return LINE_UNSURE;
        read_exception(block, line->number, line->body);
    }
    return LINE_INSIDE;
}
