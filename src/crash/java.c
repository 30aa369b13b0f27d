/*
 * The JVM. The root is the last "Caused by" that is not nested in a "Suppressed". Its stack ends in
 * "... 9 more", which stands for the outermost frames of the exception that wraps it.
 */
#include "crash/shape.h"

enum {
    IN_FRAMES,
    IN_MESSAGE,   /* which may have more lines */
    BEFORE_CAUSE, /* Gradle gives "Caused by:" a line of its own */
};

/* at java.base/a.B.c(B.java:12) ~[b.jar:1.0] */
static bool parse_frame(const Line *line, Frame *frame)
{
    Slice rest = line->body, name, source;
    if (!take(&rest, "at ") || !take_through(&rest, "(", &name) || ends_with(name, " ") ||
        !contains(name, ".") || !take_through(&rest, ")", &source))
        return false;
    *frame = (Frame){ .function = after_last(name, "/") };
    if (starts_with_any(source, WORDS("Native Method", "Unknown Source", "<generated>")))
        return true;
    return !contains(source, " ") && (place_parse(source, frame) || contains(source, "."));
}

bool java_is_frame(const Line *line)
{
    Frame frame;
    return slice_starts(line->body, "at ") && parse_frame(line, &frame);
}

/* A test framework's frames are to a failed test what abort's are to an assertion. */
static bool is_runtime(Frame frame)
{
    return starts_with_any(frame.function,
                           WORDS("java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "scala.",
                                 "org.junit.", "junit.", "org.testng.", "org.assertj.",
                                 "org.hamcrest.", "org.apache.maven.surefire."));
}

static void add_frame(Block *block, Frame frame)
{
    /* B.lambda$run$0 is written inside B.run. */
    Slice method = frame.function, class;
    if (take_through(&method, ".lambda$", &class)) {
        block_set_function(block, class);
        slice_append(g_string_append_c(block->function, '.'), slice_cut(&method, '$'));
        frame.function = slice_of_string(block->function);
    }
    block_add_caller(block, frame, is_runtime(frame));
    block->stage = IN_FRAMES;
}

static bool is_thread_state(const Line *line)
{
    return slice_is(line->label, "java.lang.Thread.State") ||
           (slice_starts(line->body, "\"") && contains_any(line->body, WORDS(" prio=", " Id=")));
}

void java_begin(Block *block, const Line *line, const Recent *recent)
{
    /* A dump of threads has frames too, but no cause. */
    Line previous = recent_line(recent, 1);
    if (!is_thread_state(&previous))
        exception_begin(block, recent);
    java_read(block, line, recent);
}

/* While a suppressed exception is read, the block is settled and has its indentation. */
static void read_suppressed(Block *block, const Line *line)
{
    if (!block->is_settled)
        block->indent = line->indent;
    block->is_settled = true;
    block->stage = IN_MESSAGE;
}

static void read_cause(Block *block, const Line *line, Slice cause)
{
    block->stage = IN_MESSAGE;
    if (block->is_settled && line->indent >= block->indent && line->indent > 0)
        return;
    block->is_settled = false;
    if (!cause.len) {
        block->stage = BEFORE_CAUSE;
    } else if (!slice_starts(cause, "[CIRCULAR REFERENCE")) {
        block_restart_stack(block);
        block_set_cause(block, line->number, cause);
    }
}

/* "... 9 more", and Logback's "... 9 common frames omitted". */
static bool parse_omission(Slice text, uint32_t *count)
{
    return take(&text, "... ") && take_number(&text, count) &&
           ends_with_any(text, WORDS(" more", " omitted", " trimmed"));
}

LineFit java_read(Block *block, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Slice rest = line->body;
    Frame frame;
    uint32_t count;
    if (!rest.len)
        return LINE_UNSURE;
    if (parse_frame(line, &frame)) {
        add_frame(block, frame);
    } else if (parse_omission(rest, &count)) {
        block_inherit(block, count);
        block->stage = IN_FRAMES;
    } else if (slice_starts(rest, "Suppressed: ")) {
        read_suppressed(block, line);
    } else if (take(&rest, "Caused by:") || block->stage == BEFORE_CAUSE) {
        read_cause(block, line, slice_trim(rest));
    } else if (!starts_with_any(rest, WORDS("- locked <", "- waiting ", "- parking ")) &&
               !(line->indent && slice_starts(rest, "at ") && ends_with(rest, ")"))) {
        bool may_go_on = block->stage == IN_MESSAGE && !exception_is_heading(line);
        return may_go_on ? LINE_UNSURE : LINE_OUTSIDE;
    }
    return LINE_INSIDE;
}
