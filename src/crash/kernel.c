/*
 * A Linux oops, warning or panic. "BUG: " opens commit subjects too, so the draft opens at the
 * instruction pointer or the trace, and looks back. A frame behind "?" is only a leftover on the
 * stack. Frames name no file unless the trace was decoded.
 */
#include "crash/shape.h"

#define PANIC "Kernel panic - not syncing"
#define MAX_HEADING_GAP 6

enum {
    IN_REPORT,
    AT_END,
};

/* "ext4_write+0x57/0x70 [ext4]", and decoded "ext4_write+0x57/0x70 fs/ext4/file.c:12" */
static bool parse_symbol(Slice text, Frame *frame)
{
    if (slice_starts(text, "[<"))
        take_through(&text, "] ", NULL);
    take(&text, "? ");
    Slice word = slice_cut(&text, ' ');
    *frame = (Frame){ .function = slice_cut(&word, '+') };
    if (!take(&word, "0x") || !take_run(&word, HEX_DIGITS) || !take(&word, "/0x"))
        return false;
    if (!crash_find_place(text, &frame->path, &frame->line))
        frame->path = take(&text, "[") ? slice_cut(&text, ']') : slice_of("vmlinux");
    return true;
}

bool kernel_is_frame(const Line *line)
{
    Frame frame;
    return parse_symbol(line->body, &frame);
}

bool kernel_opens(const Line *line)
{
    return slice_is(line->body, "Call Trace:") || slice_is(line->body, "Call trace:") ||
           slice_is(line->label, "RIP") || slice_is(line->label, PANIC);
}

static bool is_heading(const Line *line)
{
    return starts_with_any(
        line->body, WORDS("BUG: ", "kernel BUG at ", "WARNING: CPU: ", "general protection fault",
                          "Oops: ", "Unable to handle kernel ",
                          "Internal error: ", "watchdog: BUG: ", "INFO: task ",
                          "UBSAN: ", "divide error: ", "invalid opcode: ", PANIC));
}

static bool is_runtime(Slice function)
{
    return starts_with_any(function, WORDS("dump_stack", "__dump_stack", "dump_backtrace",
                                           "show_stack", "__warn", "kasan_", "__kasan_", "__asan_",
                                           "print_report", "asm_exc_", "entry_SYSCALL")) ||
           slice_is(function, "panic");
}

static void read_heading(CrashDraft *draft, const Line *line)
{
    Frame site = { 0 };
    draft_start_at(draft, line);
    draft_set_cause(draft, line->number, line->body);
    if (crash_find_place(line->body, &site.path, &site.line))
        draft_set_site(draft, site);
}

void kernel_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    /* An oops has several headings close together, and the first says most. */
    unsigned first = recent_find(recent, is_heading);
    for (unsigned back = first + 1; first && back <= first + MAX_HEADING_GAP; back++) {
        Line earlier = recent_line(recent, back);
        if (is_heading(&earlier))
            first = back;
    }
    Line heading = first ? recent_line(recent, first) : *line;
    Line rule = recent_line(recent, first + 1);
    if (is_heading(&heading))
        read_heading(draft, &heading);
    if (contains(rule.body, "[ cut here ]"))
        draft_start_at(draft, &rule);
    kernel_read(draft, line, recent);
}

static bool is_dump(const Line *line)
{
    return is_any(line->label, WORDS("RIP", "RSP", "RAX", "RDX", "RBP", "R10", "R13", "FS", "CS",
                                     "CR2", "Code", "Modules linked in", "Kernel Offset")) ||
           is_any(line->body,
                  WORDS("Call Trace:", "Call trace:", "<TASK>", "</TASK>", "<IRQ>", "</IRQ>"));
}

LineFit kernel_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Frame frame;
    Slice text = slice_is(line->label, "RIP") ? line->message : line->body;
    take(&text, "0010:"); /* the kernel's code segment */
    if (draft->stage == AT_END || is_heading(line))
        return LINE_OUTSIDE;
    if (slice_starts(text, "---[ end "))
        draft->stage = AT_END;
    else if (parse_symbol(text, &frame))
        draft_add_caller(draft, frame, contains(text, "? ") || is_runtime(frame.function));
    else if (!is_dump(line))
        return LINE_UNSURE;
    return LINE_INSIDE;
}
