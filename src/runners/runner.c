#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"
#include "runners/rows.h"
#include "runners/shell_line.h"
#include "runners/signature.h"
#include "spectrum/junit.h"

static const Runner *const runners[] = {
    /* Harnesses. */
    &runner_automake,
    &runner_ctest,
    &runner_meson,
    &runner_prove,

    /* Python. */
    &runner_pytest,
    &runner_unittest,

    /* Java. */
    &runner_surefire,
    &runner_gradle,

    /* Go, Rust and JavaScript. */
    &runner_go_test,
    &runner_cargo_test,
    &runner_nextest,
    &runner_node_test,
    &runner_jest,
    &runner_vitest,
    &runner_mocha,

    /* C and C++. */
    &runner_googletest,
    &runner_catch2,
    &runner_doctest,
    &runner_check,
    &runner_cmocka,
    &runner_unity,

    /* What many runners can write. */
    &runner_bats,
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

/* A test gives paths from the folder in which it was built, which is above its log. */
static void find_own_signature(Failure *failure, const RunOutput *output)
{
    g_autofree char *log = g_strdup(failure->hidden_log);
    signature_find(failure, slice_of(failure->output ? failure->output : ""), output);
    for (char *end; log && failure->path && (end = strrchr(log, '/')) && end != log;) {
        *end = '\0';
        g_autofree char *path = run_output_project_path(output, log, failure->path);
        if (!g_str_equal(path, failure->path)) {
            failure_set(&failure->path, slice_of(path));
            break;
        }
    }
}

/* Adds what is known of @known, a harness's @test or a case within it, as the failure @name. */
static void add_part(Failures *failures, const char *name, const Failure *known,
                     const Failure *test, const RunOutput *output)
{
    Failure *part =
        failures_add(failures, slice_of(name), slice_of(known->output ? known->output : ""));
    part->runner = g_strdup(test->runner);
    part->id = g_strdup(test->id ? test->id : test->name);
    part->command = g_strdup(test->command);
    part->hidden_log = g_strdup(test->hidden_log);
    part->path = g_strdup(known->path);
    part->line = known->line;
    part->site = g_strdup(known->site);
    part->has_crashed = known->has_crashed;

    /* A case that was running when time ran out has nothing to say for itself. */
    const Failure *cause = known->kind || known->message ? known : test;
    part->kind = g_strdup(cause->kind);
    part->message = g_strdup(cause->message);
    find_own_signature(part, output);
}

/*
 * Puts in the place of a harness's failed test the cases of a framework that failed within it. They
 * are selected through that test.
 */
static void add_test_of_harness(Failures *failures, const Failure *test, const RunOutput *output)
{
    g_auto(RunOutput)
        own = { slice_of(test->output ? test->output : ""), .status = 1, .root = output->root };
    g_autoptr(Failures) cases = own.text.len ? read_ranks(&own, RANK_FRAMEWORK) : failures_new();
    failures->is_cut_short |= cases->is_cut_short;
    if (!cases->all->len)
        add_part(failures, test->name, test, test, output);

    /* A harness that runs each case alone has named it already. */
    bool is_alone = cases->all->len == 1 && !cases->passed && !cases->skipped;
    for (unsigned i = 0; i < cases->all->len; i++) {
        const Failure *inner = failures_at(cases, i);
        bool is_named = is_alone && g_str_has_suffix(test->name, inner->name);
        g_autofree char *name = g_strconcat(test->name, is_named ? NULL : "/", inner->name, NULL);
        add_part(failures, name, inner, test, output);
    }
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

/* A harness can be told to print the logs of the tests that fail. */
static void forget_printed_logs(Failures *failures, const RunOutput *output)
{
    for (unsigned i = 0; i < MIN(failures->all->len, LIMIT_RANKED_OUTPUTS); i++) {
        Failure *failure = failures_at(failures, i);
        if (failure->hidden_log && failure->output &&
            memmem(output->text.data, output->text.len, failure->output, strlen(failure->output)))
            g_clear_pointer(&failure->hidden_log, g_free);
    }
}

Failures *runners_read(RunOutput *output, Job *job)
{
    /* A report quotes what its tests printed, which is not for the other rows to read. */
    bool is_report = junit_is_report(slice_trim_start(output->text));
    Failures *failures = read_ranks(output, is_report ? RANK_REPORT : RANK_HARNESS);
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        signature_find(failure, slice_of(failure->output ? failure->output : ""), output);
    }
    forget_printed_logs(failures, output);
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

void runners_note_unread(const Failures *failures, const RunOutput *output, Job *job)
{
    /* A command that a signal ended did not get to print its results. */
    if (!failures->runners->len && failures->all->len && output->status <= 128 &&
        failures_at(failures, 0)->scope == FAILURE_COMMAND && failures_at(failures, 0)->output)
        job_notice(job, "no test could be read from what the command printed; the log is kept");
}

static TestCommand copy_of(const TestCommand *command)
{
    return (TestCommand){ g_strdupv(command->words), g_strdupv(command->environment),
                          command->folder };
}

/* Whether a word of @narrow, such as a script, sets a variable through which it selects. */
static bool overrides_selection(const TestCommand *narrow, const TestCommand *whole)
{
    for (char **setting = narrow->environment; *setting; setting++) {
        if (g_strv_contains((const char *const *)whole->environment, *setting))
            continue;
        g_autofree char *source =
            g_strdup_printf("\\b%.*s=", (int)strcspn(*setting, "="), *setting);
        g_autoptr(Pattern) assignment = pattern_builtin(source);
        for (char **word = narrow->words; *word; word++)
            if (pattern_find(assignment, slice_of(*word), 0))
                return true;
    }
    return false;
}

static bool select_tests(const Runner *runner, const GPtrArray *tests, TestCommand *command);

/* Narrows the last command of the script that @command gives to a shell. */
static bool select_in_script(const Runner *runner, const GPtrArray *tests, TestCommand *command)
{
    int at = shell_line_find(command->words);
    g_autoptr(ShellLine) line =
        at < 0 ? NULL : shell_line_parse(command->words[at], command->folder);
    if (!line)
        return false;

    g_auto(TestCommand) last = { shell_line_words(line), g_strdupv(command->environment),
                                 shell_line_folder(line), command->words[at] };
    char *script = select_tests(runner, tests, &last) ? shell_line_replace(line, last.words) : NULL;
    if (!script)
        return false;
    g_free(command->words[at]);
    command->words[at] = script;
    g_strfreev(command->environment);
    command->environment = g_steal_pointer(&last.environment);
    return true;
}

static bool select_tests(const Runner *runner, const GPtrArray *tests, TestCommand *command)
{
    return select_in_script(runner, tests, command) || runner->select(tests, command);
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

    g_auto(TestCommand) narrow = copy_of(command);
    if (!runner || !runner->select || !select_tests(runner, tests, &narrow) ||
        overrides_selection(&narrow, command))
        return false;
    test_command_clear(command);
    command->words = g_steal_pointer(&narrow.words);
    command->environment = g_steal_pointer(&narrow.environment);
    return true;
}

char *runners_select_line(const GPtrArray *failures, const TestCommand *whole)
{
    g_auto(TestCommand) narrow = copy_of(whole);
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
