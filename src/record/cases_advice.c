#include "record/cases_advice.h"

/* Fewer functions of one form are as likely to be helpers. */
#define LEAST_CASES 3

/* The set of the Symbols of tests that @test called; NULL if anything began a case in it. */
static GHashTable *test_functions_of(const Episodes *episodes, const Case *test)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < test->episodes->len; i++) {
        const Episode *episode = test->episodes->pdata[i];
        if (episode->mark != FRAMEWORK_NONE)
            return NULL;
        for (unsigned at = 0; at < episode->visits->len; at++) {
            const Call *call = episodes_call(episodes, episode_visit(episode, at)->call);
            if (symbols_is_test(episodes->symbols, call->function))
                g_hash_table_add(functions, (void *)call->function);
        }
    }
    return g_steal_pointer(&functions);
}

static unsigned count_matches(const GList *functions, const char *pattern)
{
    unsigned count = 0;
    for (; functions; functions = functions->next)
        count += function_name_matches(&((const Symbol *)functions->data)->name, pattern);
    return count;
}

static bool suggest_pattern(const Case *test, const GList *functions, Job *job)
{
    static const char *const patterns[] = { "test_*", "*_test", "test[A-Z]*", "Test*", "check_*" };
    const char *best = NULL;
    unsigned most = LEAST_CASES - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        unsigned count = count_matches(functions, patterns[i]);
        if (count > most) {
            best = patterns[i];
            most = count;
        }
    }
    if (best)
        job_notice(job,
                   "%s counts as one test; --case '%s' would treat %u of its functions as tests",
                   test->name, best, most);
    return best;
}

static bool explain_hooks(const Case *test, const GList *functions, Job *job)
{
    for (; functions; functions = functions->next) {
        const Symbol *function = functions->data;
        if (symbol_is_catch_case(function) || strstr(function->name.bare, "DOCTEST_ANON_")) {
            job_notice(job,
                       "%s counts as one test: the cases of doctest and Catch2 are told apart only "
                       "without --full-stacks",
                       test->name);
            return true;
        }
    }
    return false;
}

void cases_advice_suggest(const Episodes *episodes, const GPtrArray *cases, Job *job)
{
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        g_autoptr(GHashTable) set =
            test->outcome == TEST_FAILED ? test_functions_of(episodes, test) : NULL;
        g_autoptr(GList) functions = set ? g_hash_table_get_keys(set) : NULL;
        if (episodes->are_first_hits ? suggest_pattern(test, functions, job)
                                     : explain_hooks(test, functions, job))
            return;
    }
}

static bool has_begun_case(const Episodes *episodes, const char *pattern)
{
    GHashTableIter processes;
    g_hash_table_iter_init(&processes, episodes->by_process);
    for (void *value; g_hash_table_iter_next(&processes, NULL, &value);) {
        const GPtrArray *own = value;
        for (unsigned i = 0; i < own->len; i++) {
            const Episode *episode = own->pdata[i];
            if (episode->mark == FRAMEWORK_NAMED && episode->marked != NO_CALL &&
                function_name_matches(&episodes_call(episodes, episode->marked)->function->name,
                                      pattern))
                return true;
        }
    }
    return false;
}

void cases_advice_check_patterns(const Episodes *episodes, char *const *patterns, Job *job)
{
    for (; patterns && *patterns; patterns++)
        if (!has_begun_case(episodes, *patterns))
            job_notice(job,
                       "--case '%s' matched no function that was called outside another test; one "
                       "that is inlined needs -g",
                       *patterns);
}
