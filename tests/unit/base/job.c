#include "base/job.h"

#include "base/job_watch.h"
#include "tests/unit/unit.h"

TEST(a_cancelled_job_fails_its_next_step)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = job_new(NULL, NULL);
    ck_assert(job_step(job, "Working", 1, 2, NULL));
    job_cancel(job);
    ck_assert(!job_step(job, "Working", 2, 2, &error));
    ck_assert(error_is(error, ERROR_CANCELLED));
}

TEST(a_null_job_never_stops)
{
    job_notice(NULL, "unheard");
    ck_assert(job_step(NULL, "Working", 1, 2, NULL));
}

TEST(notices_are_handed_over_once_in_order_without_repeats)
{
    g_autoptr(Job) job = job_new(NULL, NULL);
    for (int i = 0; i < 3; i++)
        job_notice(job, "notice %d", i % 2);

    g_autoptr(GPtrArray) notices = job_take_notices(job);
    g_autoptr(GPtrArray) later = job_take_notices(job);
    ck_assert_uint_eq(notices->len, 2);
    ck_assert_str_eq(notices->pdata[1], "notice 1");
    ck_assert_uint_eq(later->len, 0);
}

TEST(progress_tells_only_what_is_known)
{
    assert_new_str_eq(progress_describe(&(Progress){ "Fixes", 12, 400, 2 }),
                      "Fixes 12 of 400 (3%), 2 s");
    assert_new_str_eq(progress_describe(&(Progress){ "Fixes", 12, 0, 2 }), "Fixes 12, 2 s");
    assert_new_str_eq(progress_describe(&(Progress){ "Fixes", 0, 0, 2 }), "Fixes, 2 s");
}

TEST(a_watcher_gets_the_latest_partial_result_of_its_kind_once)
{
    static const PartialKind text = { g_free }, other = { g_free };
    g_autoptr(Job) job = job_new(NULL, NULL);
    job_watch(job, &text, g_strdup("earlier"));
    ck_assert(!job_is_watched(job, &other) && !job_is_watched(NULL, &text));
    ck_assert_ptr_null(job_earlier_partial(job, &other));
    ck_assert_str_eq(job_earlier_partial(job, &text), "earlier");

    job_post_partial(job, g_strdup("first"));
    job_post_partial(job, g_strdup("second"));
    assert_new_str_eq(job_take_partial(job), "second");
    ck_assert_ptr_null(job_take_partial(job));
}

TEST(a_held_stage_hides_the_steps_of_its_parts)
{
    g_autoptr(Job) job = job_new(NULL, NULL);
    ck_assert_str_eq(job_progress(job).stage, "Working");
    job_hold_stage(job, "Fixes");
    job_step(job, "Fixes", 3, 9, NULL);
    job_step(job, "Lines", 70, 80, NULL);
    ck_assert_uint_eq(job_progress(job).done, 3);

    job_hold_stage(job, NULL);
    job_step(job, "Lines", 70, 80, NULL);
    ck_assert_str_eq(job_progress(job).stage, "Lines");
}
