#include "runners/groups.h"

/* Tests ran much the same code if they share this part of the functions of the one that ran fewer.
 */
#define LEAST_OVERLAP 0.25

/* Past so many of one signature, stacks part no further, which keeps the cost linear. */
#define MOST_GROUPS_OF_SIGNATURE 20

/* Runners and recorders part a test's names in their own ways: "A.b", "A#b", "A::b" or "A/b". */
static char *words_of(const char *name)
{
    GString *words = g_string_new(NULL);
    for (const char *at = name; *at; at++)
        if (!strchr(".#:/() ", *at))
            g_string_append_c(words, *at);
        else if (words->len && words->str[words->len - 1] != '/')
            g_string_append_c(words, '/');
    if (words->len && words->str[words->len - 1] == '/')
        g_string_truncate(words, words->len - 1);
    return g_string_free(words, false);
}

/* Files @test under its words and under each of their endings, unless another has that too. */
static void file_test(GHashTable *by_words, const Test *test)
{
    g_autofree char *words = words_of(test->name);
    for (const char *at = words; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL) {
        bool is_shared = at != words && g_hash_table_contains(by_words, at);
        g_hash_table_insert(by_words, g_strdup(at), is_shared ? NULL : (Test *)test);
    }
}

GHashTable *groups_match_tests(const Failures *failures, const Spectrum *spectrum)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed) {
            g_hash_table_insert(by_name, test->name, (Test *)test);
            file_test(by_words, test);
        }
    }

    GHashTable *matches = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < failures->all->len; i++) {
        const Failure *failure = failures_at(failures, i);
        g_autofree char *words = words_of(failure->name);
        Test *test = g_hash_table_lookup(by_name, failure->name);
        for (const char *at = words; !test && at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
            test = g_hash_table_lookup(by_words, at);
        if (!test && failure->id)
            test = g_hash_table_lookup(by_name, failure->id);
        if (test)
            g_hash_table_insert(matches, failure->name, test);
    }
    return matches;
}

static void take_crash_site(Failure *failure, const Spectrum *spectrum, const Test *test)
{
    if (failure->site || !test->crash || !failure->kind || !g_str_has_prefix(failure->kind, "SIG"))
        return;
    Slice function = names_get(spectrum->functions, spectrum_node(spectrum, test->crash)->function);
    Slice path = slice_cut(&function, ':');
    failure_set(&failure->site, function);
    failure->has_crashed |= !failure->path;
    if (!failure->path)
        failure_set(&failure->path, path);
}

/* No runner named a test, so the recorded ones share what is known of the command's failure. */
static void add_recorded_tests(Failures *failures, const Spectrum *spectrum)
{
    g_autoptr(Failures) tests = failures_new();
    const Failure *whole = failures->all->len ? failures_at(failures, 0) : &(Failure){ 0 };
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (!test->failed)
            continue;
        Failure *failure = failures_add(tests, slice_of(test->name), (Slice){ 0 });
        if (spectrum->failed > 1)
            continue;
        failure->message = g_strdup(whole->message);
        failure->path = g_strdup(whole->path);
        failure->line = whole->line;
        failure->kind = g_strdup(whole->kind);
        failure->site = g_strdup(whole->site);
        failure->has_crashed = whole->has_crashed;
    }
    failures_drop_failed(failures);
    failures_absorb(failures, tests, "");
    failures->passed = MAX(failures->passed, spectrum->passed);
}

void groups_take_recorded(Failures *failures, const Spectrum *spectrum)
{
    if (spectrum->failed && !failures_has_tests(failures))
        add_recorded_tests(failures, spectrum);

    /* A harness counts a program that passed as one test, though its failures are single cases. */
    if (spectrum->failed && spectrum->failed == failures->all->len &&
        spectrum->passed > failures->passed + failures->skipped)
        failures->passed = spectrum->passed;

    g_autoptr(GHashTable) tests = groups_match_tests(failures, spectrum);
    for (unsigned i = 0; i < failures->all->len; i++) {
        const Test *test = g_hash_table_lookup(tests, failures_at(failures, i)->name);
        if (test)
            take_crash_site(failures_at(failures, i), spectrum, test);
    }
}

typedef struct {
    GPtrArray *members;
    GHashTable *functions; /* those that its first member ran */
} Group;

static void group_free(void *data)
{
    Group *group = data;
    g_ptr_array_unref(group->members);
    g_hash_table_unref(group->functions);
    g_free(group);
}

static GHashTable *functions_of(const Spectrum *spectrum, const Test *test)
{
    GHashTable *functions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; test && i < test->udcs->len; i++)
        for (uint32_t at = g_array_index(test->udcs, uint32_t, i); at != STACK_ROOT;
             at = spectrum_node(spectrum, at)->caller)
            g_hash_table_add(functions,
                             GUINT_TO_POINTER(spectrum_node(spectrum, at)->function + 1));
    return functions;
}

/* A test with no stacks is like any. */
static bool ran_alike(GHashTable *one, GHashTable *other)
{
    unsigned shared = 0, fewest = MIN(g_hash_table_size(one), g_hash_table_size(other));
    GHashTableIter each;
    g_hash_table_iter_init(&each, one);
    for (void *function; g_hash_table_iter_next(&each, &function, NULL);)
        shared += g_hash_table_contains(other, function) != 0;
    return shared >= LEAST_OVERLAP * fewest;
}

/* Lends the group among @alike, those of one signature, for a test that ran @functions. */
static Group *group_for(GPtrArray *groups, GPtrArray *alike, GHashTable *functions)
{
    for (unsigned i = 0; i < alike->len; i++)
        if (i + 1 == MOST_GROUPS_OF_SIGNATURE ||
            ran_alike(functions, ((Group *)alike->pdata[i])->functions))
            return alike->pdata[i];

    Group *group = g_new(Group, 1);
    *group = (Group){ g_ptr_array_new(), g_hash_table_ref(functions) };
    g_ptr_array_add(groups, group);
    g_ptr_array_add(alike, group);
    return group;
}

static int largest_first(const void *left, const void *right)
{
    return COMPARE((*(Group *const *)right)->members->len, (*(Group *const *)left)->members->len);
}

void groups_number(Failures *failures, const Spectrum *spectrum)
{
    g_autoptr(GHashTable) tests = spectrum ? groups_match_tests(failures, spectrum) : NULL;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_signature =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        g_autofree char *signature = failure_signature(failure);
        if (!g_hash_table_contains(by_signature, signature))
            g_hash_table_insert(by_signature, g_strdup(signature), g_ptr_array_new());

        /* Failures that arose in one function of the product are alike, however they got there. */
        const Test *test =
            tests && !failure->site ? g_hash_table_lookup(tests, failure->name) : NULL;
        g_autoptr(GHashTable) functions = functions_of(spectrum, test);
        Group *group = group_for(groups, g_hash_table_lookup(by_signature, signature), functions);
        g_ptr_array_add(group->members, failure);
    }

    g_ptr_array_sort(groups, largest_first);
    for (unsigned number = 1; number <= groups->len; number++) {
        const GPtrArray *members = ((const Group *)groups->pdata[number - 1])->members;
        for (unsigned i = 0; i < members->len; i++)
            ((Failure *)members->pdata[i])->group = number;
    }
}
