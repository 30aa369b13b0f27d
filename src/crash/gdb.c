/*
 * A failed assert(), and gdb's account of a signal. One often follows the other, and then they are
 * one crash whose cause is the assertion.
 */
#include "crash/shape.h"

enum {
    BEFORE_SIGNAL,
    AFTER_SIGNAL,
    WITHOUT_HEADING, /* a bare backtrace, whose cause is its first frame outside the runtime */
};

/* #6  0x51df in main (s=0x60 "a) at b.c:1") at a.c:5 */
static bool parse_frame(const Line *line, Frame *frame)
{
    Slice rest = line->body;
    *frame = (Frame){ 0 };
    if (!take(&rest, "#") || !take_run(&rest, DIGITS) || !take_run(&rest, " "))
        return false;
    if (slice_is(rest, "<signal handler called>"))
        return true;
    bool has_address = take(&rest, "0x") && take_run(&rest, HEX_DIGITS) && take(&rest, " in ");
    if (!take_through(&rest, " (", &frame->function))
        return false;

    /* An argument may quote anything, so the place is read from the end. */
    if (!ends_with(rest, ")") && take_through_last(&rest, ") at ", NULL) &&
        place_parse(rest, frame))
        return true;
    return has_address;
}

bool gdb_is_frame(const Line *line)
{
    Frame frame;
    return parse_frame(line, &frame);
}

static bool is_signal(const Line *line)
{
    Slice body = line->body;
    return (slice_starts(body, "Program ") || slice_starts(body, "Thread ")) &&
           contains_any(body, WORDS(" received signal SIG", " terminated with signal SIG"));
}

bool gdb_opens(const Line *line)
{
    return is_signal(line) || (slice_starts(line->body, "#0  ") && gdb_is_frame(line));
}

void gdb_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    draft_set_cause(draft, line->number, line->body);
    draft->stage = is_signal(line) ? AFTER_SIGNAL : WITHOUT_HEADING;
    gdb_read(draft, line, recent);
}

static void read_frame(CrashDraft *draft, const Line *line, Frame frame)
{
    /* Opening a core prints frame 0 alone, and the backtrace repeats it. */
    if (slice_starts(line->body, "#0 ")) {
        if (draft->frames->len == 1)
            draft_restart_stack(draft);
        draft->is_settled = draft->has_place;
    }
    bool had_place = draft->has_place;
    draft_add_caller(draft, frame, native_is_runtime(frame));
    if (draft->stage == WITHOUT_HEADING && draft->has_place && !had_place)
        draft_set_cause(draft, line->number, line->body);
}

/* Where the program stopped is printed as a frame without a number. */
static bool read_stop(CrashDraft *draft, const Line *line)
{
    Slice rest = line->body;
    Frame site = { 0 };
    if (take(&rest, "0x"))
        take_through(&rest, " in ", NULL);
    if (!take_through(&rest, " (", &site.function) || !take_through_last(&rest, ") at ", NULL) ||
        !place_parse(rest, &site))
        return false;
    if (!native_is_runtime(site))
        draft_set_site(draft, site);
    return true;
}

LineFit gdb_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    if (parse_frame(line, &frame))
        read_frame(draft, line, frame);
    else if (draft->frames->len || !read_stop(draft, line))
        return LINE_UNSURE;
    return LINE_INSIDE;
}

/* glibc's "app: a.c:5: main: Assertion `x' failed.", and that of musl, the BSDs and macOS. */
bool assert_opens(const Line *line)
{
    if (ends_with(line->body, "' failed."))
        return contains_any(line->message, WORDS("Assertion `", "Assertion '"));
    return slice_is(line->label, "Assertion failed") &&
           (ends_with(line->body, ")") || contains(line->message, ", line "));
}

void assert_begin(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Slice rest = line->body, before;
    Frame site = { 0 };
    draft_set_cause(draft, line->number, line->body);
    if (!take_through(&rest, ": Assertion ", &before) ||
        !crash_find_place(before, &site.path, &site.line))
        return;
    site.function = after_last(before, ": ");
    if (is_made_of(after_last(site.function, ":"), DIGITS))
        site.function.len = 0;
    draft_set_site(draft, site);
}

LineFit assert_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    if (draft->stage != BEFORE_SIGNAL || gdb_is_frame(line))
        return gdb_read(draft, line, recent);
    if (!is_signal(line))
        return LINE_UNSURE;
    draft->stage = AFTER_SIGNAL;
    return LINE_INSIDE;
}
