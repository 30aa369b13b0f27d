#include "ui/panes/changed_functions.h"

#include "investigation/links.h"
#include "investigation/verdict.h"
#include "proof/reversal.h"

static void add_functions(GHashTable *changed, const char *path, const Source *source,
                          uint32_t first, uint32_t count)
{
    const Function *last = NULL;
    for (uint32_t line = first; source && line < first + count; line++) {
        const Function *function = source_function_at(source, line);
        if (function && function != last)
            g_hash_table_add(changed, g_strjoin(":", path, function->name, NULL));
        last = function;
    }
}

ChangedFunctions *changed_functions_find(Investigation *failure, Repo *repo, Job *job,
                                         GError **error)
{
    g_autoptr(SuspectCommits) commits = investigation_commits(failure, job, error);
    if (!commits)
        return NULL;

    const CommitRange *range = &commits->range;
    g_autoptr(Reversal) since =
        oid_is_set(&range->base) ? reversal_new(repo, &range->base, &range->tip, job, NULL) : NULL;
    GHashTable *changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; since && i < since->hunks->len; i++) {
        const ChangedFile *file = reversal_hunk(since, i)->file;
        const Hunk *lines = &reversal_hunk(since, i)->lines;
        add_functions(changed, file->path, file->old_source, lines->old_start, lines->old_count);
        add_functions(changed, file->path, file->new_source, lines->new_start, lines->new_count);
    }
    g_autoptr(Verdict) verdict = verdict_reach_blame(failure, job, NULL);
    char *blamed = verdict ? g_strdup(verdict->function.name) : NULL;
    return g_memdup2(&(ChangedFunctions){ g_steal_pointer(&commits), changed, blamed },
                     sizeof(ChangedFunctions));
}

void changed_functions_free(ChangedFunctions *functions)
{
    suspect_commits_free(functions->commits);
    g_hash_table_unref(functions->changed);
    g_free(functions->blamed);
    g_free(functions);
}

bool changed_functions_has(const ChangedFunctions *functions, const Suspect *suspect)
{
    g_autofree char *path = slice_dup(suspect_path(suspect));
    g_autofree char *identifier = slice_dup(links_identifier(suspect->name));
    g_autofree char *name = g_strjoin(":", path, identifier, NULL);
    return functions && g_hash_table_contains(functions->changed, name);
}

size_t changed_functions_rank(const ChangedFunctions *functions, const Suspect *suspect)
{
    for (size_t i = 0; functions && suspect_function_at(functions->commits, i); i++)
        if (g_str_equal(suspect_function_at(functions->commits, i)->name, suspect->name))
            return i + 1;
    return 0;
}
