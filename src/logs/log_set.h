/*
 * The logs of one question, failed and passing, with each line reduced to a few numbers. The text
 * stays in the files. log_reader.h fills a set, and any thread may then read it.
 */
#pragma once

#include "base/idmap.h"
#include "crash/crash.h"
#include "logs/cues.h"
#include "logs/drain.h"
#include "logs/log_line.h"
#include "logs/steps.h"

/* Counts the lines of all the logs of a set from 0: those of the passing ones, then the failed. */
typedef uint32_t LineId;

typedef struct {
    Input *input; /* plain text */
    bool failed;
    unsigned run; /* from 0 among the failed or the passing; an archive's logs are one run */
    LineId first, end;
    LineIndex *index;
    GMutex reading;     /* the index keeps the block that it last read */
    GPtrArray *crashes; /* of Crash; only looked for in a failed log */
    LogSteps *steps;    /* the same */
} Log;

typedef struct {
    uint32_t template; /* ID_NONE for a blank line */
    uint32_t text;     /* a hash of its masked message */
    uint16_t thread;   /* numbered within its log */
    Cues cues;
} LineFacts;

typedef struct {
    uint32_t fail, pass;   /* lines, in all the failed logs and in all the passing ones */
    uint32_t passing_runs; /* how many runs have it, counting from the first with no gap */
} Occurrences;

/* Why the order of the lines across the failed logs may be wrong. */
typedef struct {
    const Log *log;
    const char *kind; /* "no-zone" */
    const char *why;  /* follows the log's name in a sentence */
} TimeDoubt;

typedef struct {
    GPtrArray *logs;         /* of Log */
    unsigned failed, passed; /* runs */
    LineId first_failed;
    Drain *drain;
    GArray *occurrences; /* of Occurrences, by template */
    GArray *facts;       /* of LineFacts, by LineId */
    GArray *timeline;    /* of LineId: the failed lines but the blank, merged by their times */
    GArray *time_doubts; /* of TimeDoubt */
    FieldNames fields;
} LogSet;

LogSet *log_set_new(void);

/* Another reference, for log_set_free() to drop. */
LogSet *log_set_ref(LogSet *set);
void log_set_free(LogSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogSet, log_set_free)

const Log *log_set_log_of(const LogSet *set, LineId line);

static inline LineFacts *log_set_facts(const LogSet *set, LineId line)
{
    return &g_array_index(set->facts, LineFacts, line);
}

static inline uint32_t log_set_template(const LogSet *set, LineId line)
{
    return log_set_facts(set, line)->template;
}

/* Whether the line is part of its thread's sequence: neither blank nor set aside. */
static inline bool log_set_is_event(const LogSet *set, LineId line)
{
    return log_set_template(set, line) != ID_NONE && !(log_set_facts(set, line)->cues & CUE_ASIDE);
}

static inline Occurrences log_set_occurrences(const LogSet *set, uint32_t template)
{
    return g_array_index(set->occurrences, Occurrences, template);
}

/* The paper's Susp: 1 for a template that no passing log has, 0 for one that no failed log has. */
double log_set_susp(const LogSet *set, uint32_t template);

LogLine log_set_read(const LogSet *set, LineId line);

/* The line's number in its file, from 1. */
static inline uint32_t log_line_number(const Log *log, LineId line)
{
    return line - log->first + 1;
}

/* The trace or diagnostic that holds the line, or NULL. */
const Crash *log_crash_at(const Log *log, LineId line);
