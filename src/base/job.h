/*
 * A piece of long work: how it reports progress, how it is told to stop, and what it has to
 * mention besides its result.
 *
 * Every function is safe from any thread, and job_cancel() from a signal handler too. Engines
 * accept a NULL job, which never stops and tells no one.
 */
#pragma once

#include "base/error.h"

typedef struct Job Job;

typedef struct {
    const char *stage; /* a string literal, such as "Reading stacks" */
    size_t done;
    size_t total; /* 0 when unknown */
    double seconds;
} Progress;

/* Called on the working thread: first after 200 ms, then at most four times a second. */
typedef void (*ProgressFunc)(const Progress *progress, void *data);

Job *job_new(ProgressFunc on_progress, void *data);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

void job_cancel(Job *job);
bool job_is_cancelled(const Job *job);

/* Fails with ERROR_CANCELLED once the job is told to stop. */
bool job_check(const Job *job, GError **error);

/* Reports progress, then does as job_check(). */
bool job_step(Job *job, const char *stage, size_t done, size_t total, GError **error);

/* Keeps one line for the user that is no error. A repeat is dropped. */
void job_notice(Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Hands over the notices so far, as strings. */
GPtrArray *job_take_notices(Job *job);

/* Takes something that can be looked at before the work is done, such as a log that is being read.
 */
void job_offer(Job *job, void *offer, GDestroyNotify free_offer);

/* Lends offer number @index for the life of the job, or gives NULL. */
void *job_offered(Job *job, unsigned index);

/* "Tracing fixes 12 of 400 (3%), 2 s" */
char *progress_describe(const Progress *progress);
