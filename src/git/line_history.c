/* The line is a span, which grows to the whole old side of each hunk that touches it. */
#include "git/line_history.h"

#include "git/blame.h"
#include "git/hunks.h"
#include "git/index.h"

typedef struct {
    FileVersion file;
    uint32_t first, end;
} Span;

/* Sets @old's lines to what @span was before @hunks. Returns a line that they touched, or 0. */
static uint32_t map_back(const Span *span, const Hunks *hunks, Span *old)
{
    const Hunk *first = hunks_adding(hunks, span->first),
               *last = hunks_adding(hunks, span->end - 1);
    old->first = first ? first->old_start : hunks_old_line(hunks, span->first);
    old->end = last ? last->old_start + last->old_count : hunks_old_line(hunks, span->end - 1) + 1;
    if (hunks->is_binary)
        old->end = old->first;

    uint32_t kept_until = hunks_stretch_at(hunks, span->first).end;
    return first ? span->first : kept_until < span->end ? kept_until : 0;
}

/* Queues @span as each parent has it, or only as the first that has it unchanged. */
static bool visit(Repo *repo, const Span *span, GArray *queue, GArray *history, Job *job,
                  GError **error)
{
    Commit commit = { 0 };
    if (!commit_load(repo, &span->file.commit, &commit, error))
        return false;

    unsigned queued = queue->len;
    uint32_t touched = span->first;
    for (unsigned i = 0; i < commit.parent_count && touched; i++) {
        Span old = *span;
        if (!blame_parent_version(repo, &span->file, commit_parent(&commit, i), &old.file, job,
                                  error))
            return false;

        touched = 0;
        if (!oid_equal(&old.file.blob, &span->file.blob)) {
            const Hunks *hunks =
                hunks_between(repo, &old.file.blob, &span->file.blob, DIFF_EXACT, error);
            if (!hunks)
                return false;
            touched = map_back(span, hunks, &old);
        }
        if (!touched)
            g_array_set_size(queue, queued);
        if (old.first < old.end)
            g_array_append_val(queue, old);
    }
    if (touched)
        g_array_append_val(history, ((SourceLine){ span->file, touched }));
    return true;
}

/* Moves @span back over commits that are known to have left it alone. */
static bool jump(Repo *repo, Span *span, Job *job, GError **error)
{
    if (span->end - span->first > 1) {
        index_last_change(repo, &span->file);
        return job_check(job, error);
    }
    SourceLine line = { span->file, span->first };
    if (!blame_lines(repo, &line, 1, job, error))
        return false;
    *span = (Span){ line.file, line.line, line.line + 1 };
    return true;
}

GArray *line_history(Repo *repo, const SourceLine *line, Job *job, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) history = g_array_new(false, false, sizeof(SourceLine));
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(Span));
    g_array_append_val(queue, ((Span){ line->file, line->line, line->line + 1 }));
    while (queue->len) {
        Span span = g_array_index(queue, Span, 0);
        g_array_remove_index(queue, 0);
        if (!jump(repo, &span, job, error))
            return NULL;

        char *key = g_strdup_printf("%s %u %u %s", oid_hex(&span.file.commit).text, span.first,
                                    span.end, span.file.path);
        if (g_hash_table_add(seen, key) && !visit(repo, &span, queue, history, job, error))
            return NULL;
    }
    return g_steal_pointer(&history);
}
