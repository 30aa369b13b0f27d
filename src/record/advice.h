/* Says why a recording is empty or incomplete, and what to type to get a better one. */
#pragma once

#include "record/episode.h"
#include "record/recording.h"

typedef struct {
    const RecordingPlan *plan;
    const Recording *recording;
    const Journal *journal;
    const Episodes *episodes;
    bool is_explained; /* an interpreter's probe has left a notice of its own */
} Findings;

/* Adds notices to @job. */
void advice_give(const Findings *findings, Job *job);
