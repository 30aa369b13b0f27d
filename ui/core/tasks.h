/*
 * Work off the screen's thread. Each task runs on a thread of its own, and its outcome comes back
 * through a queue that wakes the screen's poll. All these functions belong to the screen's thread.
 */
#pragma once

#include "app/app.h"
#include "base/job_watch.h"

typedef struct Tasks Tasks;
typedef struct Task Task;

typedef struct {
    /* Runs on the worker, and may touch nothing but its arguments. NULL means failure. */
    void *(*work)(App *app, const void *input, Job *job, GError **error);
    GDestroyNotify free_input;
    GDestroyNotify free_result;

    /* The rest is for work that shows something early. The owner takes each @partial. */
    const PartialKind *partial_kind;
    void (*on_partial)(void *owner, void *partial);
    void *(*earlier)(void *owner); /* a new copy of what a stopped task had found; may be NULL */

    void (*on_news)(void *owner, const char *line); /* of each that the job announces */
} TaskOps;

/* Takes @result, which is NULL after @error, and borrows the job's @notices. */
typedef void (*TaskDoneFunc)(void *owner, void *result, const GError *error,
                             const GPtrArray *notices);

Tasks *tasks_new(App *app, GError **error);

/* Waits for the threads, which must all have been abandoned. */
void tasks_free(Tasks *tasks);

/* For poll(): readable when a task has ended, and how soon there is progress to collect. */
int tasks_descriptor(const Tasks *tasks);
int tasks_timeout(const Tasks *tasks);

/* Takes @input. The task is lent until it is done or abandoned. */
Task *tasks_start(Tasks *tasks, const TaskOps *ops, void *input, TaskDoneFunc on_done, void *owner);

/* Whether every task has ended and been collected. */
bool tasks_are_idle(const Tasks *tasks);

/* Hands owners their partial results, and tells those whose tasks have ended. */
void tasks_collect(Tasks *tasks);

/* Its owner will hear that it was cancelled, unless it has already finished. */
void task_stop(Task *task);

/* Stops it, and its owner will hear nothing. */
void task_abandon(Task *task);

/* As job_offered(). */
void *task_offered(Task *task, unsigned index);

/* Its stage, count and time, which change four times a second; NULL for its first 200 ms. */
char *task_progress(Task *task);
