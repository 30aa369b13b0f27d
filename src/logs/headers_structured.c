/* JSON lines and logfmt. Their fields have the same few names, whoever wrote them. */
#include "base/json.h"
#include "logs/clean.h"
#include "logs/headers.h"
#include "logs/stamp.h"

/* Fields are looked for in no more objects within each other, and by no longer a path. */
#define MAX_DEPTH 4
#define MAX_KEY_BYTES 128

typedef enum {
    FIELD_OTHER,
    FIELD_MESSAGE,
    FIELD_DETAIL,  /* an error that is logged beside the message */
    FIELD_OUTCOME, /* such as a status, which tells a failure from a success */
    FIELD_LEVEL,
    FIELD_TIME,
    FIELD_THREAD,
    FIELD_ENVELOPE, /* an object that holds the record's own fields */
    FIELD_SIGN,     /* it only tells how the writer numbers its levels */
} Field;

/* How levels are numbered. */
typedef enum {
    SCALE_BY_SIZE,
    SCALE_SYSLOG,
    SCALE_PYTHON,
    SCALE_OPEN_TELEMETRY,
    SCALE_GOOGLE,
} Scale;

/* Of several messages or times, that of the highest rank counts. */
typedef enum {
    RANK_NONE,
    RANK_LOW,
    RANK_MIDDLE,
    RANK_HIGH,
    RANK_NAMED, /* by the user */
} Rank;

typedef struct {
    Slice name;
    Field field;
    Rank rank;
    Scale scale;
} Key;

