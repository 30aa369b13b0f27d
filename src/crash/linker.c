/*
 * A failed link: GNU ld, gold, lld, mold, Apple's and Microsoft's. All its errors are one crash.
 * The first is the cause, since the last line says only that the linker failed.
 */
#include "crash/shape.h"

static bool is_linker(Slice program)
{
    if (!ends_with(program, "ld") && !ends_with(program, ".bfd") && !ends_with(program, "ld.exe"))
        return false;
    Slice name = after_last(after_last(after_last(program, "/"), "\\"), "-");
    return is_any(name, WORDS("ld", "ld.exe", "ld.bfd", "ld.gold", "ld.lld", "lld", "mold"));
}

static bool is_about_a_symbol(Slice message)
{
    return slice_starts(message, "undefined reference to ") ||
           slice_starts(message, "multiple definition of ");
}

/* rustc quotes the linker in a note. */
static Line unquote(const Line *line)
{
    return slice_is(line->label, "= note") ? line_split(line->number, line->message) : *line;
}

bool linker_opens(const Line *line)
{
    Line own = unquote(line);
    if (!own.message.len)
        return slice_starts(own.body, "Undefined symbols for architecture ");
    if (is_linker(own.label))
        return !contains(own.message, "warning: ") &&
               contains_any(own.message, WORDS("error: ", "undefined ", "multiple definition",
                                               "cannot ", "not found", "relocation ", "failed"));
    return is_about_a_symbol(own.message) || slice_starts(own.message, "error LNK") ||
           slice_starts(own.message, "fatal error LNK");
}

static bool is_context(const Line *line)
{
    return ends_with(line->body, "':") &&
           contains_any(line->body, WORDS(": in function ", ": In function "));
}

/* A place is known only if the object has debugging information. */
static void read_place(CrashDraft *draft, const Line *line, Slice function)
{
    Frame frame = { .function = function };
    if (!draft->has_place && crash_find_place(line->body, &frame.path, &frame.line))
        draft_add_caller(draft, frame, false);
}

void linker_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Line previous = recent_line(recent, 1);
    Slice function = { 0 };
    if (is_context(&previous)) {
        draft_start_at(draft, &previous);
        function = after_last(previous.body, "n function ");
        if (!take(&function, "`"))
            take(&function, "'");
        take_last(&function, "':");
    }

    /* What precedes the message is often a temporary file, which differs from run to run. */
    Line own = unquote(line);
    if (is_linker(own.label))
        own = line_split(own.number, own.message);
    draft_set_cause(draft, line->number, is_about_a_symbol(own.message) ? own.message : own.body);
    read_place(draft, line, function);
}

static bool is_last_word(const Line *line)
{
    return slice_starts(line->label, "collect2") ||
           slice_starts(line->message, "error: linker command failed");
}

LineFit linker_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    if (draft->is_settled)
        return LINE_OUTSIDE;
    if (is_last_word(line)) {
        draft->is_settled = true;
    } else if (slice_starts(line->body, ">>> ")) {
        read_place(draft, line, (Slice){ 0 });
    } else if (ends_with(line->body, ", referenced from:") && !recent->count) {
        if (draft->last_line == draft->first_line) /* Apple's heading names no symbol */
            draft_set_cause(draft, line->number, line->body);
    } else if (!linker_opens(line) && !is_linker(line->label) && !is_context(line) &&
               !slice_starts(line->message, "more undefined references") &&
               !(line->indent && ends_with(line->body, ".o"))) {
        return LINE_UNSURE;
    }
    return LINE_INSIDE;
}
