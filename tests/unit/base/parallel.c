#include "base/parallel.h"

#include "tests/unit/unit.h"

#define ITEMS 500

static void count_visit(size_t index, void *visits)
{
    g_atomic_int_inc((int *)visits + index);
}

static void cancel_at_once(size_t index, void *job)
{
    ck_assert_uint_eq(index, 0);
    job_cancel(job);
}

TEST(each_item_runs_once_on_any_number_of_threads)
{
    const unsigned thread_counts[] = { 0, 1, 7 };
    for (EACH(threads, thread_counts)) {
        int visits[ITEMS] = { 0 };
        ck_assert(parallel_for(ITEMS, *threads, count_visit, visits, "Working", NULL, NULL));
        for (EACH(count, visits))
            ck_assert_int_eq(*count, 1);
    }
}

TEST(an_empty_batch_succeeds)
{
    ck_assert(parallel_for(0, 4, NULL, NULL, "Working", NULL, NULL));
}

TEST(no_item_starts_after_a_cancel)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = job_new(NULL, NULL);
    ck_assert(!parallel_for(ITEMS, 1, cancel_at_once, job, "Working", job, &error));
    ck_assert(error_is(error, ERROR_CANCELLED));
}
