#include "szz/fixes.h"

#include "git/remote.h"
#include "git/walk.h"

typedef struct {
    Repo *repo;
    const FixQuery *query;
    Fixes *fixes;
} Miner;

static void mined_fix_clear(void *data)
{
    MinedFix *fix = data;
    g_free(fix->subject);
    declaration_clear(&fix->declaration);
}

static bool is_wanted(const FixQuery *query, const Declaration *declaration)
{
    return query->only_declared ? declaration->origins->len > 0
                                : declaration->grounds != GROUNDS_NONE;
}

static bool mine_commit(const Commit *commit, void *data, GError **error)
{
    const Miner *miner = data;
    Fixes *fixes = miner->fixes;

    /* A merge's message repeats what its commits say, and its diff is not the fix. */
    if (commit->parent_count > 1)
        return true;

    g_autoptr(CommitInfo) info = commit_info_load(miner->repo, &commit->oid, error);
    if (!info)
        return false;

    Declaration declaration = declaration_read(miner->repo, info->message);
    fixes->unresolved += declaration.unresolved->len;
    if (!is_wanted(miner->query, &declaration)) {
        declaration_clear(&declaration);
        return true;
    }

    MinedFix fix = { commit->oid, commit->author_time, g_strdup(info->subject), declaration };
    g_array_append_val(fixes->list, fix);
    return fixes->list->len != miner->query->limit;
}

Fixes *fixes_mine(Repo *repo, const FixQuery *query, Job *job, GError **error)
{
    CommitRange range;
    if (!commit_range_parse(repo, query->range ? query->range : "HEAD", &range, error))
        return NULL;

    g_autoptr(Fixes) fixes = g_new0(Fixes, 1);
    fixes->repo_name = repo_name(repo);
    fixes->list = g_array_new(false, false, sizeof(MinedFix));
    g_array_set_clear_func(fixes->list, mined_fix_clear);

    Miner miner = { repo, query, fixes };
    if (!walk_commits(repo, &range, mine_commit, &miner, job, error))
        return NULL;
    return g_steal_pointer(&fixes);
}

void fixes_free(Fixes *fixes)
{
    g_array_unref(fixes->list);
    g_free(fixes->repo_name);
    g_free(fixes);
}
