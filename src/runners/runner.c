#include "base/text.h"
#include "runners/rows.h"
#include "runners/signature.h"

static const Runner *const runners[] = {
    /* Harnesses. */

    /* Python. */
    &runner_pytest,

    /* Java. */

    /* Go, Rust and JavaScript. */

    /* C++. */

    /* What many runners can write. */
    &runner_tap,
    &runner_junit_xml,
};

const Runner *runner_at(size_t index)
{
    return index < G_N_ELEMENTS(runners) ? runners[index] : NULL;
}

const Runner *runner_find(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(runners); i++)
        if (g_str_equal(runners[i]->name, name))
            return runners[i];
    return NULL;
}

static bool has_tests(const Failures *failures)
{
    return failures->all->len || failures->passed || failures->skipped;
}

static Failures *read_ranks(RunOutput *output, RunnerRank first);

/*
 * Puts in the place of a harness's failed test the cases of a framework that failed within it. They
 * are selected through that test.
 */
static void add_test_of_harness(Failures *failures, Failure *test, const RunOutput *output)
{
    g_auto(RunOutput)
        own = { slice_of(test->output ? test->output : ""), .status = 1, .root = output->root };
    g_autoptr(Failures) cases = read_ranks(&own, RANK_FRAMEWORK);
    for (unsigned i = 0; i < cases->all->len; i++) {
        Failure *inner = failures_at(cases, i);
        failure_set(&inner->runner, slice_of(test->runner));
        g_free(inner->id);
        inner->id = g_strdup(test->id ? test->id : test->name);
        inner->hidden_log = g_strdup(test->hidden_log);
    }

    /* A harness that runs each case alone has named it already. */
    Failure *only = cases->all->len == 1 ? failures_at(cases, 0) : NULL;
    g_autofree char *prefix = g_strconcat(test->name, "/", NULL);
    if (only && strstr(test->name, only->name)) {
        failure_set(&only->name, slice_of(test->name));
        *prefix = '\0';
    }
    cases->passed = cases->skipped = 0;
    if (cases->all->len) {
        unsigned passed = failures->passed, skipped = failures->skipped;
        failures_absorb(failures, cases, prefix);
        failures->passed = passed;
        failures->skipped = skipped;
        return;
    }

    Failure *copy = failures_add(failures, slice_of(test->name), (Slice){ 0 });
    Failure blank = *copy;
    *copy = *test;
    *test = blank;
}

static Failures *with_cases(Failures *tests, const RunOutput *output)
{
    Failures *failures = failures_new();
    for (unsigned i = 0; i < tests->all->len; i++)
        add_test_of_harness(failures, failures_at(tests, i), output);
    failures_drop_failed(tests);
    failures_absorb(failures, tests, "");
    return failures;
}

static void read_row(const Runner *runner, RunOutput *output, Failures *failures)
{
    g_autoptr(Failures) found = failures_new();
    if (!runner->read(output, found))
        return;

    g_ptr_array_add(found->runners, (char *)g_intern_static_string(runner->name));
    for (unsigned i = 0; i < found->all->len; i++)
        if (!failures_at(found, i)->runner)
            failures_at(found, i)->runner = g_strdup(runner->name);
    g_autoptr(Failures) finer = runner->rank == RANK_HARNESS ? with_cases(found, output) : NULL;
    failures_absorb(failures, finer ? finer : found, "");
}

static Failures *read_ranks(RunOutput *output, RunnerRank first)
{
    Failures *failures = failures_new();
    for (RunnerRank rank = first; rank < RANK_COUNT; rank++) {
        if (has_tests(failures) && (failures->all->len || !output->status))
            break;

        /* Tests that have been counted once are not counted again in another form. */
        g_autoptr(Failures) found = failures_new();
        for (size_t i = 0; i < G_N_ELEMENTS(runners); i++)
            if (runners[i]->rank == rank)
                read_row(runners[i], output, found);
        if (found->all->len || !has_tests(failures))
            failures_absorb(failures, found, "");
    }
    return failures;
}

Failures *runners_read(RunOutput *output, Job *job)
{
    Failures *failures = read_ranks(output, RANK_HARNESS);
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        signature_find(failure, slice_of(failure->output ? failure->output : ""), output);
    }
    if (!output->status || failures->all->len || signature_find_build_failure(failures, output))
        return failures;

    if (failures->runners->len && !has_tests(failures))
        job_notice(job, "%s ran, but no test could be read from what it printed; the log is kept",
                   (const char *)failures->runners->pdata[0]);
    Failure *failure = failures_add(failures, slice_of("the command"), output->text);
    failure->scope = FAILURE_COMMAND;
    signature_find(failure, output->text, output);
    return failures;
}

bool runners_select(const GPtrArray *failures, TestCommand *command)
{
    const Runner *runner = NULL;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        if (i && runner != runner_find(failure->runner))
            return false;
        runner = runner_find(failure->runner);
        if (g_hash_table_add(seen, failure->id ? failure->id : failure->name))
            g_ptr_array_add(tests, failure->id ? failure->id : failure->name);
    }
    return runner && runner->select && runner->select(tests, command);
}

char *runners_select_line(const GPtrArray *failures, const TestCommand *whole)
{
    g_auto(TestCommand)
        narrow = { g_strdupv(whole->words), g_strdupv(whole->environment), whole->folder };
    if (!runners_select(failures, &narrow))
        return NULL;

    g_autoptr(GString) line = g_string_new(NULL);
    for (char **setting = narrow.environment; *setting; setting++) {
        if (g_strv_contains((const char *const *)whole->environment, *setting))
            continue;
        int name = (int)strcspn(*setting, "=");
        g_autofree char *value = text_shell_word(*setting + name + 1);
        g_string_append_printf(line, "%.*s=%s ", name, *setting, value);
    }
    for (char **word = narrow.words; *word; word++) {
        g_autofree char *quoted = text_shell_word(*word);
        g_string_append_printf(line, "%s%s", quoted, word[1] ? " " : "");
    }
    return g_strdup(line->str);
}
