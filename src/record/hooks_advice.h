/* Says what a recording by the compiler's hooks lacks, and what to type to get a better one. */
#pragma once

#include "record/advice.h"

/* Adds notices to @job. */
void hooks_advice_give(const Findings *findings, Job *job);
