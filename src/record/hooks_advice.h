/* Says what a recording by the compiler's hooks lacks, and what to type to get a better one. */
#pragma once

#include "record/advice.h"

/* Each adds notices to @job. The first is for a run in which no hook was ever called. */
void hooks_advice_explain_silence(const Findings *findings, Job *job);
void hooks_advice_explain_gaps(const Findings *findings, Job *job);
