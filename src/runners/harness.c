#include "runners/harness.h"

Failure *harness_add(Failures *failures, Slice name, TestOutcome outcome, Slice output)
{
    g_autofree char *key = slice_dup(name);
    if (failures_find(failures, key))
        return NULL;

    if (outcome == TEST_PASSED)
        failures_pass(failures, name);
    else if (outcome == TEST_SKIPPED)
        failures_skip(failures, name);
    if (outcome != TEST_FAILED)
        return NULL;

    Failure *failure = failures_add(failures, name, (Slice){ 0 });
    failure->output = g_string_free(run_output_clean(output), false);
    return failure;
}

void harness_explain(Failure *failure, const char *kind, Slice message)
{
    failure_set(&failure->kind, slice_of(kind));
    failure_set(&failure->message, message);
}
