#include "proof/target.h"

#include "base/pattern.h"
#include "runners/runner.h"

/* The shell could not run the command, or could not find it. */
static bool did_not_start(const Target *target, int status)
{
    return status > STATUS_SKIP && status <= STATUS_LAST_BAD && status != target->status;
}

static TargetResult compare_status(const Target *target, int status)
{
    if (status == STATUS_SKIP || status > STATUS_LAST_BAD || did_not_start(target, status))
        return RESULT_UNKNOWN;
    return status ? RESULT_FAILS : RESULT_PASSES;
}

static char *without_numbers(const char *message)
{
    g_autoptr(Pattern) number = pattern_builtin("0x[0-9a-f]+|/tmp/\\S+|\\d[\\d.]*");
    GString *text = g_string_new(NULL);
    pattern_replace(number, slice_of(message ? message : ""), "_", text);
    return g_string_free(text, false);
}

/* A site is not always known. Of a command that names no tests, only the message tells which
 * failed. */
static TargetResult compare_failures(const Failure *wanted, const Failure *seen)
{
    bool is_same = wanted->scope == seen->scope && g_strcmp0(wanted->kind, seen->kind) == 0 &&
                   (!wanted->site || !seen->site || g_str_equal(wanted->site, seen->site));
    if (is_same && wanted->scope == FAILURE_COMMAND && !wanted->kind) {
        g_autofree char *one = without_numbers(wanted->message);
        g_autofree char *other = without_numbers(seen->message);
        is_same = g_str_equal(one, other);
    }
    return is_same ? RESULT_FAILS : RESULT_FAILS_OTHERWISE;
}

/* How the test @name ended or, for a case such as "program/case", what holds it. */
static TestOutcome outcome_of_holder(const Failures *seen, const char *name)
{
    g_autofree char *holder = g_strdup(name);
    for (char *slash; (slash = strrchr(holder, '/'));) {
        *slash = '\0';
        if (failures_outcome(seen, holder) != TEST_UNKNOWN)
            return failures_outcome(seen, holder);
    }
    return TEST_UNKNOWN;
}

/* Many runners only count the tests that pass. A harness names them all. */
static bool passes_unnamed(const Target *target, const Failure *wanted, const Failures *seen,
                           int status)
{
    const Runner *runner = runner_find(wanted->runner);
    bool has_run = seen->passed || (!status && seen->runners->len && !seen->skipped);
    bool may_be_skipped =
        target->is_selected && seen->skipped && seen->passed + seen->all->len < target_size(target);
    bool is_built = !seen->all->len || failures_at(seen, 0)->scope != FAILURE_BUILD;
    return has_run && is_built && !may_be_skipped && !seen->is_cut_short &&
           !(runner && runner->rank == RANK_HARNESS);
}

static TargetResult compare_test(const Target *target, const Failure *wanted, const Failures *seen,
                                 int status)
{
    TestOutcome outcome = failures_outcome(seen, wanted->name);
    if (outcome == TEST_FAILED)
        return compare_failures(wanted, failures_find(seen, wanted->name));
    if (outcome == TEST_UNKNOWN)
        outcome = outcome_of_holder(seen, wanted->name);

    bool passes = outcome == TEST_PASSED ||
                  (outcome == TEST_UNKNOWN && passes_unnamed(target, wanted, seen, status));
    return passes ? RESULT_PASSES : RESULT_UNKNOWN;
}

static TargetResult compare_whole(const Target *target, const Failure *wanted, const Failures *seen,
                                  int status)
{
    if (!status || (wanted->scope == FAILURE_BUILD && failures_has_tests(seen)))
        return RESULT_PASSES;
    const Failure *first = failures_at(seen, 0);

    /* "meson test" ends with the status that skips whenever its build fails. */
    bool is_skipped = status == STATUS_SKIP && wanted->scope != FAILURE_BUILD;
    if (first->scope != wanted->scope || is_skipped || did_not_start(target, status))
        return RESULT_UNKNOWN;
    return compare_failures(wanted, first);
}

char *target_compare(const Target *target, const Failures *seen, int status)
{
    char *outcomes = g_strnfill(target_size(target), (char)compare_status(target, status));
    for (unsigned i = 0; target->failures && i < target->failures->all->len; i++) {
        const Failure *wanted = failures_at(target->failures, i);
        outcomes[i] = (char)(wanted->scope == FAILURE_TEST ? compare_test : compare_whole)(
            target, wanted, seen, status);
    }
    return outcomes;
}

char *focus_new(const Target *target)
{
    return g_strnfill(target_size(target), FOCUS_ON);
}

size_t focus_count(const char *focus, const char *outcomes, TargetResult outcome)
{
    size_t count = 0;
    for (size_t i = 0; focus[i] && outcomes[i]; i++)
        count += focus[i] == FOCUS_ON && outcomes[i] == (char)outcome;
    return count;
}

bool focus_passes(const char *focus, const char *outcomes)
{
    return focus_count(focus, outcomes, RESULT_PASSES) == focus_count(focus, focus, FOCUS_ON);
}

Tested focus_judge(char *focus, const char *outcomes, bool is_lenient)
{
    TargetResult telling = RESULT_PASSES;
    if (focus_count(focus, outcomes, RESULT_FAILS))
        telling = RESULT_FAILS;
    else if (focus_count(focus, outcomes, RESULT_FAILS_OTHERWISE))
        telling = RESULT_FAILS_OTHERWISE;
    if (!focus_count(focus, outcomes, telling) ||
        (telling == RESULT_FAILS_OTHERWISE && !is_lenient))
        return TESTED_SKIP;

    for (size_t i = 0; focus[i] && outcomes[i]; i++)
        if (outcomes[i] != (char)telling)
            focus[i] = FOCUS_OFF;
    return telling == RESULT_PASSES ? TESTED_GOOD : TESTED_BAD;
}
