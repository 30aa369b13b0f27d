#include "eval/miss.h"

#include "git/file_history.h"
#include "git/stats.h"
#include "git/tree.h"
#include "szz/trace.h"

const char *miss_place_name(MissPlace place)
{
    static const char *const names[MISS_PLACE_COUNT] = {
        "ghost_fix",        "ghost_origin", "change_history",
        "function_history", "file_history", "outside",
    };
    return names[place];
}

/* Adds the functions of @side that hold any of @count lines from @start, or the gap before it. */
static void add_functions(GHashTable *names, Side *side, uint32_t start, uint32_t count)
{
    const GArray *functions = source_functions(side_source(side));
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (function->first_line < start + count && function->last_line >= start)
            g_hash_table_add(names, g_strdup(function->name));
    }
}

/* The names of the functions that the commit of @file changed in it. */
static GHashTable *changed_functions(Patchwork *patchwork, const FileVersion *file, GError **error)
{
    Edit *edit = patchwork_edit(patchwork, file, error);
    const Hunks *hunks = edit ? hunks_between(patchwork->repo, &edit->old.file.blob,
                                              &edit->new.file.blob, DIFF_EXACT, error)
                              : NULL;
    if (!hunks)
        return NULL;

    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < hunks->count && !hunks->is_binary; i++) {
        add_functions(names, &edit->old, hunks->items[i].old_start, hunks->items[i].old_count);
        add_functions(names, &edit->new, hunks->items[i].new_start, hunks->items[i].new_count);
    }
    return names;
}

static gboolean is_in(void *name, void *value G_GNUC_UNUSED, void *names)
{
    return g_hash_table_contains(names, name);
}

/* Lowers @place if the origin is in the history of @file, which the fix changed. */
static bool look_in_file(Patchwork *undoing, Patchwork *origin, const FileVersion *file,
                         MissPlace *place, GError **error)
{
    g_autoptr(GArray) history = file_history(undoing->repo, file, undoing->job, error);
    for (unsigned i = 0; history && i < history->len; i++) {
        const FileVersion *version = &g_array_index(history, FileChange, i).new;
        if (!oid_equal(&version->commit, &origin->commit.oid))
            continue;

        g_autoptr(GHashTable) fixed = changed_functions(undoing, file, error);
        g_autoptr(GHashTable) broken = fixed ? changed_functions(origin, version, error) : NULL;
        if (!broken)
            return false;
        *place =
            g_hash_table_find(fixed, is_in, broken) ? MISS_FUNCTION_HISTORY : MISS_FILE_HISTORY;
    }
    return history != NULL;
}

static bool look_in_files(Repo *repo, const Oid *fix, const Oid *origin, MissPlace *place, Job *job,
                          GError **error)
{
    g_autoptr(Patchwork) undoing = patchwork_new_reversed(repo, fix, job, error);
    g_autoptr(Patchwork) bringing = undoing ? patchwork_new(repo, origin, job, error) : NULL;
    const GArray *changes = bringing ? patchwork_changes(undoing, error) : NULL;

    *place = MISS_OUTSIDE;
    for (unsigned i = 0; changes && i < changes->len && *place != MISS_FUNCTION_HISTORY; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileVersion file = { *commit_parent(&undoing->commit, 0), change->old_path,
                             change->old_blob };
        if (file.path && !look_in_file(undoing, bringing, &file, place, error))
            return false;
    }
    return changes != NULL;
}

bool miss_locate(Repo *repo, const Oid *fix, const Oid *origin, MissPlace *place, Job *job,
                 GError **error)
{
    TraceOptions options = { algorithm_find("tc"), 0, NO_DATE_LIMIT };
    g_autoptr(Trace) trace = trace_fix(repo, fix, &options, job, error);
    CommitStats stats;
    if (!trace || !commit_stats(repo, origin, &stats, job, error))
        return false;

    if (!trace->chains->len)
        *place = MISS_GHOST_FIX;
    else if (!stats.added)
        *place = MISS_GHOST_ORIGIN;
    else if (chains_have_commit(trace->chains, origin))
        *place = MISS_CHANGE_HISTORY;
    else
        return look_in_files(repo, fix, origin, place, job, error);
    return true;
}
