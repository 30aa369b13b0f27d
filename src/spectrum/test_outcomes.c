#include "spectrum/test_outcomes.h"

#include "spectrum/junit.h"

/* What parts a name, where its parameters have not begun. */
#define SEPARATORS "./:# "
#define PARAMETER_STARTS "[("

/* Each ending of a name is copied, so a name has only so many, and a long one none. */
#define MOST_ENDINGS 32
#define LONGEST_WITH_ENDINGS 65536

typedef struct {
    char *name; /* "classname.name" */
    char *suites;
    TestOutcome outcome;
    bool is_found;
} Case;

struct TestOutcomes {
    GPtrArray *cases;
    GHashTable *by_name;   /* a key of a whole name, to a GPtrArray of its cases */
    GHashTable *by_ending; /* the same, for each ending of a name */
    GHashTable *by_suite;  /* the same, for a name after one or more of its suites */
};

static void case_free(void *data)
{
    Case *test = data;
    g_free(test->name);
    g_free(test->suites);
    g_free(test);
}

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

TestOutcomes *test_outcomes_new(void)
{
    TestOutcomes *outcomes = g_new(TestOutcomes, 1);
    *outcomes = (TestOutcomes){ g_ptr_array_new_with_free_func(case_free), index_new(), index_new(),
                                index_new() };
    return outcomes;
}

void test_outcomes_free(TestOutcomes *outcomes)
{
    g_hash_table_unref(outcomes->by_name);
    g_hash_table_unref(outcomes->by_ending);
    g_hash_table_unref(outcomes->by_suite);
    g_ptr_array_unref(outcomes->cases);
    g_free(outcomes);
}

static size_t bare_length(const char *name)
{
    return strcspn(name, PARAMETER_STARTS);
}

/* @name without its first part, or NULL if it has only one. */
static const char *next_ending(const char *name)
{
    size_t part = strcspn(name, SEPARATORS PARAMETER_STARTS);
    size_t gap = strspn(name + part, SEPARATORS);
    return gap && bare_length(name + part + gap) ? name + part + gap : NULL;
}

static unsigned most_endings(const char *name)
{
    return strlen(name) <= LONGEST_WITH_ENDINGS ? MOST_ENDINGS : 0;
}

typedef enum {
    KEY_EXACT, /* the parameters stay as they are */
    KEY_LOOSE, /* only their words do */
    KEY_BARE,  /* they are left out */
} KeyKind;

/* The words of @name, with one underscore for whatever lies between them. */
static char *key_of(const char *name, KeyKind kind)
{
    size_t end = kind == KEY_LOOSE ? strlen(name) : bare_length(name);
    GString *key = g_string_new(NULL);
    bool is_after_gap = false;
    for (size_t i = 0; i < end; i++) {
        if (strncmp(name + i, ".py::", strlen(".py::")) == 0)
            i += strlen(".py");
        bool is_gap = g_ascii_ispunct(name[i]) || g_ascii_isspace(name[i]);
        if (!is_gap && is_after_gap && key->len)
            g_string_append_c(key, '_');
        if (!is_gap)
            g_string_append_c(key, name[i]);
        is_after_gap = is_gap;
    }
    return g_string_free(g_string_append(key, kind == KEY_EXACT ? name + end : ""), false);
}

static void index_add(GHashTable *index, const char *name, Case *test)
{
    for (KeyKind kind = KEY_EXACT; kind <= KEY_BARE; kind++) {
        g_autofree char *key = key_of(name, kind);
        GPtrArray *cases = g_hash_table_lookup(index, key);
        if (!cases) {
            cases = g_ptr_array_new();
            g_hash_table_insert(index, g_steal_pointer(&key), cases);
        }
        if (!cases->len || cases->pdata[cases->len - 1] != test)
            g_ptr_array_add(cases, test);
    }
}

