#include "base/job.h"

#include "base/count.h"
#include "base/job_watch.h"

#include <stdatomic.h>

#define FIRST_REPORT_US 200000
#define REPORT_INTERVAL_US 250000

/* The wait for the next partial result is at least this many times what the last took to make. */
#define PARTIAL_THRIFT 8

/* Only the first few are of use, and each may hold a file open. */
#define MAX_OFFERS 4

typedef struct {
    void *thing;
    GDestroyNotify free_thing;
} Offer;

struct Job {
    ProgressFunc on_progress;
    NewsFunc on_news;
    void *data;
    atomic_bool cancelled;
    gint64 started;
    const PartialKind *kind; /* these two are set before the work begins */
    void *earlier;

    GMutex lock; /* guards the rest, and serialises on_progress */
    gint64 next_report, next_partial, partial_begun;
    Progress latest;
    const char *held_stage;
    void *partial;
    GPtrArray *notices;
    Offer offers[MAX_OFFERS];
    unsigned offer_count;
};

Job *job_new(ProgressFunc on_progress, void *data)
{
    Job *job = g_new0(Job, 1);
    job->on_progress = on_progress;
    job->data = data;
    job->started = g_get_monotonic_time();
    job->latest.stage = "Working";
    job->next_report = job->next_partial = job->started + FIRST_REPORT_US;
    job->notices = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&job->lock);
    return job;
}

void job_free(Job *job)
{
    for (unsigned i = 0; i < job->offer_count; i++)
        job->offers[i].free_thing(job->offers[i].thing);
    if (job->partial)
        job->kind->free(job->partial);
    if (job->earlier)
        job->kind->free(job->earlier);
    g_ptr_array_unref(job->notices);
    g_mutex_clear(&job->lock);
    g_free(job);
}

void job_cancel(Job *job)
{
    atomic_store(&job->cancelled, true);
}

bool job_is_cancelled(const Job *job)
{
    return job && atomic_load(&job->cancelled);
}

bool job_check(const Job *job, GError **error)
{
    return !job_is_cancelled(job) || error_set(error, ERROR_CANCELLED, "stopped");
}

static Progress progress_at(const Job *job, gint64 now)
{
    Progress progress = job->latest;
    progress.seconds = (double)(now - job->started) / G_USEC_PER_SEC;
    return progress;
}

bool job_step(Job *job, const char *stage, size_t done, size_t total, GError **error)
{
    if (!job)
        return true;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    if (!job->held_stage || g_str_equal(stage, job->held_stage))
        job->latest = (Progress){ stage, done, total };

    gint64 now = g_get_monotonic_time();
    if (job->on_progress && now >= job->next_report) {
        Progress progress = progress_at(job, now);
        job->next_report = now + REPORT_INTERVAL_US;
        job->on_progress(&progress, job->data);
    }
    return job_check(job, error);
}

Progress job_progress(Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    return progress_at(job, g_get_monotonic_time());
}

void job_hold_stage(Job *job, const char *stage)
{
    g_autoptr(GMutexLocker) locker = job ? g_mutex_locker_new(&job->lock) : NULL;
    if (job)
        job->held_stage = stage;
}

void job_watch(Job *job, const PartialKind *kind, void *earlier)
{
    job->kind = kind;
    job->earlier = earlier;
}

void job_listen(Job *job, NewsFunc on_news)
{
    job->on_news = on_news;
}

void job_announce(Job *job, const char *line)
{
    if (!job || !job->on_news)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    job->on_news(line, job->data);
}

bool job_is_watched(const Job *job, const PartialKind *kind)
{
    return job && job->kind == kind;
}

const void *job_earlier_partial(const Job *job, const PartialKind *kind)
{
    return job_is_watched(job, kind) ? job->earlier : NULL;
}

bool job_wants_partial(Job *job, const PartialKind *kind)
{
    if (!job_is_watched(job, kind))
        return false;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    gint64 now = g_get_monotonic_time();
    if (now < job->next_partial)
        return false;
    job->partial_begun = now;
    job->next_partial = now + REPORT_INTERVAL_US;
    return true;
}

void job_post_partial(Job *job, void *partial)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    gint64 now = g_get_monotonic_time(), cost = job->partial_begun ? now - job->partial_begun : 0;
    job->next_partial = now + MAX(REPORT_INTERVAL_US, PARTIAL_THRIFT * cost);
    job->partial_begun = 0;
    g_clear_pointer(&job->partial, job->kind->free);
    job->partial = partial;
}

void *job_take_partial(Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    return g_steal_pointer(&job->partial);
}

void job_notice(Job *job, const char *format, ...)
{
    if (!job)
        return;

    va_list args;
    va_start(args, format);
    g_autofree char *notice = g_strdup_vprintf(format, args);
    va_end(args);

    g_mutex_lock(&job->lock);
    if (!g_ptr_array_find_with_equal_func(job->notices, notice, g_str_equal, NULL))
        g_ptr_array_add(job->notices, g_steal_pointer(&notice));
    g_mutex_unlock(&job->lock);
}

GPtrArray *job_take_notices(Job *job)
{
    g_mutex_lock(&job->lock);
    GPtrArray *notices = job->notices;
    job->notices = g_ptr_array_new_with_free_func(g_free);
    g_mutex_unlock(&job->lock);
    return notices;
}

void job_offer(Job *job, void *offer, GDestroyNotify free_offer)
{
    g_autoptr(GMutexLocker) locker = job ? g_mutex_locker_new(&job->lock) : NULL;
    if (job && job->offer_count < MAX_OFFERS)
        job->offers[job->offer_count++] = (Offer){ offer, free_offer };
    else
        free_offer(offer);
}

void *job_offered(Job *job, unsigned index)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    return index < job->offer_count ? job->offers[index].thing : NULL;
}

char *progress_describe(const Progress *progress)
{
    GString *text = g_string_new(progress->stage);
    if (progress->done || progress->total)
        g_string_append_printf(text, " %s", count_text(progress->done).text);
    if (progress->total)
        g_string_append_printf(text, " of %s (%.0f%%)", count_text(progress->total).text,
                               100.0 * (double)progress->done / (double)progress->total);
    g_string_append_printf(text, ", %.0f s", progress->seconds);
    return g_string_free(text, false);
}
