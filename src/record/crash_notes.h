/* Reads what the crash watch noted, and finds where each crash was. For one thread at a time. */
#pragma once

#include "runners/output.h"

typedef struct {
    GStrv words;
    char *errors; /* the file that it wrote them to, as it saw that */
} CrashProcess;

typedef struct {
    int signal;
    bool is_forked; /* it was a copy of its parent, as a case of Check or a death test is */
    char *program;
    GPtrArray *processes; /* of CrashProcess: itself, then its ancestors within the command */

    /* Known after noted_crash_locate(). What the program's files do not tell is NULL or 0. */
    char *function, *path; /* of the project's innermost frame */
    uint32_t line;
    GHashTable *functions; /* the names of all the project's functions on the stack */

    /* Private. */
    GBytes *note;
    char *file;
} NotedCrash;

/* Of NotedCrash, from the oldest. A note that was not finished is passed over. */
GPtrArray *crash_notes_read(const char *folder);

/* Reads the symbols, once. The notes must still be there. */
void noted_crash_locate(NotedCrash *crash, const RunOutput *output);

/* Empties @folder of notes. */
void crash_notes_remove(const char *folder);
