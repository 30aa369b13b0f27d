/*
 * Between a time stamp and the message, loggers put any of a level, a process, a thread and a
 * component. But a CI system puts nothing there, and the message may well start with a number or a
 * bracket. So fields are only taken up to a sure sign of a header: a level in capitals or in
 * brackets, or a program with its process id.
 */
#include "base/vector.h"
#include "crash/take.h"
#include "logs/headers.h"
#include "logs/stamp.h"

#define MAX_FIELDS 6
#define MAX_FIELD_BYTES 256

static bool starts_with(Slice text, char byte)
{
    return text.len && text.data[0] == byte;
}

/* A word or, whatever spaces it holds, a group in brackets. */
static Slice field_at(Slice text)
{
    size_t end = 0;
    text = slice_head(text, MAX_FIELD_BYTES);
    if (starts_with(text, '[')) {
        int depth = 1;
        for (end = 1; depth && end < text.len; end++)
            depth += (text.data[end] == '[') - (text.data[end] == ']');
    }

    for (; text.len - end >= VECTOR_BYTES; end += VECTOR_BYTES) {
        Vector bytes = vector_load(text.data + end);
        unsigned stops = vector_bits((bytes == ' ') | (bytes == '\t') | (bytes == '|'));
        if (stops)
            return slice_head(text, end + bits_first(stops));
    }
    while (end < text.len && !byte_is_one_of(text.data[end], " \t|"))
        end++;
    return slice_head(text, end);
}

static bool is_bracketed(Slice field)
{
    return field.len >= 2 && field.data[0] == '[' && field.data[field.len - 1] == ']';
}

static Slice inside(Slice bracketed)
{
    return slice_trim((Slice){ bracketed.data + 1, bracketed.len - 2 });
}

static bool has_any(Slice text, int (*is)(char))
{
    for (size_t i = 0; i < text.len; i++)
        if (is(text.data[i]))
            return true;
    return false;
}

static int is_lower(char byte)
{
    return g_ascii_islower(byte);
}

static int is_letter(char byte)
{
    return g_ascii_isalpha(byte);
}

static int is_digit(char byte)
{
    return g_ascii_isdigit(byte);
}

static bool is_prose(Slice field)
{
    return has_any(field, is_lower) && !has_any(field, is_digit) && !is_bracketed(field);
}

static Level level_in(Slice field)
{
    field.len -= ends_with(field, ":") || ends_with(field, ",");
    if (is_bracketed(field))
        return level_of(inside(field));
    return has_any(field, is_lower) ? LEVEL_NONE : level_of(field);
}

/* Such as org.example.Parser, but not an exception or a source file that starts a message. */
static bool is_logger(Slice name)
{
    size_t dots = 0;
    for (size_t i = 0; i < name.len; i++) {
        if (!g_ascii_isalnum(name.data[i]) && !byte_is_one_of(name.data[i], "._$"))
            return false;
        dots += name.data[i] == '.';
    }
    const char *last = dots ? memrchr(name.data, '.', name.len) : NULL;
    return last && (dots > 1 || name.data + name.len - last > 4) && !ends_with(name, "Exception") &&
           !ends_with(name, "Error");
}

/* Takes the thread and the logger that may follow a level, and returns what is left. */
static Slice skip_after_level(Record *record, Slice rest)
{
    Slice field = field_at(slice_trim_start(rest));
    bool has_thread = record->thread != 0;
    if (is_bracketed(field) && has_any(field, is_letter) && !level_in(field)) {
        record_note_thread(record, field);
        rest = slice_skip(slice_trim_start(rest), field.len);
        field = field_at(slice_trim_start(rest));
        has_thread = true;
    }

    Slice after = slice_skip(slice_trim_start(rest), field.len);
    if (slice_is(field, "-") || slice_starts(slice_trim_start(rest), "| "))
        return slice_skip(slice_trim_start(rest), 1);
    if ((has_thread || is_logger(field)) && (slice_starts(after, " - ") || slice_is(after, " -")))
        return slice_skip(after, 2);
    if (ends_with(field, ":") && is_logger(slice_head(field, field.len - 1)))
        return after;
    return is_logger(field) && slice_starts(after, " [") ? after : rest;
}

