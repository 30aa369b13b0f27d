/*
 * The part of a job that lets someone watch it: where it has got to, and what it has found so far.
 *
 * A partial result is a whole snapshot, which replaces the one before. Every function is safe from
 * any thread, and those for engines accept a NULL job.
 */
#pragma once

#include "base/job.h"

/* An engine has one for each type of partial result, so that a watcher gets only what it knows. */
typedef struct {
    GDestroyNotify free;
} PartialKind;

/* For the watcher. */

/* Asks for partial results of @kind. It takes @earlier: a stopped job's last, or NULL. */
void job_watch(Job *job, const PartialKind *kind, void *earlier);

/* Hands over the latest partial result, or NULL if there is no new one. */
void *job_take_partial(Job *job);

/* The latest step, with the time up to now. */
Progress job_progress(Job *job);

/* Called on the working thread, and never during a call of the job's ProgressFunc, whose data it
 * gets. */
typedef void (*NewsFunc)(const char *line, void *data);

/* Asks, before the work begins, for what the job announces. */
void job_listen(Job *job, NewsFunc on_news);

/* For the engine. */

/* Tells the listener, if there is one, of a step that is worth a lasting line. */
void job_announce(Job *job, const char *line);

bool job_is_watched(const Job *job, const PartialKind *kind);

/* Whether to make one now: first after 200 ms, and then so as to cost little of the job's time. */
bool job_wants_partial(Job *job, const PartialKind *kind);

/* Takes @partial, of the kind that is watched for. */
void job_post_partial(Job *job, void *partial);

/* Lends what a stopped job had found, to go on from; or gives NULL. */
const void *job_earlier_partial(const Job *job, const PartialKind *kind);

/* Until it is called with NULL, only steps of @stage count, and not those of its many parts. */
void job_hold_stage(Job *job, const char *stage);
