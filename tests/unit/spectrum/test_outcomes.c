#include "spectrum/test_outcomes.h"

#include "tests/unit/unit.h"

static const char report[] =
    "<testsuites><testsuite>"
    "<testcase classname='tests.test_io.Reader' name='test_eof[a.b]'><failure/></testcase>"
    "<testcase classname='tests.test_io.Reader' name='test_eof[a-b]'/>"
    "<testcase classname='tests.test_io' name='test_open'/>"
    "<testcase classname='tests.test_net' name='test_open'><error/></testcase>"
    "<testcase classname='org.x.SumTest' name='add()'><flakyFailure/></testcase>"
    "<testcase classname='ring' name='ring' status='notrun'/>"
    "<testcase name='later'><skipped/></testcase><error/>"
    "</testsuite></testsuites>";

static TestOutcomes *read_report(void)
{
    g_autoptr(Input) input = unit_input(slice_of(report));
    TestOutcomes *outcomes = test_outcomes_new();
    ck_assert(test_outcomes_read(outcomes, input, NULL, NULL));
    return outcomes;
}

TEST(a_case_is_found_by_the_names_that_tools_give_it)
{
    const struct {
        const char *name;
        TestOutcome expected;
    } cases[] = {
        { "tests/test_io.py::Reader::test_eof[a.b]", TEST_FAILED },
        { "tests/test_io.py::Reader::test_eof[a-b]", TEST_PASSED },
        { "test_io.Reader.test_eof", TEST_FAILED },
        { "Reader_test_eof_a_b_", TEST_FAILED },
        { "pkg.tests.test_io.test_open", TEST_PASSED },
        { "test_net.test_open", TEST_FAILED },
        { "org.x.SumTest#add", TEST_PASSED },
        { "ring", TEST_SKIPPED },
        { "later", TEST_SKIPPED },
        { "test_open", TEST_UNKNOWN },
        { "test_disk.test_open", TEST_UNKNOWN },
        { "", TEST_UNKNOWN },
    };
    g_autoptr(TestOutcomes) outcomes = read_report();
    for (EACH(c, cases))
        ck_assert_msg(test_outcomes_find(outcomes, c->name) == c->expected, "%s", c->name);
}

TEST(a_failure_is_unfound_until_it_is_looked_up)
{
    g_autoptr(TestOutcomes) outcomes = read_report();
    test_outcomes_find(outcomes, "test_eof");
    ck_assert_str_eq(test_outcomes_unfound_failure(outcomes), "tests.test_net.test_open");
    test_outcomes_find(outcomes, "test_net.test_open");
    ck_assert_ptr_null(test_outcomes_unfound_failure(outcomes));
}
