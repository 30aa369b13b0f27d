#include "base/job.h"

#include <stdatomic.h>

#define FIRST_REPORT_US 200000
#define REPORT_INTERVAL_US 250000

/* Only the first few are of use, and each may hold a file open. */
#define MAX_OFFERS 4

typedef struct {
    void *thing;
    GDestroyNotify free_thing;
} Offer;

struct Job {
    ProgressFunc on_progress;
    void *data;
    atomic_bool cancelled;
    gint64 started;

    GMutex lock; /* guards the rest, and serialises on_progress */
    gint64 next_report;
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
    job->next_report = job->started + FIRST_REPORT_US;
    job->notices = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&job->lock);
    return job;
}

void job_free(Job *job)
{
    for (unsigned i = 0; i < job->offer_count; i++)
        job->offers[i].free_thing(job->offers[i].thing);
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

bool job_step(Job *job, const char *stage, size_t done, size_t total, GError **error)
{
    if (job && job->on_progress) {
        gint64 now = g_get_monotonic_time();
        g_mutex_lock(&job->lock);
        if (now >= job->next_report) {
            Progress progress = { stage, done, total, (double)(now - job->started) / 1e6 };
            job->next_report = now + REPORT_INTERVAL_US;
            job->on_progress(&progress, job->data);
        }
        g_mutex_unlock(&job->lock);
    }
    return job_check(job, error);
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
        g_string_append_printf(text, " %zu", progress->done);
    if (progress->total)
        g_string_append_printf(text, " of %zu (%.0f%%)", progress->total,
                               100.0 * (double)progress->done / (double)progress->total);
    g_string_append_printf(text, ", %.0f s", progress->seconds);
    return g_string_free(text, false);
}