/* Files @test under each ending of its suites, with @name after that. */
static void index_suites(TestOutcomes *outcomes, Case *test, const char *name)
{
    unsigned left = most_endings(name);
    for (const char *suites = test->suites; suites && left--; suites = next_ending(suites)) {
        g_autofree char *whole = g_strconcat(suites, ".", name, NULL);
        index_add(outcomes->by_suite, whole, test);
    }
}

static void add_case(TestOutcomes *outcomes, const JUnitCase *read)
{
    Case *test = g_new(Case, 1);
    *test = (Case){ junit_case_name(read), g_strdup(read->suites), .outcome = read->outcome };
    g_ptr_array_add(outcomes->cases, test);
    index_add(outcomes->by_name, test->name, test);
    unsigned left = most_endings(test->name);
    for (const char *ending = test->name; left-- && (ending = next_ending(ending));)
        index_add(outcomes->by_ending, ending, test);

    if (!*read->suites || g_str_equal(read->suites, read->group))
        return;
    index_suites(outcomes, test, read->name);
    if (*read->group)
        index_suites(outcomes, test, test->name);
}

bool test_outcomes_read(TestOutcomes *outcomes, Input *input, Job *job, GError **error)
{
    g_autoptr(GPtrArray) cases = junit_read(input, job, error);
    for (unsigned i = 0; cases && i < cases->len; i++)
        add_case(outcomes, cases->pdata[i]);
    return cases != NULL;
}

static const GPtrArray *index_find(GHashTable *index, const char *name)
{
    g_autofree char *exact = key_of(name, KEY_EXACT), *loose = key_of(name, KEY_LOOSE);
    const GPtrArray *cases = g_hash_table_lookup(index, exact);
    return cases ? cases : g_hash_table_lookup(index, loose);
}

static bool is_same_test(const Case *a, const Case *b)
{
    return g_str_equal(a->suites, b->suites) &&
           slice_equal((Slice){ a->name, bare_length(a->name) },
                       (Slice){ b->name, bare_length(b->name) });
}

/* Either name may have more folders or packages in front than the other. */
TestOutcome test_outcomes_find(TestOutcomes *outcomes, const char *name)
{
    const GPtrArray *cases = index_find(outcomes->by_name, name);
    if (!cases)
        cases = index_find(outcomes->by_ending, name);
    if (!cases)
        cases = index_find(outcomes->by_suite, name);
    unsigned left = most_endings(name);
    for (const char *ending = name; !cases && left-- && (ending = next_ending(ending));) {
        cases = index_find(outcomes->by_name, ending);
        if (!cases)
            cases = index_find(outcomes->by_suite, ending);
    }
    if (!cases)
        return TEST_UNKNOWN;

    const Case *first = cases->pdata[0];
    TestOutcome outcome = first->outcome;
    for (unsigned i = 1; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (test->outcome != first->outcome && !is_same_test(test, first))
            return TEST_UNKNOWN;
        outcome = MAX(outcome, test->outcome);
    }
    for (unsigned i = 0; i < cases->len; i++)
        ((Case *)cases->pdata[i])->is_found = true;
    return outcome;
}

unsigned test_outcomes_count_unfound(const TestOutcomes *outcomes)
{
    unsigned count = 0;
    for (unsigned i = 0; i < outcomes->cases->len; i++) {
        const Case *test = outcomes->cases->pdata[i];
        count += !test->is_found && (test->outcome == TEST_PASSED || test->outcome == TEST_FAILED);
    }
    return count;
}

const char *test_outcomes_example(const TestOutcomes *outcomes)
{
    return outcomes->cases->len ? ((const Case *)outcomes->cases->pdata[0])->name : NULL;
}

const char *test_outcomes_unfound_failure(const TestOutcomes *outcomes)
{
    for (unsigned i = 0; i < outcomes->cases->len; i++) {
        const Case *test = outcomes->cases->pdata[i];
        if (test->outcome == TEST_FAILED && !test->is_found)
            return test->name;
    }
    return NULL;
}
