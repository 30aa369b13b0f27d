#include "base/parallel.h"

#include <stdatomic.h>

#define MAX_THREADS 256

typedef struct {
    size_t count;
    ItemFunc run;
    void *data;
    const char *stage;
    Job *job;
    atomic_size_t started, finished;
} Batch;

static void *work(void *data)
{
    Batch *batch = data;
    while (job_step(batch->job, batch->stage, batch->finished, batch->count, NULL)) {
        size_t index = batch->started++;
        if (index >= batch->count)
            break;
        batch->run(index, batch->data);
        batch->finished++;
    }
    return NULL;
}

bool parallel_for(size_t count, unsigned threads, ItemFunc run, void *data, const char *stage,
                  Job *job, GError **error)
{
    Batch batch = { .count = count, .run = run, .data = data, .stage = stage, .job = job };
    size_t wanted = threads ? threads : g_get_num_processors();
    wanted = MIN(wanted, MAX_THREADS);

    /* The calling thread works too, so the batch ends even if no other can be started. */
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (size_t i = 1; i < MIN(wanted, count); i++) {
        GThread *thread = g_thread_try_new("batch", work, &batch, NULL);
        if (thread)
            g_ptr_array_add(helpers, thread);
    }

    work(&batch);
    for (unsigned i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    return job_check(job, error);
}
