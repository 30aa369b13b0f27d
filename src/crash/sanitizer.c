/*
 * ASan with its relatives, and UBSan. The first stack is where it went wrong; later ones say where
 * the memory came from. ASan's SUMMARY states the cause without addresses, so it is preferred.
 */
#include "crash/shape.h"

enum {
    IN_REPORT,
    AFTER_SUMMARY,
    IN_SHADOW,
};

/* "#1 0x4f in main /a.c:5:3" or "#4 0x41 in _start (/a+0x21)"; TSan's "#0 f a.c:5 (a+0x1)" */
static bool parse_frame(const Line *line, Frame *frame)
{
    Slice rest = line->body, before;
    *frame = (Frame){ 0 };
    if (!line->indent || !take(&rest, "#") || !take_run(&rest, DIGITS) || !take(&rest, " "))
        return false;
    bool has_address = take(&rest, "0x") && take_run(&rest, HEX_DIGITS);
    take(&rest, " in ");
    Slice tail = rest;
    if (take_through(&tail, " (BuildId: ", &before))
        rest = tail = before;
    bool has_module = take_through_last(&tail, " (", &before) && contains(tail, "+0x");
    if (has_module)
        rest = before;
    if (take_through_last(&rest, " ", &frame->function))
        place_parse(rest, frame);
    return has_address || has_module;
}

bool sanitizer_is_frame(const Line *line)
{
    Frame frame;
    return parse_frame(line, &frame);
}

static bool read_frame(CrashDraft *draft, const Line *line)
{
    Frame frame;
    if (!parse_frame(line, &frame))
        return false;
    if (slice_starts(line->body, "#0 ") && draft->frames->len)
        draft->is_settled = true;
    draft_add_caller(draft, frame, native_is_runtime(frame));
    return true;
}

bool asan_opens(const Line *line)
{
    Slice message = line->message;
    return (ends_with(line->label, "ERROR") || ends_with(line->label, "WARNING")) &&
           ends_with(slice_cut(&message, ':'), "Sanitizer");
}

void asan_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Line previous = recent_line(recent, 1);
    if (is_made_of(previous.body, "="))
        draft_start_at(draft, &previous);
    draft_set_cause(draft, line->number, line->message);
}

/* SUMMARY: AddressSanitizer: heap-use-after-free /a.c:4 in get */
static void read_summary(CrashDraft *draft, const Line *line)
{
    Frame site = { .function = after_last(line->message, " in ") };
    draft_set_cause(draft, line->number, line->message);
    if (!draft->has_place && crash_find_place(line->message, &site.path, &site.line) &&
        !native_is_runtime(site))
        draft_set_site(draft, site);
    draft->stage = AFTER_SUMMARY;
}

static LineFit read_after_summary(CrashDraft *draft, const Line *line)
{
    if (slice_starts(line->body, "Shadow byte"))
        draft->stage = IN_SHADOW;
    bool is_shadow = draft->stage == IN_SHADOW &&
                     (line->indent || starts_with_any(line->body, WORDS("Shadow byte", "=>")));
    bool is_last = slice_starts(line->body, "==") && ends_with(line->body, "==ABORTING");
    return is_shadow || is_last ? LINE_INSIDE : LINE_OUTSIDE;
}

LineFit asan_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    if (draft->stage != IN_REPORT)
        return read_after_summary(draft, line);
    if (slice_is(line->label, "SUMMARY"))
        read_summary(draft, line);
    else if (!read_frame(draft, line))
        return LINE_UNSURE;
    return LINE_INSIDE;
}

bool ubsan_opens(const Line *line)
{
    Frame site;
    return slice_starts(line->message, "runtime error: ") && place_parse(line->label, &site);
}

void ubsan_begin(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame site = { 0 };
    place_parse(line->label, &site);
    draft_set_cause(draft, line->number, line->body);
    draft_set_site(draft, site);
}

/* Its SUMMARY says only "undefined-behavior". A note may show memory, with a caret under it. */
LineFit ubsan_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    bool is_inside = read_frame(draft, line) || slice_starts(line->message, "note: ") ||
                     is_made_of(line->body, "^~") ||
                     slice_starts(line->body, "SUMMARY: UndefinedBehaviorSanitizer");
    return is_inside ? LINE_INSIDE : LINE_UNSURE;
}
