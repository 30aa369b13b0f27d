#include "investigation/causes.h"

#include "git/commit.h"

const char *certainty_name(Certainty certainty)
{
    static const char *const names[] = {
        [CERTAINTY_GUESS] = "guess",
        [CERTAINTY_LIKELY] = "likely",
        [CERTAINTY_PROVEN] = "proven",
    };
    return names[certainty];
}

static void hunk_clear(void *data)
{
    FaultyHunk *hunk = data;
    g_free(hunk->path);
    g_free(hunk->function);
    g_free(hunk->diff);
}

static void cause_free(void *data)
{
    Cause *cause = data;
    g_ptr_array_unref(cause->tests);
    g_array_unref(cause->hunks);
    g_free(cause->patch);
    g_free(cause);
}

Causes *causes_new(const char *command)
{
    Causes *causes = g_atomic_rc_box_new0(Causes);
    causes->command = g_strdup(command);
    causes->all = g_ptr_array_new_with_free_func(cause_free);
    causes->candidates = g_array_new(false, false, sizeof(Oid));
    return causes;
}

Causes *causes_ref(Causes *causes)
{
    return g_atomic_rc_box_acquire(causes);
}

static void causes_clear(void *data)
{
    Causes *causes = data;
    g_free(causes->command);
    g_free(causes->problem);
    g_ptr_array_unref(causes->all);
    g_array_unref(causes->candidates);
}

void causes_free(Causes *causes)
{
    g_atomic_rc_box_release_full(causes, causes_clear);
}

Cause *causes_add(Causes *causes)
{
    Cause *cause = g_new0(Cause, 1);
    cause->tests = g_ptr_array_new_with_free_func(g_free);
    cause->hunks = g_array_new(false, false, sizeof(FaultyHunk));
    g_array_set_clear_func(cause->hunks, hunk_clear);
    g_ptr_array_add(causes->all, cause);
    return cause;
}

const Cause *causes_find(const Causes *causes, const Oid *commit)
{
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++)
        if (commit_is_same(&cause->commit, commit))
            return cause;
    return NULL;
}
