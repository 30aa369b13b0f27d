/* Finds a log's steps as its lines go by. A finder belongs to one thread. */
#pragma once

#include "logs/steps.h"

typedef struct StepFinder StepFinder;

/* In GitHub's archives, the name of a file is the name of its step. */
StepFinder *step_finder_new(const char *file_name);
void step_finder_free(StepFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepFinder, step_finder_free)

/* The next line: its @raw bytes, its @text once cleaned, and the @message after its headers. */
void step_finder_feed(StepFinder *finder, Slice raw, Slice text, Slice message);

/* Hands over the steps. The finder is then only fit to be freed. */
LogSteps *step_finder_finish(StepFinder *finder);
