#include "logs/early_errors.h"

#include "logs/log_reader.h"
#include "tests/unit/unit.h"

TEST(only_the_first_of_each_new_kind_of_error_is_posted)
{
    g_autoptr(Input) passed = unit_input(BYTES("starting\nerror: known to be harmless\n"));
    g_autoptr(Input) failed = unit_input(BYTES("starting\n"
                                               "error: known to be harmless\n"
                                               "a quiet novelty\n"
                                               "\n"
                                               "error: cannot open block 7\n"
                                               "error: cannot open block 8\n"
                                               "fatal: giving up\n"));
    g_autoptr(Job) job = job_new(NULL, NULL);
    job_watch(job, &log_partial, NULL);
    LogOptions options = { 0 };
    g_autoptr(LogReader) reader = log_reader_new(&options);
    ck_assert(log_reader_add(reader, passed, false, true, job, NULL));
    ck_assert_ptr_null(job_take_partial(job));
    ck_assert(log_reader_add(reader, failed, true, true, job, NULL));

    EarlyErrors *errors = job_take_partial(job);
    ck_assert_ptr_eq(errors->input, failed);
    ck_assert_uint_eq(errors->lines->len, 2);
    ck_assert_uint_eq(g_array_index(errors->lines, uint32_t, 0), 4);
    ck_assert_uint_eq(g_array_index(errors->lines, uint32_t, 1), 6);
    early_errors_free(errors);
}
