/* Finds the crashes of a failed log as it is read, and marks their lines. For one thread. */
#pragma once

#include "logs/log_set.h"

typedef struct CrashFinder CrashFinder;

CrashFinder *crash_finder_new(void);
void crash_finder_free(CrashFinder *finder);

/* Takes each line in turn. A trace within the fields of @record is a crash of that one line. */
void crash_finder_feed(CrashFinder *finder, uint32_t number, const Record *record);

/* Gives @log its crashes, and their lines their cues and one thread. */
void crash_finder_finish(CrashFinder *finder, const LogSet *set, Log *log);
