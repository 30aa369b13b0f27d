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

static void read_frame(CrashDraft *draft, Slice text)
{
    Frame frame;
    if (place_parse_python(slice_trim_start(text), &frame) && frame.line && !is_runtime(frame.path))
        draft_add_callee(draft, frame);
}

static void read_exception(CrashDraft *draft, uint32_t number, Slice text)
{
    if (!draft->is_settled)
        draft_set_cause(draft, number, text);
    draft->is_settled = true;
    draft->stage = IN_MESSAGE;
}

void python_begin(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    draft->indent = line->indent;
    if (!ends_with(line->body, TRACEBACK)) {
        draft->indent -= 2;
        read_frame(draft, line->body);
    }
}

static void read_in_group(CrashDraft *draft, uint32_t number, Slice text)
{
    if (draft->is_settled || !text.len || ends_with(text, TRACEBACK))
        return;
    if (slice_starts(text, " ")) {
        read_frame(draft, text);
    } else {
        read_exception(draft, number, text);
        draft->stage = AFTER_ROOT_GROUP;
    }
}

/* "+-+--- 1 ---" is above the first member of a group, and "+---" above or below another. */
static void read_rule(CrashDraft *draft, Slice rule)
{
    if (draft->stage == AFTER_ROOT_GROUP && slice_starts(rule, "+-+")) {
        draft->is_settled = false;
        draft_restart_stack(draft);
    }
    draft->stage = IN_MESSAGE;
}

static bool is_link(Slice text)
{
    return starts_with_any(text, WORDS("The above exception was the direct cause of",
                                       "During handling of the above exception"));
}

static bool read_group(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Slice text = line->body;
    if (line->indent < 2 || (recent->count && draft->stage != AFTER_LINK))
        return false;
    if (slice_starts(text, "+-"))
        read_rule(draft, text);
    else if (take_margin(&text))
        read_in_group(draft, line->number, text);
    else
        return false;
    return true;
}

LineFit python_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    bool is_indented = line->indent > draft->indent;
    if (!line->body.len)
        return LINE_UNSURE;
    if (draft->stage == IN_FRAMES && is_indented) {
        read_frame(draft, line->body);
    } else if (ends_with(line->body, TRACEBACK) && !slice_starts(line->body, "|")) {
        if (draft->stage != AFTER_LINK)
            return LINE_OUTSIDE;
        draft->stage = slice_starts(line->body, "+") ? IN_MESSAGE : IN_FRAMES;
    } else if (is_link(line->body)) {
        draft->stage = AFTER_LINK;
    } else if (!read_group(draft, line, recent)) {
        if (draft->stage != IN_FRAMES)
            return LINE_UNSURE;
        read_exception(draft, line->number, line->body);
    }
    return LINE_INSIDE;
}
