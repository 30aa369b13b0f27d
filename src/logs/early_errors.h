/* The error lines of a log that is still being read, for someone who watches the job. */
#pragma once

#include "base/job_watch.h"
#include "logs/log_set.h"

/* The new lines that sound like errors, in as much of the first failed log as has been read. */
typedef struct {
    Input *input;
    GArray *lines; /* of uint32_t, from 0, rising. Only the first of each template is listed */
} EarlyErrors;

void early_errors_free(EarlyErrors *errors);

/* Its results are EarlyErrors. */
extern const PartialKind log_partial;

/* It borrows its arguments, and belongs to the thread that reads the log. */
typedef struct ErrorWatch ErrorWatch;

/* NULL if no one watches @job for errors. */
ErrorWatch *error_watch_new(const LogSet *set, const Log *log, Job *job);
void error_watch_free(ErrorWatch *watch);

/* Posts the errors so far, if it is time to or if @is_last. */
void error_watch_post(ErrorWatch *watch, bool is_last);
