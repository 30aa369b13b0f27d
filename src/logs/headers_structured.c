/* JSON lines and logfmt. Their fields have the same few names, whoever wrote them. */
#include "base/json.h"
#include "logs/clean.h"
#include "logs/headers.h"
#include "logs/stamp.h"

typedef enum {
    FIELD_OTHER,
    FIELD_MESSAGE,
    FIELD_DETAIL, /* an error that is logged beside the message */
    FIELD_LEVEL,
    FIELD_PRIORITY,
    FIELD_TIME,
    FIELD_THREAD,
} Field;

static const struct {
    const char *name;
    Field field;
} names[] = {
    { "message", FIELD_MESSAGE },
    { "msg", FIELD_MESSAGE },
    { "log", FIELD_MESSAGE },
    { "output", FIELD_MESSAGE },
    { "text", FIELD_MESSAGE },
    { "@m", FIELD_MESSAGE },
    { "event", FIELD_MESSAGE },
    { "error", FIELD_DETAIL },
    { "err", FIELD_DETAIL },
    { "exception", FIELD_DETAIL },
    { "stack_trace", FIELD_DETAIL },
    { "stacktrace", FIELD_DETAIL },
    { "stack", FIELD_DETAIL },
    { "exc_info", FIELD_DETAIL },
    { "error.stack_trace", FIELD_DETAIL },
    { "@x", FIELD_DETAIL },
    { "level", FIELD_LEVEL },
    { "lvl", FIELD_LEVEL },
    { "severity", FIELD_LEVEL },
    { "levelname", FIELD_LEVEL },
    { "log.level", FIELD_LEVEL },
    { "@l", FIELD_LEVEL },
    { "priority", FIELD_PRIORITY },
    { "time", FIELD_TIME },
    { "ts", FIELD_TIME },
    { "t", FIELD_TIME },
    { "timestamp", FIELD_TIME },
    { "@timestamp", FIELD_TIME },
    { "@t", FIELD_TIME },
    { "__realtime_timestamp", FIELD_TIME },
    { "thread", FIELD_THREAD },
    { "thread_name", FIELD_THREAD },
    { "job", FIELD_THREAD },
    { "pid", FIELD_THREAD },
    { "_pid", FIELD_THREAD },
};

/* A line's fields, as they are found. */
typedef struct {
    Record record;
    GString *message, *details; /* each detail follows a line feed */
    GString *summary;           /* the details again, each on one line after a colon */
    bool has_message;
} Fields;

static Fields fields_of(const Record *record)
{
    return (Fields){ *record, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), false };
}

