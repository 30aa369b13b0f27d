#include "logs/headers.h"
#include "logs/stamp.h"

/* Job and step names are looked for no further into a line than this. */
#define MAX_PREFIX_BYTES 400

Level level_of_priority(long priority)
{
    static const Level levels[] = { LEVEL_ERROR,   LEVEL_ERROR, LEVEL_ERROR, LEVEL_ERROR,
                                    LEVEL_WARNING, LEVEL_INFO,  LEVEL_INFO,  LEVEL_DEBUG };
    return levels[(unsigned long)priority % G_N_ELEMENTS(levels)];
}

Level level_of_letter(char letter)
{
    static const char letters[] = "VDIWEF";
    static const Level levels[] = { LEVEL_DEBUG,   LEVEL_DEBUG, LEVEL_INFO,
                                    LEVEL_WARNING, LEVEL_ERROR, LEVEL_ERROR };
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? levels[found - letters] : LEVEL_NONE;
}

/* Takes the header up to and with @ending, if the line has that. */
static bool consume_through(Record *record, size_t from, const char *ending)
{
    Slice rest = slice_head(slice_skip(record->message, from), MAX_PREFIX_BYTES);
    const char *found = memmem(rest.data, rest.len, ending, strlen(ending));
    if (found)
        record_consume(record, (size_t)(found - record->message.data) + strlen(ending));
    return found != NULL;
}

bool take_actions_command(Record *record)
{
    bool is_rendered = slice_starts(record->message, "##[");
    if (!is_rendered && !slice_starts(record->message, "::"))
        return false;

    Slice name = slice_skip(record->message, is_rendered ? 3 : 2);
    size_t length = 0;
    while (length < name.len && g_ascii_isalpha(name.data[length]))
        length++;
    Level level = level_of(slice_head(name, length));
    if (!(is_rendered || level) || !consume_through(record, 2, is_rendered ? "]" : "::"))
        return false;
    record_note_level(record, level);
    return true;
}

/* A debugger's frames start "#1 " too, so the seconds or a word of BuildKit's must follow. */
bool take_buildkit_step(Record *record)
{
    Slice step = slice_head(record->message, 1 + count_digits(slice_skip(record->message, 1)));
    Slice rest = slice_skip(record->message, step.len);
    if (step.len == 1 || !slice_starts(rest, " "))
        return false;

    rest = slice_skip(rest, 1);
    Slice after = rest, word = slice_cut(&after, ' ');
    size_t whole = count_digits(word);
    bool is_time = whole && slice_starts(slice_skip(word, whole), ".") &&
                   whole + 1 + count_digits(slice_skip(word, whole + 1)) == word.len;
    if (!is_time && !slice_starts(word, "[") && !slice_is(word, "DONE") &&
        !slice_is(word, "CACHED") && !slice_starts(word, "ERROR"))
        return false;

    record_note_thread(record, step);
    record->message = is_time ? after : rest;
    return true;
}

/* Cleaning has left the mark only where no title followed it. */
bool take_gitlab_section(Record *record)
{
    bool is_mark = slice_starts(record->message, "section_start:") ||
                   slice_starts(record->message, "section_end:");
    if (is_mark)
        record->message.len = 0;
    return is_mark;
}

bool take_glog_header(Record *record)
{
    Slice line = record->message;
    size_t digits = count_digits(slice_skip(line, 1));
    Slice rest = slice_skip(line, digits + 2);
    Stamp stamp = digits == 4 || digits == 8 ? stamp_read(rest) : (Stamp){ 0 };
    if (!stamp.length || line.data[digits + 1] != ' ' ||
        !consume_through(record, digits + 2 + stamp.length, "]"))
        return false;

    int date = (int)strtol(line.data + 1, NULL, 10);
    rest = slice_trim_start(slice_skip(rest, stamp.length));
    if (!stamp.has_date)
        stamp = stamp_on_date(stamp, date / 10000, date / 100 % 100, date % 100);
    record_note_time(record, stamp);
    record_note_thread(record, slice_cut(&rest, ' '));
    record_note_level(record, level_of_letter(line.data[0]));
    return true;
}