#define NAME(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const Key keys[] = {
    { NAME("message"), FIELD_MESSAGE, RANK_HIGH },
    { NAME("msg"), FIELD_MESSAGE, RANK_HIGH },
    { NAME("@m"), FIELD_MESSAGE, RANK_HIGH },
    { NAME("@message"), FIELD_MESSAGE, RANK_HIGH },
    { NAME("short_message"), FIELD_MESSAGE, RANK_HIGH },
    { NAME("log"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("output"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("text"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("textpayload"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("body"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("body.stringvalue"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("renderedmessage"), FIELD_MESSAGE, RANK_MIDDLE },
    { NAME("event"), FIELD_MESSAGE, RANK_LOW },
    { NAME("@mt"), FIELD_MESSAGE, RANK_LOW },
    { NAME("messagetemplate"), FIELD_MESSAGE, RANK_LOW },
    { NAME("error"), FIELD_DETAIL },
    { NAME("err"), FIELD_DETAIL },
    { NAME("errors"), FIELD_DETAIL },
    { NAME("cause"), FIELD_DETAIL },
    { NAME("exception"), FIELD_DETAIL },
    { NAME("stack_trace"), FIELD_DETAIL },
    { NAME("stacktrace"), FIELD_DETAIL },
    { NAME("stack"), FIELD_DETAIL },
    { NAME("exc_info"), FIELD_DETAIL },
    { NAME("traceback"), FIELD_DETAIL },
    { NAME("thrown"), FIELD_DETAIL },
    { NAME("error_message"), FIELD_DETAIL },
    { NAME("errormessage"), FIELD_DETAIL },
    { NAME("error.message"), FIELD_DETAIL },
    { NAME("error.stack_trace"), FIELD_DETAIL },
    { NAME("exception.message"), FIELD_DETAIL },
    { NAME("exception.stacktrace"), FIELD_DETAIL },
    { NAME("context.exception"), FIELD_DETAIL },
    { NAME("full_message"), FIELD_DETAIL },
    { NAME("@x"), FIELD_DETAIL },
    { NAME("status"), FIELD_OUTCOME },
    { NAME("status_code"), FIELD_OUTCOME },
    { NAME("statuscode"), FIELD_OUTCOME },
    { NAME("res.statuscode"), FIELD_OUTCOME },
    { NAME("http.status_code"), FIELD_OUTCOME },
    { NAME("http.response.status_code"), FIELD_OUTCOME },
    { NAME("httprequest.status"), FIELD_OUTCOME },
    { NAME("exit_code"), FIELD_OUTCOME },
    { NAME("outcome"), FIELD_OUTCOME },
    { NAME("result"), FIELD_OUTCOME },
    { NAME("reason"), FIELD_OUTCOME },
    { NAME("success"), FIELD_OUTCOME },
    { NAME("level"), FIELD_LEVEL, RANK_HIGH },
    { NAME("lvl"), FIELD_LEVEL, RANK_HIGH },
    { NAME("levelname"), FIELD_LEVEL, RANK_HIGH },
    { NAME("level_name"), FIELD_LEVEL, RANK_HIGH },
    { NAME("level.name"), FIELD_LEVEL, RANK_HIGH },
    { NAME("loglevel"), FIELD_LEVEL, RANK_HIGH },
    { NAME("log_level"), FIELD_LEVEL, RANK_HIGH },
    { NAME("log.level"), FIELD_LEVEL, RANK_HIGH },
    { NAME("severitytext"), FIELD_LEVEL, RANK_HIGH },
    { NAME("severity_text"), FIELD_LEVEL, RANK_HIGH },
    { NAME("@l"), FIELD_LEVEL, RANK_HIGH },
    { NAME("@level"), FIELD_LEVEL, RANK_HIGH },
    { NAME("severity"), FIELD_LEVEL, RANK_HIGH, SCALE_GOOGLE },
    { NAME("levelno"), FIELD_LEVEL, RANK_HIGH, SCALE_PYTHON },
    { NAME("severitynumber"), FIELD_LEVEL, RANK_HIGH, SCALE_OPEN_TELEMETRY },
    { NAME("severity_number"), FIELD_LEVEL, RANK_HIGH, SCALE_OPEN_TELEMETRY },
    { NAME("at"), FIELD_LEVEL, RANK_LOW },
    { NAME("s"), FIELD_LEVEL, RANK_LOW },
    { NAME("priority"), FIELD_LEVEL, RANK_LOW, SCALE_SYSLOG },
    { NAME("timestamp"), FIELD_TIME, RANK_HIGH },
    { NAME("@timestamp"), FIELD_TIME, RANK_HIGH },
    { NAME("@t"), FIELD_TIME, RANK_HIGH },
    { NAME("__realtime_timestamp"), FIELD_TIME, RANK_HIGH },
    { NAME("timeunixnano"), FIELD_TIME, RANK_HIGH },
    { NAME("timemillis"), FIELD_TIME, RANK_HIGH },
    { NAME("time.timestamp"), FIELD_TIME, RANK_HIGH },
    { NAME("t.$date"), FIELD_TIME, RANK_HIGH },
    { NAME("time"), FIELD_TIME, RANK_MIDDLE },
    { NAME("ts"), FIELD_TIME, RANK_MIDDLE },
    { NAME("datetime"), FIELD_TIME, RANK_MIDDLE },
    { NAME("asctime"), FIELD_TIME, RANK_MIDDLE },
    { NAME("t"), FIELD_TIME, RANK_LOW },
    { NAME("date"), FIELD_TIME, RANK_LOW },
    { NAME("created"), FIELD_TIME, RANK_LOW },
    { NAME("thread"), FIELD_THREAD },
    { NAME("thread_name"), FIELD_THREAD },
    { NAME("threadname"), FIELD_THREAD },
    { NAME("job"), FIELD_THREAD },
    { NAME("pid"), FIELD_THREAD },
    { NAME("_pid"), FIELD_THREAD },
    { NAME("fields"), FIELD_ENVELOPE },
    { NAME("jsonpayload"), FIELD_ENVELOPE },
    { NAME("record"), FIELD_ENVELOPE },
    { NAME("attr"), FIELD_ENVELOPE },
    { NAME("attributes"), FIELD_ENVELOPE },
    { NAME("lineno"), FIELD_SIGN, RANK_NONE, SCALE_PYTHON },
    { NAME("funcname"), FIELD_SIGN, RANK_NONE, SCALE_PYTHON },
    { NAME("facility"), FIELD_SIGN, RANK_NONE, SCALE_SYSLOG },
};

/* A line's fields, as they are found. */
typedef struct {
    Record record;
    GString *message, *details; /* each detail follows a line feed */
    GString *summary;           /* the details again, each on one line after a colon */
    GString *outcomes;          /* each as " key=value" */
    GString *value;             /* of the field that is being read */
    Rank message_rank, time_rank, level_rank;
    Stamp stamp;
    Level level;
    long level_number; /* counts if no level has a name; or -1 */
    Scale level_scale, writer_scale;
} Fields;

static Fields fields_of(const Record *record)
{
    return (Fields){ .record = *record,
                     .message = g_string_new(NULL),
                     .details = g_string_new(NULL),
                     .summary = g_string_new(NULL),
                     .outcomes = g_string_new(NULL),
                     .value = g_string_new(NULL),
                     .level_number = -1 };
}

static void fields_clear(Fields *fields)
{
    g_string_free(fields->message, true);
    g_string_free(fields->details, true);
    g_string_free(fields->summary, true);
    g_string_free(fields->outcomes, true);
    g_string_free(fields->value, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

static Key usual_key(Slice name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].name.len == name.len && (keys[i].name.data[0] | ' ') == (name.data[0] | ' ') &&
            g_ascii_strncasecmp(keys[i].name.data, name.data, name.len) == 0)
            return keys[i];
    return (Key){ name, FIELD_OTHER };
}

/* @path is whole, and @name is the same without the envelopes that it starts with. */
static Key find_key(Record *record, Slice path, Slice name)
{
    static const Field named[NAMED_COUNT] = { FIELD_MESSAGE, FIELD_LEVEL, FIELD_TIME };
    Key key = usual_key(name);
    for (unsigned i = 0; record->names && i < NAMED_COUNT; i++) {
        if (record->names->keys[i] && slice_is(path, record->names->keys[i])) {
            record->named_found |= 1u << i;
            return (Key){ path, named[i], RANK_NAMED, key.scale };
        }
    }
    return key;
}

/* The level of @number on a scale where information, warnings and errors start at these. */
static Level level_from(long number, long info, long warning, long error)
{
    return (Level)(LEVEL_DEBUG + (number >= info) + (number >= warning) + (number >= error));
}

static Level level_of_number(long number, Scale scale)
{
    if (scale == SCALE_OPEN_TELEMETRY)
        return number ? level_from(number, 9, 13, 17) : LEVEL_NONE;
    if (number >= 5000) /* Logback */
        return level_from(number, 20000, 30000, 40000);
    if (scale == SCALE_SYSLOG)
        return number <= 7 ? level_of_priority(number) : LEVEL_NONE;
    if (number >= 100) /* Google Cloud, or else Monolog */
        return scale == SCALE_GOOGLE ? level_from(number, 200, 400, 500)
                                     : level_from(number, 200, 300, 400);
    if (number >= 10) /* Python, or else pino and Bunyan */
        return scale == SCALE_PYTHON ? level_from(number, 20, 30, 40)
                                     : level_from(number, 30, 40, 50);

    /* Go's loggers use 0 and 1 for calm lines, and 8 for errors. */
    if (number >= 8)
        return LEVEL_ERROR;
    return number >= 2 ? level_of_priority(number) : LEVEL_NONE;
}

/* A name may go on, as in ERROR+2 and INFO3, or be one letter. */
static Level level_of_name(Slice value)
{
    size_t length = 0;
    while (length < value.len && g_ascii_isalpha(value.data[length]))
        length++;
    return length == 1 ? level_of_letter(value.data[0]) : level_of(slice_head(value, length));
}

static void add_level(Fields *fields, Key key, const GString *value)
{
    if (key.rank < fields->level_rank)
        return;
    bool is_number = g_ascii_isdigit(value->str[0]);
    Level level = level_of_name(slice_of_string(value));
    bool takes_numbers = key.rank > RANK_LOW || key.scale;
    if (!level && !(is_number && takes_numbers))
        return;

    if (key.rank > fields->level_rank) {
        fields->level = LEVEL_NONE;
        fields->level_number = -1;
    }
    fields->level_rank = key.rank;
    fields->level = MAX(fields->level, level);
    if (is_number && (fields->level_number < 0 || key.scale)) {
        fields->level_number = strtol(value->str, NULL, 10);
        fields->level_scale = key.scale;
    }
}

static Level level_of_fields(const Fields *fields)
{
    if (fields->level || fields->level_number < 0)
        return fields->level;

    Scale scale = fields->level_scale;
    if (!scale && (fields->writer_scale != SCALE_SYSLOG || fields->level_number <= 7))
        scale = fields->writer_scale;
    return level_of_number(fields->level_number, scale);
}

static void add_time(Fields *fields, Key key, Slice value)
{
    Stamp stamp = stamp_read(value);
    if (!stamp.length) {
        stamp = stamp_read_count(value);
        if (stamp.length != value.len)
            return;
    }

    /* A small number under such a name is more often a duration. */
    Rank rank =
        stamp.detail.kind == TIME_SINCE_START && key.rank != RANK_NAMED ? RANK_LOW : key.rank;
    if (stamp.length &&
        (rank > fields->time_rank ||
         (rank == fields->time_rank && stamp.detail.kind < fields->stamp.detail.kind))) {
        fields->stamp = stamp;
        fields->time_rank = rank;
    }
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

/* Any text is a better message than none. */
static void add_message(Fields *fields, Key key, Slice value)
{
    bool had_text = fields->message->len > 0, has_text = value.len > 0;
    if (has_text == had_text ? key.rank > fields->message_rank : has_text) {
        slice_append(g_string_truncate(fields->message, 0), value);
        fields->message_rank = key.rank;
    }
}

/* Takes the value that has been read into @fields. */
static void add_field(Fields *fields, Key key)
{
    Slice value = slice_of_string(fields->value);
    if (key.field == FIELD_MESSAGE) {
        add_message(fields, key, value);
    } else if (key.field == FIELD_DETAIL && value.len && !slice_is(value, "<nil>")) {
        add_detail(fields, value);
    } else if (key.field == FIELD_OUTCOME && value.len) {
        g_string_append_printf(fields->outcomes, " %s=", key.name.data);
        append_folded(fields->outcomes, value);
    } else if (key.field == FIELD_LEVEL) {
        add_level(fields, key, fields->value);
    } else if (key.field == FIELD_TIME) {
        add_time(fields, key, value);
    } else if (key.field == FIELD_THREAD) {
        record_note_thread(&fields->record, value);
    } else if (key.field == FIELD_SIGN) {
        fields->writer_scale = key.scale;
    }
}

/* A line without a message stays whole, so that nothing of it is lost, but has a level and time. */
static bool finish(Fields *fields, Record *record)
{
    record->named_found = fields->record.named_found;
    if (fields->message_rank || fields->stamp.has_date || fields->time_rank == RANK_NAMED)
        record_note_time(record, fields->stamp);
    if (fields->message_rank || fields->level || fields->stamp.has_date ||
        fields->level_rank == RANK_NAMED)
        record_note_level(record, level_of_fields(fields));

    /* An empty message makes a blank line, which must not hide a warning or an error. */
    bool is_empty = !fields->message->len && !fields->summary->len;
    if (!fields->message_rank || (is_empty && level_of_fields(fields) >= LEVEL_WARNING))
        return false;

    record->thread = fields->record.thread;
    record->is_decoded = true;
    GString *buffer = g_string_truncate(record->buffer, 0);
    append_folded(buffer, slice_of_string(fields->message));
    slice_append(buffer, slice_of_string(fields->summary));
    slice_append(buffer, slice_of_string(fields->outcomes));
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
    if (json_is_boolean(value))
        g_string_append(out, json_is_true(value) ? "true" : "false");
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

/* An object, or a list that holds any, as it was written. */
static void append_json_source(GString *out, const json_t *value)
{
    g_autofree char *source = json_to_line(value);
    g_string_append(out, source);
}

/* An error may be an object, with a message, a trace that may repeat that, or neither. */
static void add_error_object(Fields *fields, const json_t *error)
{
    static const char *const traces[] = { "stack", "stack_trace", "stacktrace" };
    GString *text = g_string_truncate(fields->value, 0);
    for (size_t i = 0; !text->len && i < G_N_ELEMENTS(traces); i++)
        append_json_value(text, json_object_get(error, traces[i]));

    const char *message = json_get_text(error, "message");
    if (*message && !strstr(text->str, message))
        add_detail(fields, slice_of(message));
    if (!*message && !text->len && json_object_size(error))
        append_json_source(text, error);
    if (text->len)
        add_detail(fields, slice_of_string(text));
}

/* @path leads to @object, and its first @envelope bytes name envelopes. */
static void add_members(Fields *fields, json_t *object, GString *path, size_t envelope, int depth)
{
    size_t start = path->len;
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        Slice whole = slice_of_string(g_string_append(g_string_truncate(path, start), name));
        Key key = find_key(&fields->record, whole, slice_skip(whole, envelope));
        bool is_object = json_is_object(value);
        if (is_object && key.field == FIELD_DETAIL) {
            add_error_object(fields, value);
        } else if (key.field == FIELD_DETAIL && json_is_object(json_array_get(value, 0))) {
            for (size_t i = 0; i < json_array_size(value); i++)
                add_error_object(fields, json_array_get(value, i));
        } else if (key.field == FIELD_MESSAGE && key.rank >= RANK_HIGH &&
                   (is_object || json_is_object(json_array_get(value, 0)))) {
            append_json_source(g_string_truncate(fields->value, 0), value);
            add_field(fields, key);
        } else if (!is_object && key.field != FIELD_OTHER &&
                   !(key.field == FIELD_DETAIL && json_is_false(value))) {
            append_json_value(g_string_truncate(fields->value, 0), value);
            add_field(fields, key);
        }

        if (is_object && key.field != FIELD_DETAIL && depth < MAX_DEPTH &&
            path->len < MAX_KEY_BYTES) {
            g_string_append_c(path, '.');
            add_members(fields, value, path, key.field == FIELD_ENVELOPE ? path->len : envelope,
                        depth + 1);
        }
    }
}

bool take_json(Record *record)
{
    /* A comma follows each record of a list that has one on a line. */
    Slice line = slice_trim(record->message);
    line.len -= line.data[line.len - 1] == ',';

    /* An id may be too large for an integer. */
    size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
    g_autoptr(json_t) object =
        line.data[line.len - 1] == '}' ? json_loadb(line.data, line.len, flags, NULL) : NULL;
    if (!object)
        return false;

    g_auto(Fields) fields = fields_of(record);
    g_autoptr(GString) path = g_string_new(NULL);
    add_members(&fields, object, path, 0, 1);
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

/* The key that starts @text, if an equals sign follows it; else nothing. */
static Slice logfmt_key(Slice text)
{
    size_t length = 0;
    for (; length < MIN(text.len, MAX_KEY_BYTES); length++) {
        char byte = text.data[length];
        if (byte == '=')
            return slice_head(text, length);
        if (!g_ascii_isalnum(byte) && byte != '_' && byte != '.' && byte != '-' && byte != '@')
            break;
    }
    return slice_head(text, 0);
}

/* A command line has pairs too, so a record needs a sure sign. Bare words join the message. */
bool take_logfmt(Record *record)
{
    Slice rest = record->message, first = logfmt_key(rest);
    if (!first.len || first.data[0] == '-')
        return false;

    g_auto(Fields) fields = fields_of(record);
    g_autoptr(GString) words = g_string_new(NULL);
    while ((rest = slice_trim_start(rest)).len) {
        Slice name = logfmt_key(rest);
        if (!name.len) {
            slice_append(g_string_append_c(words, ' '), slice_cut(&rest, ' '));
            continue;
        }
        rest =
            read_logfmt_value(slice_skip(rest, name.len + 1), g_string_truncate(fields.value, 0));
        add_field(&fields, find_key(&fields.record, name, name));
    }

    bool is_record = fields.level || fields.stamp.has_date || fields.record.named_found ||
                     (fields.message_rank == RANK_HIGH && !words->len) ||
                     (fields.message_rank && usual_key(first).field != FIELD_OTHER);
    slice_append(fields.message, slice_of_string(words));
    return is_record && finish(&fields, record);
}
