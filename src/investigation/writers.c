#include "investigation/writers.h"

#include "base/count.h"
#include "source/definition.h"
#include "szz/candidates.h"

static Reason *reason_of(const SuspectCommit *writer)
{
    return &g_array_index(writer->reasons, Reason, 0);
}

/* The lines that @commit has been found to write so far. */
static GArray *lines_of(SuspectCommits *writers, const Oid *commit)
{
    for (unsigned i = 0; i < writers->ranked->len; i++)
        if (oid_equal(&suspect_commit_at(writers, i)->commit, commit))
            return reason_of(suspect_commit_at(writers, i))->lines;

    SuspectCommit writer = { .commit = *commit, .reasons = reasons_new() };
    g_array_append_val(writers->ranked, writer);
    return reasons_add(writer.reasons, "wrote");
}

static int newest_first(const void *left, const void *right, void *book)
{
    const Oid *one = &((const SuspectCommit *)left)->commit;
    const Oid *other = &((const SuspectCommit *)right)->commit;
    if (oid_is_uncommitted(one) || oid_is_uncommitted(other))
        return COMPARE(oid_is_uncommitted(other), oid_is_uncommitted(one));
    return COMPARE(commit_book_get(book, other)->author_time,
                   commit_book_get(book, one)->author_time);
}

/* Each chain has been walked to its first step that counts. */
static void tally(SuspectCommits *writers, const Chains *chains, const char *name)
{
    unsigned total = chains->len;
    for (unsigned i = 0; i < total; i++) {
        const Chain *chain = chains_at(chains, i);
        const SourceLine *origin = &chain_last_step(chain)->at;
        g_array_append_vals(lines_of(writers, &origin->file.commit), origin, 1);
    }

    for (unsigned i = 0; i < writers->ranked->len; i++) {
        SuspectCommit *writer = &g_array_index(writers->ranked, SuspectCommit, i);
        Reason *reason = reason_of(writer);
        writer->score = (double)reason->lines->len / total;
        g_free(reason->text);
        g_autofree char *lines = count_of_lines(reason->lines->len, total);
        reason->text = g_strdup_printf("wrote %s of %s", lines, name);
    }
    g_array_sort_with_data(writers->ranked, newest_first, writers->commits);
}

SuspectCommits *writers_of_function(Repo *repo, const FileVersion *file, const char *name,
                                    uint32_t line, Job *job, GError **error)
{
    g_autoptr(Blob) blob = blob_load(repo, &file->blob, error);
    if (!blob)
        return NULL;

    g_autoptr(Source) source = source_new(file->path, blob->text);
    uint32_t defined = definition_find(source, name);
    const Function *function =
        defined || line ? source_function_at(source, defined ? defined : line) : NULL;
    if (!function) {
        error_set(error, ERROR_NOT_FOUND, "%s has no definition of %s; b blames the whole file",
                  file->path, name);
        return NULL;
    }

    g_autoptr(GArray) chains = chains_new();
    for (uint32_t at = function->first_line; at <= function->last_line; at++)
        if (source_line_has_code(source, at))
            chains_add(chains, &(SourceLine){ *file, at }, false);

    g_autoptr(SuspectCommits) writers = suspect_commits_new(&(CommitRange){ .tip = file->commit });
    if (!chains_walk(chains, repo, &skip_cosmetic, 1, job, error) ||
        !chains_add_commits(chains, repo, writers->commits, job, error))
        return NULL;
    tally(writers, chains, name);
    return g_steal_pointer(&writers);
}