static void fields_clear(Fields *fields)
{
    g_string_free(fields->message, true);
    g_string_free(fields->details, true);
    g_string_free(fields->summary, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

static Field field_named(Slice name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (slice_is_nocase(name, names[i].name))
            return names[i].field;
    return FIELD_OTHER;
}

/* A stamp, or a count since 1970 of seconds or of any thousandths of them. */
static int64_t time_of(const char *value)
{
    Stamp stamp = stamp_read(slice_of(value));
    double count = stamp.length ? 0 : g_ascii_strtod(value, NULL);
    while (count > 1e11 && count < 1e20)
        count /= 1000;
    if (stamp.length)
        return stamp.time;
    return count > 0 && count <= 1e11 ? (int64_t)(count * 1000) : TIME_UNKNOWN;
}

/* Bunyan and pino number their levels in tens. */
static Level level_named(const char *value)
{
    long number = strtol(value, NULL, 10);
    if (number <= 0)
        return level_of(slice_of(value));
    return (Level)CLAMP(number / 10 - 1, LEVEL_DEBUG, LEVEL_ERROR);
}

/* Appends @text cleaned, with a space between its lines. */
static void append_folded(GString *out, Slice text)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    while (text.len) {
        slice_append(out, clean_line(slice_cut(&text, '\n'), scratch));
        g_string_append(out, text.len ? " " : "");
    }
}

static void add_detail(Fields *fields, Slice detail)
{
    slice_append(g_string_append_c(fields->details, '\n'), detail);
    append_folded(g_string_append(fields->summary, ": "), detail);
}

static void add_field(Fields *fields, Field field, const GString *value)
{
    if (field == FIELD_MESSAGE && !fields->has_message)
        slice_append(fields->message, slice_of_string(value));
    else if (field == FIELD_DETAIL && value->len)
        add_detail(fields, slice_of_string(value));
    else if (field == FIELD_LEVEL)
        record_note_level(&fields->record, level_named(value->str));
    else if (field == FIELD_PRIORITY && g_ascii_isdigit(value->str[0]))
        record_note_level(&fields->record, level_of_priority(strtol(value->str, NULL, 10)));
    else if (field == FIELD_TIME)
        record_note_time(&fields->record, time_of(value->str));
    else if (field == FIELD_THREAD)
        record_note_thread(&fields->record, slice_of_string(value));
    fields->has_message |= field == FIELD_MESSAGE;
}

/* A line without a message is not a log record, but data that was logged. */
static bool finish(Fields *fields, Record *record)
{
    if (!fields->has_message)
        return false;

    *record = fields->record;
    GString *buffer = g_string_truncate(record->buffer, 0);
    append_folded(buffer, slice_of_string(fields->message));
    slice_append(buffer, slice_of_string(fields->summary));
    size_t length = buffer->len;
    while (length && g_ascii_isspace(buffer->str[length - 1]))
        length--;

    slice_append(fields->message, slice_of_string(fields->details));
    Slice lines = slice_trim(slice_of_string(fields->message));
    g_string_truncate(buffer, length);
    if (memchr(lines.data, '\n', lines.len))
        slice_append(buffer, lines);
    record->message = slice_head(slice_of_string(buffer), length);
    record->lines = slice_skip(slice_of_string(buffer), length);
    return true;
}

static Slice string_of(const json_t *value)
{
    return json_is_string(value) ? (Slice){ json_string_value(value), json_string_length(value) }
                                 : slice_of("");
}

/* A list is of lines, or of bytes: so journald writes a message that has control characters. */
static void append_json_value(GString *out, const json_t *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_number(value))
        g_string_append(out, g_ascii_dtostr(digits, sizeof digits, json_number_value(value)));
    slice_append(out, string_of(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        double byte = json_number_value(item);
        slice_append(out, string_of(item));
        if (json_is_string(item))
            g_string_append_c(out, '\n');
        else if (byte > 0 && byte <= UCHAR_MAX)
            g_string_append_c(out, (char)(unsigned char)byte);
    }
}

/* pino and Elastic's schema make an error an object, whose trace starts with its message. */
static const json_t *text_of_error(const json_t *error)
{
    static const char *const keys[] = { "stack", "stack_trace", "stacktrace", "message" };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (json_object_get(error, keys[i]))
            return json_object_get(error, keys[i]);
    return error;
}

bool take_json(Record *record)
{
    Slice line = record->message;
    /* An id may be too large for an integer. */
    size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
    g_autoptr(json_t) object =
        line.data[line.len - 1] == '}' ? json_loadb(line.data, line.len, flags, NULL) : NULL;
    if (!object)
        return false;

    g_auto(Fields) fields = fields_of(record);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        Field field = field_named(slice_of(name));
        const json_t *content = field == FIELD_DETAIL ? text_of_error(value) : value;
        if (field != FIELD_OTHER && !json_is_object(content)) {
            append_json_value(g_string_truncate(text, 0), content);
            add_field(&fields, field, text);
        }
    }
    return finish(&fields, record);
}

/* Reads a value, quoted as Go quotes or not at all, into @out. */
static Slice read_logfmt_value(Slice rest, GString *out)
{
    if (!slice_starts(rest, "\"")) {
        slice_append(out, slice_cut(&rest, ' '));
        return rest;
    }

    size_t end = 1;
    while (end < rest.len && rest.data[end] != '"')
        end += rest.data[end] == '\\' ? 2 : 1;
    Slice quoted = slice_head(rest, end + 1);
    g_autoptr(json_t) string =
        json_loadb(quoted.data, quoted.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (string) {
        append_json_value(out, string);
    } else {
        g_autofree char *escaped = slice_dup(slice_skip(slice_head(rest, end), 1));
        g_autoptr(GString) text = g_string_new(escaped);
        g_string_replace(text, "\\x1b", "\033", 0);
        g_string_replace(text, "\\\"", "\"", 0);
        g_string_replace(text, "\\\\", "\\", 0);
        slice_append(out, slice_of_string(text));
    }
    return slice_skip(rest, end + 1);
}

bool take_logfmt(Record *record)
{
    Slice rest = record->message, first = slice_head(rest, sizeof "timestamp");
    if (!memchr(first.data, '=', first.len) || field_named(slice_cut(&first, '=')) == FIELD_OTHER)
        return false;

    g_auto(Fields) fields = fields_of(record);
    g_autoptr(GString) value = g_string_new(NULL);
    while ((rest = slice_trim_start(rest)).len) {
        Field field = field_named(slice_cut(&rest, '='));
        rest = read_logfmt_value(rest, g_string_truncate(value, 0));
        add_field(&fields, field, value);
    }
    return finish(&fields, record);
}
