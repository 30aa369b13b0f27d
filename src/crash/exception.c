/* Java, Node and .NET print "SomeError: message", perhaps more lines of message, and frames. */
#include "crash/shape.h"

#define SHORT_MESSAGE_LINES 3

/* Such as com.shop.OutOfStock, which says nothing of errors. */
static bool is_class_name(Slice word)
{
    Slice last = after_last(word, ".");
    return last.len > 1 && last.len < word.len && g_ascii_isupper(last.data[0]) &&
           g_ascii_isalnum(last.data[last.len - 1]) && !contains(word, "/");
}

bool exception_is_heading(const Line *line)
{
    if (starts_with_any(line->body, WORDS("Exception in thread ", "Unhandled exception",
                                          "Unhandled Exception", "Caused by: ")))
        return true;

    /* Node adds a code, as in "TypeError [ERR_INVALID_ARG_TYPE]", and .NET one in brackets. */
    Slice label = line->label;
    take_last(&label, ":");
    Slice name = slice_cut(&label, ' ');
    if (label.len && !starts_with_any(label, WORDS("[", "(")))
        return false;
    return ends_with_any(name, WORDS("Exception", "Error", "Throwable", "Failure")) ||
           (line->message.len && is_class_name(name));
}

static bool has_text(const Line *line)
{
    return line->body.len > 0;
}

/* A heading behind a logger's own words. */
static bool names_an_exception(const Line *line)
{
    return contains_any(line->body, WORDS("Exception: ", "Error: ")) ||
           ends_with_any(line->body, WORDS("Exception", "Error"));
}

/* How far back the heading is. A distant one yields to an exception named above the frame. */
static unsigned find_heading(const Recent *recent)
{
    unsigned nearest = recent_find(recent, has_text);
    Line line = recent_line(recent, nearest);
    if (is_class_name(line.body) && !contains(line.body, " "))
        return nearest;
    unsigned back = recent_find(recent, exception_is_heading);
    if (!back || (back > nearest + SHORT_MESSAGE_LINES && names_an_exception(&line)))
        return nearest;
    return back;
}

unsigned exception_begin(CrashDraft *draft, const Recent *recent)
{
    unsigned back = find_heading(recent);
    if (back) {
        Line heading = recent_line(recent, back);
        Slice cause = heading.body;
        take(&cause, "Caused by: ");
        draft_start_at(draft, &heading);
        draft_set_cause(draft, heading.number, cause);
        draft->indent = heading.indent;
    }
    return back;
}
