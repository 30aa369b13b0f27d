/* The findings that rest on rankings and marks, and on no experiment. They borrow from the verdict.
 */
#pragma once

#include "report/findings.h"

/* The line of the log, which is aside if one of @findings has said it. */
void ranked_findings_add_line(GArray *findings, const Verdict *verdict);

/* The change and the function. */
void ranked_findings_add_code(GArray *findings, const Verdict *verdict);

void ranked_findings_add_commit(GArray *findings, const Verdict *verdict);

/* A similar fix, what agrees and what is missing. */
void ranked_findings_add_rest(GArray *findings, const Verdict *verdict);
