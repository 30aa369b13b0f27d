#include "investigation/result_cache.h"

#include "tests/unit/unit.h"

#include <stdatomic.h>

#define THREADS 8

static void number_free(void *number)
{
    g_atomic_rc_box_release(number);
}

/* Counts its calls in @calls, and fails with @problem if that is given. */
static void *count_call(void *calls, const void *problem, Job *job, GError **error)
{
    int number = ++*(atomic_int *)calls;
    job_notice(job, "call %d", number);
    if (problem)
        error_set(error, ERROR_FAILED, "%s", (const char *)problem);
    return problem ? NULL : g_atomic_rc_box_dup(sizeof number, &number);
}

static const ResultKind counting = { "Counting", count_call, number_free };

typedef struct {
    ResultCache *cache;
    atomic_int calls;
} Shared;

static void *ask(void *data)
{
    Shared *shared = data;
    return result_cache_get(shared->cache, &counting, "", &shared->calls, NULL, NULL, NULL);
}

TEST(threads_that_ask_at_once_share_one_result)
{
    Shared shared = { result_cache_new(), 0 };
    GThread *threads[THREADS];
    for (EACH(thread, threads))
        *thread = g_thread_new("asker", ask, &shared);
    for (EACH(thread, threads)) {
        int *number = g_thread_join(*thread);
        ck_assert_int_eq(*number, 1);
        number_free(number);
    }
    ck_assert_int_eq(shared.calls, 1);
    result_cache_free(shared.cache);
}

TEST(a_later_job_gets_the_error_and_the_notices)
{
    Shared shared = { result_cache_new(), 0 };
    for (int i = 0; i < 2; i++) {
        g_autoptr(Job) job = job_new(NULL, NULL);
        g_autoptr(GError) error = NULL;
        ck_assert(
            !result_cache_get(shared.cache, &counting, "", &shared.calls, "no luck", job, &error));
        assert_error_has(error, "no luck");
        g_autoptr(GPtrArray) notices = job_take_notices(job);
        assert_new_str_eq(unit_join_lines(notices), "call 1\n");
    }
    result_cache_free(shared.cache);
}

static void *stop_first_call(void *calls, const void *options, Job *job, GError **error)
{
    if (!*(atomic_int *)calls)
        job_cancel(job);
    return count_call(calls, job_is_cancelled(job) ? "stopped" : options, job, error);
}

TEST(work_that_was_stopped_is_done_by_the_next_who_asks)
{
    static const ResultKind stopping = { "Counting", stop_first_call, number_free };
    Shared shared = { result_cache_new(), 0 };
    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!result_cache_get(shared.cache, &stopping, "", &shared.calls, NULL, job, &error));
    ck_assert(error_is(error, ERROR_CANCELLED));

    int *number = result_cache_get(shared.cache, &stopping, "", &shared.calls, NULL, NULL, NULL);
    ck_assert_int_eq(*number, 2);
    number_free(number);
    result_cache_free(shared.cache);
}
