/* Tells in which language the tests of a run were written, when no probe recorded any of them. */
#pragma once

#include "record/journal.h"
#include "record/recording.h"

typedef struct {
    const char *name;    /* as in "and not for Ruby"; NULL if it may be C or C++, or is unknown */
    const char *runners; /* those under which it is recorded, in words; NULL if it is not */
    bool is_compiled;
} RunLanguage;

RunLanguage run_language_find(const RecordingPlan *plan, const Journal *journal);
