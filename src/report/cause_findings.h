/* The findings that rest on experiments. They borrow from the verdict. */
#pragma once

#include "report/findings.h"

/* Adds the hunks and the commit of each cause, if there are any. */
void cause_findings_add(GArray *findings, const Verdict *verdict);

/* Adds what the experiments showed short of a cause: a flaky test, no fault of any commit, a stop.
 */
void cause_findings_add_limits(GArray *findings, const Verdict *verdict);
