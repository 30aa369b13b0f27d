#include "logs/record.h"

#include "base/idmap.h"
#include "base/limits.h"
#include "logs/headers.h"

#define MAX_HEADERS 8
#define LEVEL_NAME_BYTES 12

/* Among the first bytes of a format, these stand for any digit and any capital. */
#define DIGITS "0"
#define CAPITALS "A"

/* Each takes its kind of header off the record's message, if that starts with one. */
static const struct {
    const char *first_bytes; /* NULL for any */
    bool (*take)(Record *record);
} formats[] = {
    { "[" DIGITS CAPITALS, take_stamped_header },
    { "[" CAPITALS, take_level_header },
    { "{", take_json },
    { "[", take_pod_prefix },
    { "#:", take_actions_command },
    { "#", take_buildkit_step },
    { "s", take_gitlab_section },
    { "IWEF", take_glog_header },
    { "VDIWEF", take_logcat_tag },
    { "TDIWEFP", take_logrus_header },
    { "<", take_syslog_priority },
    { NULL, take_logfmt },
    { NULL, take_job_prefix },
    { NULL, take_ids_before_stamp },
};

static bool take_header(Record *record)
{
    if (!record->message.len || g_ascii_isspace(record->message.data[0]))
        return false;

    char first = record->message.data[0], kind = first;
    if (g_ascii_isdigit(first))
        kind = DIGITS[0];
    else if (g_ascii_isupper(first))
        kind = CAPITALS[0];

#pragma GCC unroll 16
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *bytes = formats[i].first_bytes;
        if ((!bytes || byte_is_one_of(kind, bytes) || byte_is_one_of(first, bytes)) &&
            formats[i].take(record))
            return true;
    }
    return false;
}

Record record_parse(Slice line, GString *buffer)
{
    return record_parse_named(line, buffer, NULL);
}

Record record_parse_named(Slice line, GString *buffer, const FieldNames *names)
{
    Record record = { .message = line, .time = TIME_UNKNOWN, .buffer = buffer, .names = names };
    for (int count = 0; count < MAX_HEADERS && take_header(&record);)
        count++;
    return record;
}

void record_read_hidden_time(Record *record, Slice raw)
{
    static const char opening[] = "\x1b_bk;t=";
    if (!slice_starts(raw, opening))
        return;

    Stamp stamp = stamp_read_count(slice_skip(raw, strlen(opening)));
    if (stamp.has_date) {
        record->time = stamp.time;
        record->time_detail = stamp.detail;
    }
}

void record_join(Record *record, Slice raw, Parts *parts)
{
    bool was_open = parts->is_open;
    parts->is_open = record->is_continued;
    if (!was_open && !record->is_continued)
        return;

    if (!was_open || parts->text->len >= LIMIT_LOG_LINE_BYTES)
        g_string_truncate(parts->text, 0);
    slice_append(parts->text, record->part);
    if (record->is_continued) {
        raw.len -= raw.len && raw.data[raw.len - 1] == '\r';
        for (; record->part.len && raw.len && raw.data[raw.len - 1] == ' '; raw.len--)
            g_string_append_c(parts->text, ' ');
        return;
    }

    Record whole = record_parse_named(slice_of_string(parts->text), record->buffer, record->names);
    record->message = whole.message;
    record->lines = whole.lines;
    record->level = whole.level;
    record->named_found = whole.named_found;
}

bool field_names_add(FieldNames *names, const char *assignment)
{
    static const char *const fields[NAMED_COUNT] = { "message", "level", "time" };
    Slice key = slice_of(assignment), field = slice_cut(&key, '=');
    for (size_t i = 0; key.len && i < NAMED_COUNT; i++) {
        if (slice_is(field, fields[i])) {
            g_free(names->keys[i]);
            names->keys[i] = slice_dup(key);
            return true;
        }
    }
    return false;
}

void field_names_clear(FieldNames *names)
{
    for (size_t i = 0; i < NAMED_COUNT; i++)
        g_clear_pointer(&names->keys[i], g_free);
}

const char *level_name(Level level)
{
    static const char *const names[] = { "", "DEBUG", "INFO", "WARN", "ERROR" };
    return names[level];
}

Level level_of(Slice word)
{
    static const struct {
        char name[LEVEL_NAME_BYTES];
        Level level;
    } words[] = {
        { "info", LEVEL_INFO },       { "warn", LEVEL_WARNING }, { "warning", LEVEL_WARNING },
        { "error", LEVEL_ERROR },     { "debug", LEVEL_DEBUG },  { "trace", LEVEL_DEBUG },
        { "fatal", LEVEL_ERROR },     { "notice", LEVEL_INFO },  { "severe", LEVEL_ERROR },
        { "critical", LEVEL_ERROR },  { "crit", LEVEL_ERROR },   { "emerg", LEVEL_ERROR },
        { "alert", LEVEL_ERROR },     { "panic", LEVEL_ERROR },  { "verbose", LEVEL_DEBUG },
        { "fine", LEVEL_DEBUG },      { "inf", LEVEL_INFO },     { "wrn", LEVEL_WARNING },
        { "err", LEVEL_ERROR },       { "dbg", LEVEL_DEBUG },    { "information", LEVEL_INFO },
        { "emergency", LEVEL_ERROR }, { "dpanic", LEVEL_ERROR }, { "eror", LEVEL_ERROR },
        { "ftl", LEVEL_ERROR },       { "dbug", LEVEL_DEBUG },   { "trc", LEVEL_DEBUG },
    };
    char lower[LEVEL_NAME_BYTES] = "";
    if (!word.len || word.len >= sizeof lower)
        return LEVEL_NONE;
    for (size_t i = 0; i < word.len; i++) {
        if (!g_ascii_isalpha(word.data[i]))
            return LEVEL_NONE;
        lower[i] = (char)(word.data[i] | ' ');
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (memcmp(lower, words[i].name, sizeof lower) == 0)
            return words[i].level;
    return LEVEL_NONE;
}

void record_note_level(Record *record, Level level)
{
    record->level = MAX(record->level, level);
}

void record_note_thread(Record *record, Slice name)
{
    record->thread = hash_mix(record->thread, hash_slice(name));
}

void record_note_time(Record *record, Stamp stamp)
{
    if (record->time == TIME_UNKNOWN && stamp.length) {
        record->time = stamp.time;
        record->time_detail = stamp.detail;
    }
}

void record_consume(Record *record, size_t length)
{
    Slice rest = slice_skip(record->message, length);
    record->message = slice_skip(rest, rest.len && rest.data[0] == ' ');
}
