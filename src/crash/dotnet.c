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

static void add_frame(Block *block, Frame frame)
{
    /* Cart.<Save>d__3.MoveNext is the state machine of Cart.Save; lambdas are named alike. */
    Slice method = frame.function, class;
    if (take_through(&method, ".<", &class)) {
        method = after_last(method, "<");
        block_set_function(block, class);
        slice_append(g_string_append_c(block->function, '.'), slice_cut(&method, '>'));
        frame.function = slice_of_string(block->function);
    }
    block_add_caller(block, frame, starts_with_any(frame.function, WORDS("System.", "Microsoft.")));
}

void dotnet_begin(Block *block, const Line *line, const Recent *recent)
{
    for (unsigned back = exception_begin(block, recent); back > 0; back--) {
        Line heading = recent_line(recent, back);
        if (take_through_last(&heading.body, "---> ", NULL))
            block_set_cause(block, heading.number, heading.body);
    }
    dotnet_read(block, line, recent);
}

LineFit dotnet_read(Block *block, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    if (parse_frame(line, &frame))
        add_frame(block, frame);
    else if (starts_with_any(line->body, WORDS("--- End of inner ", "---> ")))
        block->is_settled = true;
    else if (!slice_starts(line->body, "--- End of stack trace"))
        return line->body.len ? LINE_OUTSIDE : LINE_UNSURE;
    return LINE_INSIDE;
}
