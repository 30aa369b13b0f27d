/*
 * A Rust panic. Its first line names the place, so it needs no backtrace. The message is quoted on
 * that line before Rust 1.73, and follows it since.
 */
#include "crash/shape.h"

#define HASH_DIGITS 16

enum {
    BEFORE_MESSAGE,
    IN_MESSAGE,
    IN_BACKTRACE,
    AT_END,
};

bool rust_opens(const Line *line)
{
    return slice_starts(line->body, "thread '") &&
           contains_any(line->body, WORDS(" panicked at ", " has overflowed its stack"));
}

/* "4: shop::main", or in full "4: 0x55d0c3 - shop::main::h0123456789abcdef" */
static bool parse_call(const Line *line, Slice *function)
{
    if (!line->indent || !is_made_of(line->label, DIGITS) || !line->message.len)
        return false;
    *function = slice_trim_start(line->message);
    if (slice_starts(*function, "0x"))
        take_through(function, " - ", NULL);
    Slice hash = *function, name;
    if (take_through_last(&hash, "::h", &name) && hash.len == HASH_DIGITS &&
        is_made_of(hash, HEX_DIGITS))
        *function = name;
    return true;
}

static bool parse_place(const Line *line, Frame *frame)
{
    Slice rest = line->body;
    return take(&rest, "at ") && place_parse(rest, frame);
}

bool rust_is_frame(const Line *line)
{
    Frame frame;
    if (parse_call(line, &frame.function))
        return contains(frame.function, "::") || slice_starts(slice_trim(line->message), "0x");
    return parse_place(line, &frame) && ends_with(frame.path, ".rs");
}

static bool is_runtime(Frame frame)
{
    return slice_starts(frame.path, "/rustc/") || slice_starts(frame.path, "library/") ||
           contains(frame.path, "/rustlib/src/") || native_is_runtime(frame);
}

void rust_begin(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Slice rest = line->body;
    Frame site = { 0 };
    draft_set_cause(draft, line->number, line->body);
    take_through(&rest, " panicked at ", NULL);
    if (slice_starts(rest, "'") || !take_last(&rest, ":")) {
        rest = after_last(rest, "', ");
        draft->stage = IN_MESSAGE;
    }
    if (place_parse(rest, &site) && !is_runtime(site))
        draft_set_site(draft, site);
}

static LineFit read_backtrace(CrashDraft *draft, const Line *line)
{
    Frame frame = { .function = slice_of_string(draft->function) };
    if (parse_call(line, &frame.function))
        draft_set_function(draft, frame.function);
    else if (parse_place(line, &frame))
        draft_add_caller(draft, frame, is_runtime(frame));
    else
        return LINE_OUTSIDE;
    return LINE_INSIDE;
}

LineFit rust_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    if (draft->stage == AT_END || rust_opens(line))
        return LINE_OUTSIDE;
    if (slice_is(line->body, "stack backtrace:")) {
        draft->stage = IN_BACKTRACE;
    } else if (is_any(line->label, WORDS("note", "fatal runtime error")) &&
               contains_any(line->message, WORDS("RUST_BACKTRACE", "stack overflow"))) {
        draft->stage = AT_END;
    } else if (draft->stage == IN_BACKTRACE) {
        return read_backtrace(draft, line);
    } else if (draft->stage == BEFORE_MESSAGE && line->body.len) {
        draft_set_cause(draft, line->number, line->body);
        draft->stage = IN_MESSAGE;
    } else if (recent->count || !is_any(line->label, WORDS("left", "right"))) {
        return LINE_UNSURE;
    }
    return LINE_INSIDE;
}
