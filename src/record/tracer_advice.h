/* Says what a recording by the tracer lacks, and what would give a better one. */
#pragma once

#include "record/advice.h"

/* Each adds notices to @job. The first is for a run in which no breakpoint was ever hit. */
void tracer_advice_explain_silence(const Findings *findings, Job *job);
void tracer_advice_explain_gaps(const Findings *findings, Job *job);
