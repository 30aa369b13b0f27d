#include "runners/failures.h"

#include "base/limits.h"

typedef struct {
    TestOutcome outcome;
    Failure *failure; /* if it failed */
} Entry;

static void failure_free(void *data)
{
    Failure *failure = data;
    char *strings[] = { failure->name,       failure->runner, failure->id,   failure->message,
                        failure->path,       failure->kind,   failure->site, failure->output,
                        failure->hidden_log, failure->command };
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_free(failure);
}

Failures *failures_new(void)
{
    Failures *failures = g_atomic_rc_box_new0(Failures);
    failures->all = g_ptr_array_new_with_free_func(failure_free);
    failures->runners = g_ptr_array_new();
    failures->tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return failures;
}

Failures *failures_ref(Failures *failures)
{
    return g_atomic_rc_box_acquire(failures);
}

static void failures_clear(void *data)
{
    Failures *failures = data;
    g_ptr_array_unref(failures->all);
    g_ptr_array_unref(failures->runners);
    g_free(failures->only_failing);
    g_hash_table_unref(failures->tests);
}

void failures_free(Failures *failures)
{
    g_atomic_rc_box_release_full(failures, failures_clear);
}

/* A test that is tried again has mostly just failed, so the search starts at the end. */
static void forget_failure(Failures *failures, const Failure *failure)
{
    unsigned at = failures->all->len;
    while (failures->all->pdata[--at] != failure)
        continue;
    g_ptr_array_remove_index(failures->all, at);
}

/* Takes @name and @failure. */
static void note(Failures *failures, char *name, TestOutcome outcome, Failure *failure)
{
    g_assert((outcome == TEST_FAILED) == (failure != NULL));
    const Entry *earlier = g_hash_table_lookup(failures->tests, name);
    if (earlier) {
        failures->passed -= earlier->outcome == TEST_PASSED && failures->passed;
        failures->skipped -= earlier->outcome == TEST_SKIPPED && failures->skipped;
        if (earlier->failure)
            forget_failure(failures, earlier->failure);
    }

    failures->passed += outcome == TEST_PASSED;
    failures->skipped += outcome == TEST_SKIPPED;
    if (failure)
        g_ptr_array_add(failures->all, failure);
    g_hash_table_replace(failures->tests, name,
                         g_memdup2(&(Entry){ outcome, failure }, sizeof(Entry)));
}

/* The cause is at the start of a long output or at its end, so whole lines go from the middle. */
static char *shortened(Slice output)
{
    size_t half = LIMIT_TEST_OUTPUT_BYTES / 2;
    if (output.len <= 2 * half)
        return g_utf8_make_valid(output.len ? output.data : "", (gssize)output.len);

    const char *cut = memrchr(output.data, '\n', half);
    Slice head = slice_head(output, cut ? (size_t)(cut - output.data) : half);
    Slice tail = slice_skip(output, output.len - half);
    if (memchr(tail.data, '\n', tail.len - 1))
        slice_cut(&tail, '\n');
    g_autofree char *both =
        g_strdup_printf("%.*s\n[...]\n%.*s", (int)head.len, head.data, (int)tail.len, tail.data);
    return g_utf8_make_valid(both, -1);
}

Failure *failures_add(Failures *failures, Slice name, Slice output)
{
    Failure *failure = g_new0(Failure, 1);
    failure->name = slice_dup(name);
    failure->output = slice_trim(output).len ? shortened(output) : NULL;
    note(failures, slice_dup(name), TEST_FAILED, failure);
    return failure;
}

void failures_pass(Failures *failures, Slice name)
{
    note(failures, slice_dup(name), TEST_PASSED, NULL);
}

void failures_skip(Failures *failures, Slice name)
{
    note(failures, slice_dup(name), TEST_SKIPPED, NULL);
}

TestOutcome failures_outcome(const Failures *failures, const char *name)
{
    const Entry *entry = g_hash_table_lookup(failures->tests, name);
    return entry ? entry->outcome : TEST_UNKNOWN;
}

Failure *failures_find(const Failures *failures, const char *name)
{
    const Entry *entry = g_hash_table_lookup(failures->tests, name);
    return entry ? entry->failure : NULL;
}

GList *failures_test_names(const Failures *failures)
{
    return g_hash_table_get_keys(failures->tests);
}

static gboolean has_failed(void *name G_GNUC_UNUSED, void *entry, void *data G_GNUC_UNUSED)
{
    return ((const Entry *)entry)->outcome == TEST_FAILED;
}

void failures_drop_failed(Failures *failures)
{
    g_hash_table_foreach_remove(failures->tests, has_failed, NULL);
    g_ptr_array_set_size(failures->all, 0);
}

