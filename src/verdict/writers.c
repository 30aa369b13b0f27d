#include "verdict/writers.h"

#include "base/text.h"
#include "source/definition.h"
#include "szz/annotation.h"
#include "szz/candidates.h"

static void writer_clear(void *data)
{
    g_array_unref(((SuspectCommit *)data)->reasons);
}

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

static SuspectCommits *gather(const Annotation *annotation, const Source *source, const char *name)
{
    SuspectCommits *writers = g_new(SuspectCommits, 1);
    *writers = (SuspectCommits){ .range.tip = annotation->file.commit,
                                 .ranked = g_array_new(false, false, sizeof(SuspectCommit)),
                                 .commits = g_hash_table_ref(annotation->commits),
                                 .remarks = g_ptr_array_new_with_free_func(g_free) };
    g_array_set_clear_func(writers->ranked, writer_clear);

    unsigned total = 0;
    for (unsigned i = 0; i < annotation->chains->len; i++) {
        const Chain *chain = chains_at(annotation->chains, i);
        const SourceLine *origin = &chain_step(chain, 0)->at;
        if (source_line_has_code(source, chain->start.line)) {
            g_array_append_vals(lines_of(writers, &origin->file.commit), origin, 1);
            total++;
        }
    }

    for (unsigned i = 0; i < writers->ranked->len; i++) {
        SuspectCommit *writer = &g_array_index(writers->ranked, SuspectCommit, i);
        Reason *reason = reason_of(writer);
        writer->score = (double)reason->lines->len / total;
        g_free(reason->text);
        reason->text = g_strdup_printf("last changed %u of the %u line%s of %s", reason->lines->len,
                                       total, text_plural(total), name);
    }
    g_array_sort_with_data(writers->ranked, newest_first, writers->commits);
    return writers;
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

    LineRange range = { function->first_line, function->last_line };
    g_autoptr(Annotation) annotation = annotation_new(repo, file, range, 1, job, error);
    return annotation ? gather(annotation, source, name) : NULL;
}
