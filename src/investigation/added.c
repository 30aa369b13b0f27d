#include "investigation/added.h"

#include "szz/candidates.h"

#define REASON "you added it"

/* The commits that @revisions name, each once. They are put in @book. */
static GArray *resolve_all(const GPtrArray *revisions, Repo *repo, CommitBook *book, GError **error)
{
    g_autoptr(GArray) commits = g_array_new(false, false, sizeof(Oid));
    for (unsigned i = 0; revisions && i < revisions->len; i++) {
        Oid commit;
        if (!repo_resolve(repo, revisions->pdata[i], &commit, error) ||
            !commit_book_add(book, repo, &commit, error)) {
            g_prefix_error(error, "cannot add a candidate: ");
            return NULL;
        }
        oids_add_once(commits, &commit);
    }
    return g_steal_pointer(&commits);
}

/* A ranking may be cut above it. */
static char *remark_on(const Oid *commit, size_t place)
{
    return g_strdup_printf("you added %s, which is number %zu", oid_short(commit).text, place + 1);
}

bool added_join_trace(const GPtrArray *revisions, Repo *repo, Trace *trace, GError **error)
{
    g_autoptr(GArray) added = resolve_all(revisions, repo, trace->commits, error);
    for (unsigned i = 0; added && i < added->len; i++) {
        const Oid *commit = &g_array_index(added, Oid, i);
        if (oid_equal(commit, &trace->fix))
            return error_set(error, ERROR_USAGE,
                             "%s is the fix itself, so it cannot be a candidate",
                             oid_short(commit).text);

        Candidate *candidate = candidates_ensure(trace, commit);
        candidate->is_added = true;
        reasons_add(candidate->reasons, REASON);
        trace_add_remark(trace, remark_on(commit, (size_t)(candidate - trace_candidate(trace, 0))));
    }
    return added != NULL;
}

bool added_join_commits(const GPtrArray *revisions, Repo *repo, SuspectCommits *commits,
                        GError **error)
{
    g_autoptr(GArray) added = resolve_all(revisions, repo, commits->commits, error);
    GArray *ranked = commits->ranked;
    for (unsigned i = 0; added && i < added->len; i++) {
        const Oid *commit = &g_array_index(added, Oid, i);
        size_t place = 0;
        while (place < ranked->len &&
               !oid_equal(&suspect_commit_at(commits, place)->commit, commit))
            place++;
        if (place == ranked->len)
            g_array_append_val(ranked, ((SuspectCommit){ *commit, 0, reasons_new() }));

        SuspectCommit *suspect = &g_array_index(ranked, SuspectCommit, place);
        suspect->is_added = true;
        reasons_add(suspect->reasons, REASON);
        g_ptr_array_add(commits->remarks, remark_on(commit, place));
    }
    return added != NULL;
}
