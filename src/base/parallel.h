/* Runs the items of a batch on several threads. */
#pragma once

#include "base/job.h"

/* It may run on any thread, beside other items. */
typedef void (*ItemFunc)(size_t index, void *data);

/*
 * Calls @run for each index below @count, starting them in order, on @threads threads or, with 0,
 * one for each core. Progress is told as @stage. Fails only if the job is cancelled.
 */
bool parallel_for(size_t count, unsigned threads, ItemFunc run, void *data, const char *stage,
                  Job *job, GError **error);
