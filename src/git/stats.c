#include "git/stats.h"

#include "git/hunks.h"
#include "git/renames.h"

bool commit_stats(Repo *repo, const Oid *oid, CommitStats *stats, Job *job, GError **error)
{
    g_auto(Commit) commit = { 0 };
    g_autoptr(GArray) changes =
        commit_load(repo, oid, &commit, error) ? commit_changes(repo, &commit, job, error) : NULL;

    *stats = (CommitStats){ 0 };
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        const Hunks *hunks =
            hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
        if (!hunks || !job_check(job, error))
            return false;
        for (uint32_t at = 0; at < hunks->count && !hunks->is_binary; at++) {
            stats->added += hunks->items[at].new_count;
            stats->removed += hunks->items[at].old_count;
        }
    }
    return changes != NULL;
}
