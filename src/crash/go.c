/*
 * Go. A frame is a line with the call and then one with the place. Every goroutine may be listed;
 * the first that has a frame outside the runtime is the one that matters.
 */
#include "crash/shape.h"

bool go_opens(const Line *line)
{
    return (slice_starts(line->body, "goroutine ") && ends_with(line->body, "]:")) ||
           slice_is(line->body, "runtime stack:");
}

/* /src/main.go:12 +0x1d */
static bool parse_place(const Line *line, Frame *frame)
{
    Slice rest = line->body, place = rest;
    if (!line->indent || line->message.len || !rest.len ||
        !g_ascii_isalnum(rest.data[rest.len - 1]))
        return false;
    if (!take_through(&rest, " +0x", &place))
        take_through(&rest, " fp=0x", &place);
    return place_parse(place, frame) && ends_with_any(frame->path, WORDS(".go", ".s"));
}

/* main.(*Cart).Add(0xc000010000, {0x4b2f40, 0x3}) */
static bool is_call(const Line *line)
{
    Slice arguments = line->body, name;
    if (!take_last(&arguments, ")") || !take_through_last(&arguments, "(", &name))
        return false;
    return !contains(name, " ") && (contains(name, ".") || slice_is(name, "panic")) &&
           (is_made_of(arguments, HEX_DIGITS "x{}, .?_") || !arguments.len) &&
           !is_made_of(arguments, DIGITS);
}

bool go_is_frame(const Line *line)
{
    Frame frame;
    return is_call(line) || parse_place(line, &frame);
}

/* A panic that was raised while another ran is under it, behind one tab. */
static bool is_heading(const Line *line)
{
    return (is_any(line->label, WORDS("panic", "fatal error", "SIGSEGV", "SIGABRT", "SIGQUIT")) &&
            line->indent != 1) ||
           contains(line->body, "http: panic serving ");
}

void go_begin(CrashDraft *draft, G_GNUC_UNUSED const Line *line, const Recent *recent)
{
    unsigned back = recent_find(recent, is_heading);
    if (back) {
        Line heading = recent_line(recent, back);
        draft_start_at(draft, &heading);
        draft_set_cause(draft, heading.number, heading.body);
    }
}

static bool is_runtime(Slice function)
{
    return slice_is(function, "panic") ||
           starts_with_any(function, WORDS("runtime.", "runtime/", "internal/", "testing.", "sync.",
                                           "reflect.", "created by "));
}

LineFit go_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Frame frame = { 0 };
    if (go_opens(line)) {
        draft->is_settled = draft->has_place;
    } else if (parse_place(line, &frame)) {
        Slice call = recent_line(recent, 1).body;
        frame.function = call;
        take_through_last(&call, "(", &frame.function);
        draft_add_caller(draft, frame,
                         is_runtime(frame.function) || slice_is(frame.path, "_testmain.go"));
    } else if (recent->count || !slice_starts(line->body, "exit status ")) {
        return is_heading(line) ? LINE_OUTSIDE : LINE_UNSURE;
    }
    return LINE_INSIDE;
}
