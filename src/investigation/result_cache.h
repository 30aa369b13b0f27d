/*
 * Results that are each computed at most once, however many threads ask. One that asks while
 * another computes waits, and takes over if that one is stopped. All get the same result, error and
 * notices.
 */
#pragma once

#include "base/job.h"

typedef struct ResultCache ResultCache;

/* A kind of reference-counted result. */
typedef struct {
    const char *stage; /* the progress of a job that waits for one */
    void *(*compute)(void *subject, const void *options, Job *job, GError **error);
    GDestroyNotify free;
} ResultKind;

ResultCache *result_cache_new(void);

/* No thread may be using it. */
void result_cache_free(ResultCache *cache);

/*
 * A new reference to the result of @kind that is known by @key, or NULL with @error. A result is
 * what g_atomic_rc_box_new() made.
 */
void *result_cache_get(ResultCache *cache, const ResultKind *kind, const char *key, void *subject,
                       const void *options, Job *job, GError **error);
