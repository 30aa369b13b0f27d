#include "proof/hunk_order.h"

/* A hunk that stands for a whole file is known by its path alone. */
static uint64_t key_of(const char *path, const Hunk *lines)
{
    uint64_t key = hash_slice(slice_of(path));
    return lines ? hash_mix(hash_mix(key, lines->old_start), lines->new_start) : key;
}

static int best_first(const void *left, const void *right)
{
    return COMPARE(((const ChangedHunk *)right)->score, ((const ChangedHunk *)left)->score);
}

bool hunks_order(Reversal *reversal, const SuspectCommits *ranking, Job *job, GError **error)
{
    g_autoptr(GArray) changes =
        tree_changes(reversal->repo, &reversal->from, &reversal->commit, job, error);
    g_autoptr(GArray) ranked = changes
                                   ? suspect_hunks_among(ranking, reversal->repo, &reversal->commit,
                                                         &reversal->from, changes, job, error)
                                   : NULL;
    if (!ranked)
        return false;

    g_autoptr(IdMap) places = idmap_new();
    for (unsigned place = ranked->len; place-- > 0;) {
        const SuspectHunk *suspect = suspect_hunk_at(ranked, place);
        idmap_set(places, key_of(suspect->commit_path, &suspect->lines), place);
        idmap_set(places, key_of(suspect->commit_path, NULL), place);
    }
    for (unsigned i = 0; i < reversal->hunks->len; i++) {
        ChangedHunk *hunk = reversal_hunk(reversal, i);
        uint64_t key = key_of(hunk->file->path, hunk->file->is_whole ? NULL : &hunk->lines);
        const SuspectHunk *suspect = suspect_hunk_at(ranked, idmap_get(places, key));
        hunk->score = suspect ? suspect->score : 0;
        hunk->is_run = suspect && suspect->is_run;
    }
    g_array_sort(reversal->hunks, best_first);
    return true;
}
