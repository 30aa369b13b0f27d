/*
 * The logs of one question, failed and passing, with each line reduced to its template.
 *
 * The text stays in the files; only a few numbers a line are held. One thread adds logs, and
 * after that any may read the set.
 */
#pragma once

#include "base/input.h"
#include "base/names.h"
#include "base/pattern.h"
#include "logs/drain.h"

/* Counts the lines of all the logs of a set, from 0, in the order that they were added. */
typedef uint32_t LineId;

typedef struct {
    Input *input; /* plain text */
    bool failed;
    LineId first;
    uint32_t line_count;
    GArray *offsets; /* of uint64_t: where each line starts, and where the last ends */
} Log;

/* Occurrences in all the failed logs, and in all the passing ones. */
typedef struct {
    uint32_t fail, pass;
} Occurrences;

/* What the user asked for. The set only borrows the patterns while it reads. */
typedef struct {
    Pattern *thread;  /* its capture names a line's thread; may be NULL */
    GPtrArray *masks; /* of Pattern, whose captures are variable; may be NULL */
} LogOptions;

typedef struct {
    GPtrArray *logs; /* of Log */
    unsigned failed, passed;
    Drain *drain;
    GArray *occurrences; /* of Occurrences, by template */
    GArray *templates;   /* of uint32_t, by LineId; ID_NONE for a blank line */
    GArray *threads;     /* of uint32_t, by LineId; numbered within each log */
    IdMap *seen;         /* private: the template of each masked text, by its hash */
} LogSet;

LogSet *log_set_new(void);
void log_set_free(LogSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogSet, log_set_free)

/* Reads one more log. After a failure the set is only fit to be freed. */
bool log_set_add(LogSet *set, Input *input, bool failed, const LogOptions *options, Job *job,
                 GError **error);

const Log *log_set_log_of(const LogSet *set, LineId line);

static inline uint32_t log_set_template(const LogSet *set, LineId line)
{
    return g_array_index(set->templates, uint32_t, line);
}

static inline Occurrences log_set_occurrences(const LogSet *set, uint32_t template)
{
    return g_array_index(set->occurrences, Occurrences, template);
}

/* The paper's Susp: 1 for a template that no passing log has, 0 for one that no failed log has. */
double log_set_susp(const LogSet *set, uint32_t template);

/* The line's number in its file, from 1. */
static inline uint32_t log_line_number(const Log *log, LineId line)
{
    return line - log->first + 1;
}

/* Reads the line again, cleaned. What the file has lost since comes back empty. */
char *log_line_text(const Log *log, LineId line);
