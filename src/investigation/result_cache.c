#include "investigation/result_cache.h"

/* How soon a job that waits sees that it was stopped. */
#define WAIT_US 50000

typedef struct {
    const ResultKind *kind;
    char *key;
    bool is_computing;

    /* Set once, when it is known. */
    void *result;
    GError *error;
    GPtrArray *notices;
} Entry;

struct ResultCache {
    GMutex lock;
    GCond changed;
    GPtrArray *entries;
};

static void entry_free(void *data)
{
    Entry *entry = data;
    g_assert(!entry->is_computing);
    if (entry->result)
        entry->kind->free(entry->result);
    g_clear_error(&entry->error);
    g_clear_pointer(&entry->notices, g_ptr_array_unref);
    g_free(entry->key);
    g_free(entry);
}

ResultCache *result_cache_new(void)
{
    ResultCache *cache = g_new(ResultCache, 1);
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->changed);
    cache->entries = g_ptr_array_new_with_free_func(entry_free);
    return cache;
}

void result_cache_free(ResultCache *cache)
{
    g_ptr_array_unref(cache->entries);
    g_cond_clear(&cache->changed);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static Entry *entry_for(ResultCache *cache, const ResultKind *kind, const char *key)
{
    for (unsigned i = 0; i < cache->entries->len; i++) {
        Entry *entry = cache->entries->pdata[i];
        if (entry->kind == kind && g_str_equal(entry->key, key))
            return entry;
    }
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){ kind, g_strdup(key) };
    g_ptr_array_add(cache->entries, entry);
    return entry;
}

static GPtrArray *take_notices(Job *job)
{
    return job ? job_take_notices(job) : g_ptr_array_new();
}

static void give_notices(Job *job, const GPtrArray *notices)
{
    for (unsigned i = 0; i < notices->len; i++)
        job_notice(job, "%s", (const char *)notices->pdata[i]);
}

/* Called with the lock held, which it lets go meanwhile. It leaves @entry unknown if stopped. */
static void compute(ResultCache *cache, Entry *entry, void *subject, const void *options, Job *job)
{
    entry->is_computing = true;
    g_mutex_unlock(&cache->lock);

    g_autoptr(GPtrArray) earlier = take_notices(job);
    g_autoptr(GError) error = NULL;
    void *result = entry->kind->compute(subject, options, job, &error);
    g_assert(!result != !error);
    g_autoptr(GPtrArray) notices = take_notices(job);
    give_notices(job, earlier);

    g_mutex_lock(&cache->lock);
    if (result || !job_is_cancelled(job)) {
        entry->result = result;
        entry->error = g_steal_pointer(&error);
        entry->notices = g_steal_pointer(&notices);
    }
    entry->is_computing = false;
    g_cond_broadcast(&cache->changed);
}

void *result_cache_get(ResultCache *cache, const ResultKind *kind, const char *key, void *subject,
                       const void *options, Job *job, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = entry_for(cache, kind, key);
    while (!entry->notices) {
        if (entry->is_computing ? !job_step(job, kind->stage, 0, 0, error) : !job_check(job, error))
            return NULL;
        if (entry->is_computing)
            g_cond_wait_until(&cache->changed, &cache->lock, g_get_monotonic_time() + WAIT_US);
        else
            compute(cache, entry, subject, options, job);
    }

    give_notices(job, entry->notices);
    if (entry->result)
        return g_atomic_rc_box_acquire(entry->result);
    g_propagate_error(error, g_error_copy(entry->error));
    return NULL;
}
