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

static void add_frame(CrashDraft *draft, Frame frame)
{
    /* B.lambda$run$0 is written inside B.run. */
    Slice method = frame.function, class;
    if (take_through(&method, ".lambda$", &class)) {
        draft_set_function(draft, class);
        slice_append(g_string_append_c(draft->function, '.'), slice_cut(&method, '$'));
        frame.function = slice_of_string(draft->function);
    }
    draft_add_caller(draft, frame, is_runtime(frame));
    draft->stage = IN_FRAMES;
}

static bool is_thread_state(const Line *line)
{
    return slice_is(line->label, "java.lang.Thread.State") ||
           (slice_starts(line->body, "\"") && contains_any(line->body, WORDS(" prio=", " Id=")));
}

void java_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    /* A dump of threads has frames too, but no cause. */
    Line previous = recent_line(recent, 1);
    if (!is_thread_state(&previous))
        exception_begin(draft, recent);
    java_read(draft, line, recent);
}

/* While a suppressed exception is read, the draft is settled and has its indentation. */
static void read_suppressed(CrashDraft *draft, const Line *line)
{
    if (!draft->is_settled)
        draft->indent = line->indent;
    draft->is_settled = true;
    draft->stage = IN_MESSAGE;
}

static void read_cause(CrashDraft *draft, const Line *line, Slice cause)
{
    draft->stage = IN_MESSAGE;
    if (draft->is_settled && line->indent >= draft->indent && line->indent > 0)
        return;
    draft->is_settled = false;
    if (!cause.len) {
        draft->stage = BEFORE_CAUSE;
    } else if (!slice_starts(cause, "[CIRCULAR REFERENCE")) {
        draft_restart_stack(draft);
        draft_set_cause(draft, line->number, cause);
    }
}

/* "... 9 more", and Logback's "... 9 common frames omitted". */
static bool parse_omission(Slice text, uint32_t *count)
{
    return take(&text, "... ") && take_number(&text, count) &&
           ends_with_any(text, WORDS(" more", " omitted", " trimmed"));
}

LineFit java_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Slice rest = line->body;
    Frame frame;
    uint32_t count;
    if (!rest.len)
        return LINE_UNSURE;
    if (parse_frame(line, &frame)) {
        add_frame(draft, frame);
    } else if (parse_omission(rest, &count)) {
        draft_inherit(draft, count);
        draft->stage = IN_FRAMES;
    } else if (slice_starts(rest, "Suppressed: ")) {
        read_suppressed(draft, line);
    } else if (take(&rest, "Caused by:") || draft->stage == BEFORE_CAUSE) {
        read_cause(draft, line, slice_trim(rest));
    } else if (!starts_with_any(rest, WORDS("- locked <", "- waiting ", "- parking ")) &&
               !(line->indent && slice_starts(rest, "at ") && ends_with(rest, ")"))) {
        bool may_go_on = draft->stage == IN_MESSAGE && !exception_is_heading(line);
        return may_go_on ? LINE_UNSURE : LINE_OUTSIDE;
    }
    return LINE_INSIDE;
}
