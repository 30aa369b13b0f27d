#include "investigation/outside.h"

#include "git/tree.h"
#include "session/surroundings.h"

/* A file that has been committed is no longer among the untracked ones, but it is not gone. */
static bool was_committed(Repo *repo, const Run *run, const Difference *difference)
{
    Oid commit;
    FileVersion file;
    return (difference->kind == FACT_FILE || difference->kind == FACT_LOCK_FILE) &&
           !difference->is && repo && run->commit && oid_parse(slice_of(run->commit), &commit) &&
           tree_file_at(repo, &commit, difference->name, &file, NULL);
}

GArray *outside_differences(Repo *repo, Session *session, const Run *before, const Run *after)
{
    GArray *differences = session_compare_surroundings(session, before->id, after->id);
    for (unsigned i = differences ? differences->len : 0; i-- > 0;)
        if (was_committed(repo, after, &g_array_index(differences, Difference, i)))
            g_array_remove_index(differences, i);
    return differences;
}
