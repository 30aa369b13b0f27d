/*
 * Splits a log line into its header and its message.
 *
 * A line may have several headers, as when a CI system stamps the output of a program that logs.
 * They are taken off one by one, so a message is the same however its log was saved.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef enum {
    LEVEL_NONE,
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_ERROR,
} Level;

#define TIME_UNKNOWN INT64_MIN

typedef struct {
    Slice message;   /* with its own indentation */
    Level level;     /* the gravest in any header */
    uint64_t thread; /* a hash of the job, process and thread that the headers name; or 0 */
    int64_t time;    /* of the outermost stamp, as a Stamp has it */
    Slice lines;     /* of a message that had several within its fields; else empty */
    GString *buffer; /* where a message goes that had to be decoded */
} Record;

/* Takes a cleaned @line. The message lies in it or in @buffer. */
Record record_parse(Slice line, GString *buffer);

/* "ERROR"; "" for LEVEL_NONE. */
const char *level_name(Level level);

/* For the files that read a kind of header. */

/* The level that @word names, in any letter case, or LEVEL_NONE. */
Level level_of(Slice word);

void record_note_level(Record *record, Level level);
void record_note_thread(Record *record, Slice name);
void record_note_time(Record *record, int64_t time);

/* Drops @length bytes of header from the message, and the one space after them. */
void record_consume(Record *record, size_t length);
