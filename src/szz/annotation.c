#include "szz/annotation.h"

#include "base/text.h"

static bool check_range(const Annotation *annotation, LineRange range, GError **error)
{
    const char *path = annotation->file.path;
    uint32_t count = annotation->blob->line_count;
    if (annotation->blob->is_binary)
        return error_set(error, ERROR_FAILED, "%s is a binary file, which has no lines to blame",
                         path);
    if (range.first > MAX(count, 1))
        return error_set(error, ERROR_FAILED,
                         "%s has only %u line%s in commit %s; choose among them", path, count,
                         text_plural(count), oid_short(&annotation->file.commit).text);
    return true;
}

Annotation *annotation_new(Repo *repo, const FileVersion *file, LineRange range,
                           const SkipRules *rules, unsigned length, Job *job, GError **error)
{
    g_autoptr(Annotation) annotation = g_new(Annotation, 1);
    *annotation = (Annotation){ *file, blob_load(repo, &file->blob, error), chains_new(),
                                commit_book_new(), rules };
    if (!annotation->blob || !check_range(annotation, range, error))
        return NULL;

    for (uint32_t line = range.first; line <= MIN(range.last, annotation->blob->line_count); line++)
        chains_add(annotation->chains, &(SourceLine){ *file, line }, false);
    if (!chains_walk(annotation->chains, repo, rules, length, job, error) ||
        !chains_add_commits(annotation->chains, repo, annotation->commits, job, error))
        return NULL;
    return g_steal_pointer(&annotation);
}

void annotation_free(Annotation *annotation)
{
    g_clear_pointer(&annotation->blob, blob_free);
    g_array_unref(annotation->chains);
    g_hash_table_unref(annotation->commits);
    g_free(annotation);
}