/* The brackets hold the seconds since the start, or a stamp. */
bool take_logrus_header(Record *record)
{
    static const struct {
        const char *opening;
        Level level;
    } levels[] = {
        { "TRAC[", LEVEL_DEBUG },   { "DEBU[", LEVEL_DEBUG }, { "INFO[", LEVEL_INFO },
        { "WARN[", LEVEL_WARNING }, { "ERRO[", LEVEL_ERROR }, { "FATA[", LEVEL_ERROR },
        { "PANI[", LEVEL_ERROR },
    };
    Slice line = record->message, time = slice_skip(line, strlen("INFO["));
    if (!time.len || line.data[4] != '[')
        return false;

    Stamp stamp = stamp_read(time);
    size_t length = stamp.length ? stamp.length : count_digits(time);
    if (!length || !slice_starts(slice_skip(time, length), "]"))
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (slice_starts(line, levels[i].opening)) {
            record_note_time(record, stamp);
            record_note_level(record, levels[i].level);
            record_consume(record, line.len - time.len + length + 1);
            return true;
        }
    }
    return false;
}

bool take_logcat_tag(Record *record)
{
    Slice line = record->message, rest = line;
    if (!slice_starts(slice_skip(line, 1), "/") || !consume_through(record, 2, "):"))
        return false;

    slice_cut(&rest, '(');
    record_note_thread(record, slice_cut(&rest, ')'));
    record_note_level(record, level_of_letter(line.data[0]));
    return true;
}

bool take_syslog_priority(Record *record)
{
    Slice number = slice_skip(record->message, 1);
    size_t digits = count_digits(number);
    if (!digits || digits > 3 || !slice_starts(slice_skip(number, digits), ">"))
        return false;

    record_note_level(record, level_of_priority(strtol(number.data, NULL, 10)));
    Slice rest = record->message = slice_skip(number, digits + 1);

    /* RFC 5424: a version, the time, host, program, process and type, and structured data. */
    Stamp stamp = slice_starts(rest, "1 ") ? stamp_read(slice_skip(rest, 2)) : (Stamp){ 0 };
    if (stamp.length) {
        record_note_time(record, stamp);
        for (int field = 0; field < 6; field++) {
            Slice value = slice_cut(&rest, ' ');
            if (field == 4)
                record_note_thread(record, value);
        }
        record->message = rest;
        consume_through(record, 0, slice_starts(rest, "[") ? "] " : "-");
    }
    return true;
}

/* "job<TAB>step<TAB>" before a time stamp. */
static bool take_columns(Record *record)
{
    Slice rest = record->message;
    if (!memchr(rest.data, '\t', MIN(rest.len, MAX_PREFIX_BYTES)))
        return false;

    Slice job = slice_cut(&rest, '\t');
    slice_cut(&rest, '\t');
    if (!stamp_read(rest).has_date)
        return false;
    record_note_thread(record, job);
    record->message = rest;
    return true;
}

bool take_pod_prefix(Record *record)
{
    Slice rest = record->message;
    if (!slice_starts(rest, "[pod/"))
        return false;

    Slice name = slice_cut(&rest, ' ');
    if (name.data[name.len - 1] != ']')
        return false;
    record_note_thread(record, name);
    record->message = rest;
    return true;
}

/* Compose's "web-1" and "web_12", and Swarm's "web.1.x7k2@host". */
static bool is_replica(Slice name)
{
    size_t stem = name.len;
    while (stem && g_ascii_isdigit(name.data[stem - 1]))
        stem--;
    if (stem > 1 && stem < name.len && strchr("-_", name.data[stem - 1]))
        return true;

    Slice task = slice_cut(&name, '@');
    slice_cut(&task, '.');
    return name.len && count_digits(task) && memchr(task.data, '.', task.len);
}

static bool starts_as_record(Slice text)
{
    return slice_starts(text, "{\"") || slice_starts(text, "time=") || slice_starts(text, "ts=") ||
           slice_starts(text, "level=") ||
           stamp_read(slice_skip(text, slice_starts(text, "["))).has_date;
}

/* "web-1  | ". A container with a name of its own looks like a table, unless a record follows. */
static bool take_service(Record *record)
{
    Slice rest = record->message, name = slice_cut(&rest, ' ');
    rest = slice_trim_start(rest);
    if (!slice_starts(rest, "|") || !(is_replica(name) || (g_ascii_isalpha(name.data[0]) &&
                                                           starts_as_record(slice_skip(rest, 2)))))
        return false;
    record_note_thread(record, name);
    record_consume(record, record->message.len - rest.len + 1);
    return true;
}

bool take_job_prefix(Record *record)
{
    return take_columns(record) || take_service(record);
}
