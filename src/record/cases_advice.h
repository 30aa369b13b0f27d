/* Says how a failing program that stayed one test could be cut into its cases. */
#pragma once

#include "record/framework.h"

/* Adds at most one notice to @job. @cases is of Case. */
void cases_advice_suggest(const Episodes *episodes, const GPtrArray *cases, Job *job);

/* Adds a notice for each of --case's @patterns, which may be NULL, that began no case. */
void cases_advice_check_patterns(const Episodes *episodes, char *const *patterns, Job *job);
