/*
 * .NET. The headings of a chain come first, joined by "--->", and the last is the root. Its frames
 * come first too, up to the first "End of inner exception".
 */
#include "crash/shape.h"

/* at Shop.Cart.Add(Item item) in /src/Cart.cs:line 7 */
static bool parse_frame(const Line *line, Frame *frame)
{
    Slice rest = line->body, path;
    *frame = (Frame){ 0 };
    if (!take(&rest, "at ") || !take_through(&rest, "(", &frame->function) ||
        contains(frame->function, " ") || !contains(frame->function, ".") ||
        !take_through(&rest, ")", NULL))
        return false;
    if (take_through(&rest, " in ", NULL) && take_through_last(&rest, ":line ", &path) &&
        take_number(&rest, &frame->line) && frame->line)
        frame->path = path;
    return true;
}

bool dotnet_is_frame(const Line *line)
{
    Frame frame;
    return slice_starts(line->body, "at ") && parse_frame(line, &frame);
}

static void add_frame(CrashDraft *draft, Frame frame)
{
    /* Cart.<Save>d__3.MoveNext is the state machine of Cart.Save; lambdas are named alike. */
    Slice method = frame.function, class;
    if (take_through(&method, ".<", &class)) {
        method = after_last(method, "<");
        draft_set_function(draft, class);
        slice_append(g_string_append_c(draft->function, '.'), slice_cut(&method, '>'));
        frame.function = slice_of_string(draft->function);
    }
    draft_add_caller(draft, frame, starts_with_any(frame.function, WORDS("System.", "Microsoft.")));
}

void dotnet_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    for (unsigned back = exception_begin(draft, recent); back > 0; back--) {
        Line heading = recent_line(recent, back);
        if (take_through_last(&heading.body, "---> ", NULL))
            draft_set_cause(draft, heading.number, heading.body);
    }
    dotnet_read(draft, line, recent);
}

LineFit dotnet_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    if (parse_frame(line, &frame))
        add_frame(draft, frame);
    else if (starts_with_any(line->body, WORDS("--- End of inner ", "---> ")))
        draft->is_settled = true;
    else if (!slice_starts(line->body, "--- End of stack trace"))
        return line->body.len ? LINE_OUTSIDE : LINE_UNSURE;
    return LINE_INSIDE;
}
