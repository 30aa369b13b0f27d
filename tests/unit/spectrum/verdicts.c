#include "spectrum/verdicts.h"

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

static Verdicts *read_report(void)
{
    g_autoptr(Input) input = unit_input(slice_of(report));
    Verdicts *verdicts = verdicts_new();
    ck_assert(verdicts_read(verdicts, input, NULL, NULL));
    return verdicts;
}

TEST(a_case_is_found_by_the_names_that_tools_give_it)
{
    const struct {
        const char *name;
        Verdict expected;
    } cases[] = {
        { "tests/test_io.py::Reader::test_eof[a.b]", VERDICT_FAILED },
        { "tests/test_io.py::Reader::test_eof[a-b]", VERDICT_PASSED },
        { "test_io.Reader.test_eof", VERDICT_FAILED },
        { "Reader_test_eof_a_b_", VERDICT_FAILED },
        { "pkg.tests.test_io.test_open", VERDICT_PASSED },
        { "test_net.test_open", VERDICT_FAILED },
        { "org.x.SumTest#add", VERDICT_PASSED },
        { "ring", VERDICT_SKIPPED },
        { "later", VERDICT_SKIPPED },
        { "test_open", VERDICT_UNKNOWN },
        { "test_disk.test_open", VERDICT_UNKNOWN },
        { "", VERDICT_UNKNOWN },
    };
    g_autoptr(Verdicts) verdicts = read_report();
    for (EACH(c, cases))
        ck_assert_msg(verdicts_find(verdicts, c->name) == c->expected, "%s", c->name);
}

TEST(a_failure_is_unfound_until_it_is_looked_up)
{
    g_autoptr(Verdicts) verdicts = read_report();
    verdicts_find(verdicts, "test_eof");
    ck_assert_str_eq(verdicts_unfound_failure(verdicts), "tests.test_net.test_open");
    verdicts_find(verdicts, "test_net.test_open");
    ck_assert_ptr_null(verdicts_unfound_failure(verdicts));
}