/* logcat: a process, a thread, a letter, and a tag up to a colon. */
static bool skip_logcat_fields(Record *record, Slice *rest)
{
    Slice at = slice_trim_start(*rest), ids = at;
    for (int i = 0; i < 2; i++) {
        size_t digits = count_digits(at);
        if (!digits || !starts_with(slice_skip(at, digits), ' '))
            return false;
        at = slice_trim_start(slice_skip(at, digits));
    }
    const char *colon = memchr(at.data, ':', at.len);
    if (!colon || at.len < 2 || at.data[1] != ' ' || !level_of_letter(at.data[0]))
        return false;

    record_note_thread(record, slice_head(ids, ids.len - at.len));
    record_note_level(record, level_of_letter(at.data[0]));
    *rest = slice_skip(at, (size_t)(colon - at.data) + 1);
    return true;
}

/* syslog: a host, then a program and a colon. Without a process id that could be any sentence. */
static bool skip_syslog_fields(Record *record, Slice *rest, bool is_certain)
{
    Slice at = slice_skip(*rest, 1), host = slice_cut(&at, ' ');
    Slice program = slice_head(at, field_at(at).len);
    is_certain |= slice_is(program, "kernel:");
    if (!host.len || ends_with(host, ":") || !ends_with(program, is_certain ? ":" : "]:"))
        return false;
    record_note_thread(record, program);
    *rest = slice_skip(at, program.len);
    return true;
}

/* Fields between bars, with no spaces: 14:02:11|parser|4021|message. */
static bool skip_barred_fields(Record *record, Slice *rest)
{
    if (!starts_with(*rest, '|'))
        return false;
    for (Slice field; field = field_at(slice_skip(*rest, 1)),
                      starts_with(slice_skip(*rest, field.len + 1), '|');) {
        record_note_level(record, level_of(field));
        *rest = slice_skip(*rest, field.len + 1);
    }
    *rest = slice_skip(*rest, 1);
    return true;
}

static bool skip_fields_to_level(Record *record, Slice *rest)
{
    /* Two spaces start a message that is indented. */
    Slice at = slice_skip(*rest, starts_with(*rest, ',')), thread = { 0 };
    if (slice_starts(at, "  "))
        return false;

    for (int count = 0; count < MAX_FIELDS && at.len; count++) {
        at = slice_trim_start(at);
        Slice field = field_at(at);
        at = slice_skip(at, MAX(field.len, 1));
        Level level =
            slice_starts(at, "   ") ? MAX(level_of(field), level_in(field)) : level_in(field);
        if (level) {
            /* A level in brackets or with a colon, right after the stamp, is the next header's. */
            if (count == 0 && (is_bracketed(field) || ends_with(field, ":")))
                return false;
            if (thread.len)
                record_note_thread(record, thread);
            record_note_level(record, level);
            *rest = skip_after_level(record, at);
            return true;
        }

        /* Python's usual format has the logger's name between dashes. */
        if (is_prose(field) && !(count == 1 && slice_starts(at, " - ")))
            return false;
        if (is_bracketed(field) || (field.len && count_digits(field) == field.len))
            thread = field;
    }
    return false;
}

/*
 * Kubernetes follows its stamp with "stdout F", or "stdout P" for a part of a line; GitLab with
 * "00O", or "01E+" to continue a line.
 */
