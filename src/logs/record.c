#include "logs/record.h"

#include "base/idmap.h"
#include "logs/headers.h"

#define MAX_HEADERS 6

#define DIGITS G_CSET_DIGITS
#define CAPITALS G_CSET_A_2_Z

/* Each takes its kind of header off the record's message, if that starts with one. */
static const struct {
    const char *first_bytes; /* NULL for any */
    bool (*take)(Record *record);
} formats[] = {
    { "[" DIGITS CAPITALS, take_stamped_header },
    { "[" CAPITALS, take_level_header },
    { "{", take_json },
    { "ltms", take_logfmt },
    { "#:", take_actions_command },
    { "#", take_buildkit_step },
    { "s", take_gitlab_section },
    { "IWEF", take_glog_header },
    { "VDIWEF", take_logcat_tag },
    { "<", take_syslog_priority },
    { NULL, take_job_prefix },
    { NULL, take_ids_before_stamp },
};

static bool take_header(Record *record)
{
    if (!record->message.len || g_ascii_isspace(record->message.data[0]))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if ((!formats[i].first_bytes || strchr(formats[i].first_bytes, record->message.data[0])) &&
            formats[i].take(record))
            return true;
    return false;
}

Record record_parse(Slice line, GString *buffer)
{
    Record record = { .message = line, .time = TIME_UNKNOWN, .buffer = buffer };
    for (int count = 0; count < MAX_HEADERS && take_header(&record);)
        count++;
    return record;
}

const char *level_name(Level level)
{
    static const char *const names[] = { "", "DEBUG", "INFO", "WARN", "ERROR" };
    return names[level];
}

Level level_of(Slice word)
{
    static const struct {
        const char *name;
        Level level;
    } words[] = {
        { "info", LEVEL_INFO },      { "warn", LEVEL_WARNING }, { "warning", LEVEL_WARNING },
        { "error", LEVEL_ERROR },    { "debug", LEVEL_DEBUG },  { "trace", LEVEL_DEBUG },
        { "fatal", LEVEL_ERROR },    { "notice", LEVEL_INFO },  { "severe", LEVEL_ERROR },
        { "critical", LEVEL_ERROR }, { "crit", LEVEL_ERROR },   { "emerg", LEVEL_ERROR },
        { "alert", LEVEL_ERROR },    { "panic", LEVEL_ERROR },  { "verbose", LEVEL_DEBUG },
        { "fine", LEVEL_DEBUG },     { "inf", LEVEL_INFO },     { "wrn", LEVEL_WARNING },
        { "err", LEVEL_ERROR },      { "dbg", LEVEL_DEBUG },    { "information", LEVEL_INFO },
    };
    for (size_t i = 0; word.len && i < G_N_ELEMENTS(words); i++)
        if ((word.data[0] | ' ') == words[i].name[0] && slice_is_nocase(word, words[i].name))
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

void record_note_time(Record *record, int64_t time)
{
    if (record->time == TIME_UNKNOWN)
        record->time = time;
}

void record_consume(Record *record, size_t length)
{
    Slice rest = slice_skip(record->message, length);
    record->message = slice_skip(rest, rest.len && rest.data[0] == ' ');
}
