/*
 * The functions that --case names follow no convention, so a case has failed only where something
 * shows it: what it printed, the end of its process, or a line with its name. What it returns shows
 * nothing, since 0 is a pass in one harness and a failure in the next.
 */
#include "record/framework.h"

#include "base/pattern.h"

/* The call that @outer made on the way to the stack @inner; NO_CALL if it is not on that way. */
static uint32_t call_under(const Episodes *episodes, uint32_t outer, uint32_t inner)
{
    while (inner != NO_CALL && episodes_call(episodes, inner)->caller != outer)
        inner = episodes_call(episodes, inner)->caller;
    return inner;
}

/* A case that ends in a tail call is no longer on the stack, and the product is in its place. */
static bool has_ended_process(const Episodes *episodes, const Episode *opening)
{
    uint32_t harness = episodes_call(episodes, opening->marked)->caller;
    uint32_t crash = call_under(episodes, harness, opening->crash);
    if (call_under(episodes, harness, opening->exit) == opening->marked || crash == opening->marked)
        return true;
    return crash != NO_CALL &&
           !symbols_is_test(episodes->symbols, episodes_call(episodes, crash)->function);
}

/* A harness that forks for each case has the child's status for a verdict. */
static bool has_failing_process(const Episodes *episodes, const Episode *opening)
{
    const GPtrArray *own = g_hash_table_lookup(episodes->by_process, opening->process);
    unsigned cases = 0;
    for (unsigned i = 0; !opening->process->words && i < own->len; i++)
        cases += ((const Episode *)own->pdata[i])->mark == FRAMEWORK_NAMED;
    return cases == 1 && opening->process->status > 0;
}

static unsigned count_of(GHashTable *counts, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
}

static void count(GHashTable *counts, const char *name)
{
    g_hash_table_insert(counts, g_strdup(name), GUINT_TO_POINTER(count_of(counts, name) + 1));
}

static GHashTable *counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* For each word, how many of the lines that tell of a failure have it. */
static GHashTable *count_failing_words(const char *results)
{
    g_autoptr(Pattern) failure = pattern_builtin(RESULTS_FAILURE_WORDS);
    g_autoptr(Pattern) denial =
        pattern_builtin("(?i)\\b(?:pass(?:ed)?|(?<!not )ok|todo|skip(?:ped)?|(?:0|no) fail\\w*|"
                        "fail\\w*[:=] *0|expected (?:to )?fail\\w*|as expected)\\b");
    g_autoptr(Pattern) word = pattern_builtin("\\w+");
    GHashTable *counts = counts_new();
    for (Slice rest = slice_of(results ? results : ""); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (!pattern_find(failure, line, 0) || pattern_find(denial, line, 0))
            continue;
        for (size_t from = 0; pattern_find(word, line, from);) {
            Slice found = pattern_group(word, 0);
            g_autofree char *text = slice_dup(found);
            count(counts, text);
            from = (size_t)(found.data - line.data) + found.len;
        }
    }
    return counts;
}

static const char *last_word_of(const Case *test)
{
    const char *colon = strrchr(test->name, ':');
    return colon ? colon + 1 : test->name;
}

/* Where a function was called more often than it is said to have failed, no call's fate is known.
 */
static void fail_by_name(const char *results, GPtrArray *cases)
{
    g_autoptr(GHashTable) lines = count_failing_words(results);
    g_autoptr(GHashTable) calls = counts_new();
    g_autoptr(GHashTable) failures = counts_new();
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        count(calls, last_word_of(test));
        if (test->outcome == TEST_FAILED)
            count(failures, last_word_of(test));
    }
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const char *name = last_word_of(test);
        if (test->outcome == TEST_PASSED && count_of(lines, name) && !count_of(failures, name))
            test->outcome =
                count_of(lines, name) >= count_of(calls, name) ? TEST_FAILED : TEST_UNKNOWN;
    }
}

void judge_named(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        const Episode *opening = test->opening;
        const Symbol *function = case_marked(episodes, test);
        symbols_mark_function_as_test(function);
        test->name = g_strdup(function->name.bare);
        bool has_failed = opening->outcome == TEST_FAILED || has_ended_process(episodes, opening) ||
                          has_failing_process(episodes, opening);
        test->outcome = has_failed ? TEST_FAILED : TEST_PASSED;
    }

    /* Programs may share their output and their names, so one that passed takes no line. */
    if (program->outcome == TEST_FAILED)
        fail_by_name(program->results, cases);
}
