/* Tells in which language the tests of a run were written, when no probe recorded any of them. */
#pragma once

#include "record/journal.h"
#include "record/recording.h"

typedef struct {
    const char *name; /* as in "stacks are not recorded for Go"; NULL if it is not known */
    bool is_recorded; /* a probe records it, under some runners */
    bool is_compiled; /* its own tools build its tests, with any C that those use */
    bool needs_hooks; /* C or C++ of the project may have run, and would be recorded if rebuilt */
} RunLanguage;

RunLanguage run_language_find(const RecordingPlan *plan, const Journal *journal);
