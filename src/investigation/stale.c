#include "investigation/stale.h"

#include "base/text.h"
#include "session/runs.h"

static const char *check_log(Session *session, const char *digest, Job *job)
{
    int64_t id = session_run_with_digest(session, digest);
    g_autoptr(Run) run = id ? session_load_run(session, id, job, NULL) : NULL;
    for (unsigned i = 0; run && i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        if (g_strcmp0(evidence->digest, digest) == 0)
            return evidence->input ? NULL : "the log is gone";
    }
    return run ? "the log has changed" : NULL;
}

static char *without_spaces(Slice text)
{
    GString *safe = g_string_new(NULL);
    text_append_safe(safe, text, CHARSET_ASCII);
    g_string_replace(safe, " ", "", 0);
    return g_string_free(safe, false);
}

/* A quote is a row as the screen had it, so it may have a diff's sign, and has no tabs. */
static bool is_quoted(Slice line, const char *quote)
{
    g_autofree char *was = without_spaces(slice_of(quote));
    g_autofree char *is = without_spaces(line);
    return g_str_equal(was, is) || (*was == '+' && g_str_equal(was + 1, is));
}

/* A commit's text never changes, but the commit can be rebased away. */
static const char *check_source(const Project *project, const Anchor *anchor)
{
    Repo *repo = project->repo;
    Oid commit = { 0 };
    if (anchor->commit)
        return repo && !repo_resolve(repo, anchor->commit, &commit, NULL) ? "the commit is gone"
                                                                          : NULL;
    if (!anchor->path || !anchor->first_line || !anchor->quote || anchor->function)
        return NULL;

    g_autoptr(GError) cause = NULL;
    g_autoptr(SourceFile) file = source_file_open(project, &commit, anchor->path, &cause);
    if (!file)
        return error_is(cause, ERROR_NOT_FOUND) ? "the file is gone" : NULL;
    return is_quoted(blob_line(file->blob, anchor->first_line), anchor->quote)
               ? NULL
               : "the line has changed";
}

bool stale_check(const Project *project, Session *session, Notes *notes, Job *job, GError **error)
{
    g_autoptr(GHashTable) logs = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < notes->all->len; i++) {
        Anchor *anchor = &g_array_index(notes->all, Note, i).anchor;
        if (anchor->digest && !g_hash_table_contains(logs, anchor->digest))
            g_hash_table_insert(logs, (char *)anchor->digest,
                                (char *)check_log(session, anchor->digest, job));
        anchor->stale = anchor->digest ? g_hash_table_lookup(logs, anchor->digest)
                                       : check_source(project, anchor);
        if (!job_check(job, error))
            return false;
    }
    return true;
}
