#include "record/advice.h"

#include "record/cases_advice.h"
#include "record/hooks_advice.h"
#include "record/run_language.h"
#include "record/tracer_advice.h"

#include <signal.h>

static bool has_stacks(const Spectrum *spectrum)
{
    return spectrum->nodes->len > 1;
}

static bool lacks_java_agent(const Findings *findings)
{
    if (!findings->plan->probes || !journal_find_program(findings->journal, "java"))
        return false;
    g_autofree char *agent = g_build_filename(findings->plan->probes, JAVA_AGENT, NULL);
    return !g_file_test(agent, G_FILE_TEST_EXISTS);
}

/* No compiled code of the project was seen to run, and no interpreter ran a test. */
static void explain_silence(const Findings *findings, Job *job)
{
    RunLanguage language = run_language_find(findings->plan, findings->journal);
    if (language.name && !language.runners)
        job_notice(job,
                   "no stacks: they are recorded for C, C++, Go, Rust, Python, Java and "
                   "JavaScript, and not for %s",
                   language.name);
    else if (language.name && !language.is_compiled)
        job_notice(job, "no stacks: no test of %s ran", language.runners);
    else if (findings->plan->wants_full_stacks)
        hooks_advice_explain_silence(findings, job);
    else
        tracer_advice_explain_silence(findings, job);
}

static void explain_no_stacks(const Findings *findings, Job *job)
{
    const Omissions *omissions = symbols_omissions(findings->episodes->symbols);
    bool has_calls = g_hash_table_size(findings->episodes->by_process);
    bool has_tests = findings->recording->spectrum->tests->len;
    if (!has_calls && has_tests) {
        job_notice(job,
                   "no stacks: the tests called nothing under %s; start culprit in the project, "
                   "and test its sources rather than an installed copy",
                   findings->plan->root);
    } else if (!has_calls) {
        explain_silence(findings, job);
    } else if (omissions->outside) {
        job_notice(job,
                   "no stacks: %s lies outside %s; start culprit in the sources, as in "
                   "culprit -C SOURCES run -- make -C BUILD check",
                   omissions->outside, findings->plan->root);
    } else if (!has_tests) {
        job_notice(job, "no test results: the project's code ran, but no test was seen to finish; "
                        "run the tests directly, and in the foreground");
    } else if (!omissions->stripped && !omissions->gone &&
               !journal_find_gap(findings->journal, GAP_STRIPPED)) {
        job_notice(job, "no stacks: only the tests' own functions were seen to run; what they test "
                        "may be an installed copy, or inlined and built without -g");
    }
}

static void explain_stacks(const Findings *findings, Job *job)
{
    bool is_empty = !has_stacks(findings->recording->spectrum);
    if (is_empty && lacks_java_agent(findings))
        job_notice(job, "no stacks: this culprit was built without its Java agent; install a JDK "
                        "and ASM (default-jdk-headless and libasm-java), and install it again");
    else if (is_empty && !findings->is_explained)
        explain_no_stacks(findings, job);

    g_autofree char *doubtful = symbols_doubtful_test(findings->episodes->symbols);
    if (doubtful)
        job_notice(job,
                   "%s is left out because its name looks like a test's; to include it, keep the "
                   "tests in a folder such as tests/",
                   doubtful);
    if (findings->plan->wants_full_stacks)
        hooks_advice_explain_gaps(findings, job);
    else
        tracer_advice_explain_gaps(findings, job);
}

void advice_give(const Findings *findings, Job *job)
{
    const Recording *recording = findings->recording;
    if (!findings->plan->needs_no_stacks)
        explain_stacks(findings, job);
    cases_advice_check_patterns(findings->episodes, findings->plan->cases, job);

    if (recording->status && has_stacks(recording->spectrum) && !recording->spectrum->failed)
        job_notice(
            job, "the command failed, but no recorded test did; culprit log ranks what it printed");

    if (!recording->status && recording->spectrum->failed)
        job_notice(job, "the command succeeded, but a test's own status or output says that it "
                        "failed, so this run counts as red");
    if (launch_exit_code(recording->status) == launch_exit_code(SIGINT) &&
        recording->spectrum->failed)
        job_notice(job, "interrupted: a test that was running counts as failed, with its stack");
}