static bool skip_stream_field(Record *record, Slice *rest)
{
    if (slice_starts(*rest, " stdout ") || slice_starts(*rest, " stderr ")) {
        Slice after = slice_skip(*rest, strlen(" stdout ")), tag = slice_cut(&after, ' ');
        if (!slice_is(tag, "F") && !slice_is(tag, "P"))
            return false;
        *rest = slice_skip(*rest, strlen(" stdout F"));

        /* What lies in the buffer would not outlast the next header. */
        if (!record->is_decoded) {
            record->part = after;
            record->is_continued = slice_is(tag, "P");
        }
        return true;
    }

    bool is_stream = rest->len >= 4 && rest->data[0] == ' ' &&
                     count_digits(slice_skip(*rest, 1)) == 2 &&
                     byte_is_one_of(rest->data[3], "OE") &&
                     (rest->len == 4 || byte_is_one_of(rest->data[4], " +"));
    if (is_stream)
        *rest = slice_skip(*rest, rest->len > 4 && rest->data[4] == '+' ? 5 : 4);
    return is_stream;
}

/* The kernel and systemd count seconds since the start: [   12.345678]. */
static Stamp read_uptime(Slice text)
{
    Slice at = slice_trim_start(text);
    size_t whole = count_digits(at);
    Slice fraction = slice_skip(at, whole + 1);
    if (!whole || whole > 9 || !starts_with(slice_skip(at, whole), '.') ||
        count_digits(fraction) != 6)
        return (Stamp){ 0 };
    Stamp stamp = stamp_read_count(slice_head(at, whole + 7));
    stamp.length = text.len - fraction.len + 6;
    return stamp;
}

/* journalctl -o short-unix: 1709992931.000123 */
static Stamp read_unix_time(Slice text)
{
    bool fits = text.len > 17 && text.data[10] == '.' && count_digits(text) == 10 &&
                count_digits(slice_skip(text, 11)) == 6;
    return fits ? stamp_read_count(slice_head(text, 17)) : (Stamp){ 0 };
}

bool take_stamped_header(Record *record)
{
    bool in_brackets = starts_with(record->message, '[');
    Slice text = slice_skip(record->message, in_brackets);
    Stamp stamp = stamp_read(text);
    if (!stamp.length)
        stamp = in_brackets ? read_uptime(text) : read_unix_time(text);
    Slice rest = slice_skip(text, stamp.length);
    if (!stamp.length || (in_brackets && !starts_with(rest, ']')))
        return false;

    rest = slice_skip(rest, in_brackets || slice_starts(rest, ": "));
    if (rest.len && !byte_is_one_of(rest.data[0], " \t,|"))
        return false;

    record_note_time(record, stamp);
    (void)(skip_stream_field(record, &rest) || skip_barred_fields(record, &rest) ||
           ((stamp.has_date || in_brackets) &&
            skip_syslog_fields(record, &rest, stamp.is_syslog)) ||
           skip_logcat_fields(record, &rest) || skip_fields_to_level(record, &rest));
    /* Jenkins puts two spaces after a bare time of day. */
    bool is_bare_time = !in_brackets && stamp.length == strlen("00:00:00");
    record_consume(record,
                   record->message.len - rest.len + (is_bare_time && slice_starts(rest, "  ")));
    return true;
}

bool take_level_header(Record *record)
{
    Slice field = field_at(record->message), rest = field;
    Level level = level_in(field);

    /* Python's default is LEVEL:logger:message. */
    Slice first = slice_cut(&rest, ':');
    const char *colon = level || !rest.len ? NULL : memchr(rest.data, ':', rest.len);
    if (colon) {
        level = level_in(first);
        field.len = (size_t)(colon - field.data) + 1;
    }
    if (level) {
        record_note_level(record, level);
        record_consume(record, field.len);
    }
    return level != LEVEL_NONE;
}

bool take_ids_before_stamp(Record *record)
{
    Slice at = record->message;
    for (int count = 0; count < MAX_FIELDS; count++) {
        Slice field = slice_cut(&at, ' ');
        if (!field.len || is_prose(field) || field.data[field.len - 1] == ':')
            return false;
        if (stamp_read(at).has_date) {
            record->message = at;
            return true;
        }
    }
    return false;
}