void failures_absorb(Failures *failures, Failures *other, const char *prefix)
{
    unsigned passed = other->passed, skipped = other->skipped;
    GHashTableIter each;
    g_hash_table_iter_init(&each, other->tests);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        TestOutcome outcome = ((const Entry *)value)->outcome;
        passed -= outcome == TEST_PASSED && passed;
        skipped -= outcome == TEST_SKIPPED && skipped;
        if (outcome != TEST_FAILED)
            note(failures, g_strconcat(prefix, name, NULL), outcome, NULL);
    }
    g_hash_table_remove_all(other->tests);
    failures->passed += passed;
    failures->skipped += skipped;
    failures->is_cut_short |= other->is_cut_short;

    size_t count;
    g_autofree Failure **moved = (Failure **)g_ptr_array_steal(other->all, &count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = moved[i]->name;
        moved[i]->name = g_strconcat(prefix, name, NULL);
        note(failures, g_strdup(moved[i]->name), TEST_FAILED, moved[i]);
    }
    for (unsigned i = 0; i < other->runners->len; i++)
        if (!g_ptr_array_find(failures->runners, other->runners->pdata[i], NULL))
            g_ptr_array_add(failures->runners, other->runners->pdata[i]);
}

static char *rewritten(const char *text, FailureRewrite rewrite, void *data)
{
    return text && rewrite ? rewrite(text, data) : g_strdup(text);
}

static void add_copy(Failures *failures, const Failure *old, FailureRewrite rewrite, void *data)
{
    Failure *copy = g_memdup2(old, sizeof *old);
    char **texts[] = {
        &copy->name, &copy->runner, &copy->id,     &copy->message,    &copy->path,
        &copy->kind, &copy->site,   &copy->output, &copy->hidden_log, &copy->command
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = rewritten(*texts[i], rewrite, data);
    note(failures, g_strdup(copy->name), TEST_FAILED, copy);
}

static Failures *with_counts_of(const Failures *failures)
{
    Failures *copy = failures_new();
    copy->passed = failures->passed;
    copy->skipped = failures->skipped;
    copy->left_out = failures->left_out;
    copy->is_cut_short = failures->is_cut_short;
    g_ptr_array_extend(copy->runners, failures->runners, NULL, NULL);
    return copy;
}

Failures *failures_subset(const Failures *failures, const GPtrArray *names)
{
    Failures *subset = with_counts_of(failures);
    for (unsigned i = 0; i < names->len; i++) {
        g_assert(failures_find(failures, names->pdata[i]));
        add_copy(subset, failures_find(failures, names->pdata[i]), NULL, NULL);
    }
    subset->left_out += failures->all->len - subset->all->len;
    return subset;
}

Failures *failures_rewrite(const Failures *failures, FailureRewrite rewrite, void *data)
{
    Failures *copy = with_counts_of(failures);
    copy->only_failing = rewritten(failures->only_failing, rewrite, data);
    for (unsigned i = 0; i < failures->all->len; i++)
        add_copy(copy, failures_at(failures, i), rewrite, data);

    /* The others are counted already. */
    GHashTableIter each;
    g_hash_table_iter_init(&each, failures->tests);
    for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);) {
        g_autofree char *new_name = ((Entry *)entry)->failure ? NULL : rewrite(name, data);
        if (new_name && !g_hash_table_contains(copy->tests, new_name))
            g_hash_table_insert(copy->tests, g_steal_pointer(&new_name),
                                g_memdup2(entry, sizeof(Entry)));
    }
    return copy;
}

void failure_set(char **field, Slice value)
{
    g_autofree char *old = *field; /* @value may lie in it */
    value = slice_head(slice_trim(value), LIMIT_TEST_MESSAGE_BYTES);
    *field = value.len ? g_utf8_make_valid(value.data, (gssize)value.len) : NULL;
}

bool failure_is_leak(const Failure *failure)
{
    return failure->kind && (g_str_equal(failure->kind, "leaked") ||
                             g_str_equal(failure->kind, "detected memory leaks"));
}

bool function_is_allocator(const char *name)
{
    static const char *const signs[] = { "malloc", "calloc",  "realloc", "zalloc",
                                         "strdup", "strndup", "memdup",  "operator new" };
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(lower, signs[i]))
            return true;
    return g_str_has_suffix(lower, "alloc");
}

bool failure_same_signature(const Failure *one, const Failure *other)
{
    return one->scope == other->scope && g_strcmp0(one->kind, other->kind) == 0 &&
           g_strcmp0(one->site, other->site) == 0;
}

char *failure_signature(const Failure *failure)
{
    return g_strconcat(failure->kind ? failure->kind : "failure", failure->site ? " in " : NULL,
                       failure->site, NULL);
}
