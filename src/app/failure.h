/* What the session knows of the failure at hand, for a command that was given nothing. */
#pragma once

#include "app/command.h"

/*
 * The JSON of @command for run @run or, with 0, its latest: saved, or else computed now. NULL, with
 * no error, if there is none to be had. *@used, unless NULL, is set to the run's number.
 */
json_t *failure_result(App *app, const char *command, int64_t run, int64_t *used, Job *job,
                       GError **error);

/* A report of a failure: its crash or best line as the title, then the lines that stand out. */
char *failure_as_report(const json_t *log, const json_t *suspects);

/* The "path:function" of the first @most in the JSON of "suspects", which may be NULL. */
GPtrArray *failure_suspects(const json_t *suspects, size_t most);
