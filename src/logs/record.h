/*
 * Splits a log line into its header and its message.
 *
 * A line may have several headers, as when a CI system stamps the output of a program that logs.
 * They are taken off one by one, so a message is the same however its log was saved.
 */
#pragma once

#include "logs/stamp.h"

typedef enum {
    LEVEL_NONE,
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_ERROR,
} Level;

#define TIME_UNKNOWN INT64_MIN

/* What a user may name the key of, in JSON and logfmt records. */
typedef enum {
    NAMED_MESSAGE,
    NAMED_LEVEL,
    NAMED_TIME,
    NAMED_COUNT,
} NamedField;

typedef struct {
    char *keys[NAMED_COUNT]; /* a dot leads into an object; NULL where none is named */
    unsigned found;          /* a bit for each that some line has had */
} FieldNames;

/* Takes "message=KEY", "level=KEY" or "time=KEY", and returns false for anything else. */
bool field_names_add(FieldNames *names, const char *assignment);
void field_names_clear(FieldNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FieldNames, field_names_clear)

typedef struct {
    Slice message;   /* with its own indentation */
    Level level;     /* the gravest in any header */
    uint64_t thread; /* a hash of the job, process and thread that the headers name; or 0 */
    int64_t time;    /* of the outermost stamp, as a Stamp has it */
    Slice lines;     /* of a message that had several within its fields; else empty */
    GString *buffer; /* where a message goes that had to be decoded */
    TimeDetail time_detail;
    unsigned named_found;    /* a bit for each NamedField whose key the line has */
    const FieldNames *names; /* may be NULL */
    Slice part;              /* what follows a CRI header; else its data is NULL */
    bool is_continued;       /* the next line has the next part */
    bool is_decoded;         /* the message lies in the buffer */
} Record;

/* Takes a cleaned @line. The message lies in it or in @buffer. */
Record record_parse(Slice line, GString *buffer);

/* The same, where the user has named fields. */
Record record_parse_named(Slice line, GString *buffer, const FieldNames *names);

/* Buildkite stamps a line in an escape sequence, so its time is only in @raw, before cleaning. */
void record_read_hidden_time(Record *record, Slice raw);

/*
 * CRI splits a long line into parts. This takes the record of each line that has a part, in turn,
 * and makes that of a last part the record of the whole, which then lies in @parts or its buffer.
 * @raw is the line before cleaning, which took off any spaces at the split.
 */
typedef struct {
    GString *text; /* the caller's */
    bool is_open;
} Parts;

void record_join(Record *record, Slice raw, Parts *parts);

/* Messages are the same line only if this is equal too. Having no level is like having INFO. */
static inline unsigned record_level_group(const Record *record)
{
    return record->level == LEVEL_INFO ? LEVEL_NONE : record->level;
}

/* "ERROR"; "" for LEVEL_NONE. */
const char *level_name(Level level);

/* For the files that read a kind of header. */

/* The level that @word names, in any letter case, or LEVEL_NONE. */
Level level_of(Slice word);

void record_note_level(Record *record, Level level);
void record_note_thread(Record *record, Slice name);
void record_note_time(Record *record, Stamp stamp);

/* Drops @length bytes of header from the message, and the one space after them. */
void record_consume(Record *record, size_t length);
