/*
 * Lines are traced in bundles, one for each version of a file that still has lines to explain.
 * A bundle goes whole to the first parent that has the same blob. If none has, each parent in
 * turn takes the lines that lie outside its hunks, renumbered, and the lines that no parent takes
 * were written here. Bundles wait in a queue, newest commit first, so that those which part at a
 * merge join again at the fork. Recursion would overflow the stack on a history of many merges.
 *
 * Most commits leave the file alone. The index jumps over them; where there is none, the tracer
 * walks, and remembers where each such walk ended for the next time.
 *
 * libgit2's own blame is not used: it is some twenty times slower, cannot be cancelled, and in
 * a partial clone silently blames the newest commit.
 */
#include "git/blame.h"

#include "git/hunks.h"
#include "git/ignore_revs.h"
#include "git/index.h"
#include "git/internal.h"
#include "git/line_guess.h"
#include "git/renames.h"

#define BUNDLES_PER_STEP 256

/* A run of neighbouring lines. */
typedef struct {
    uint32_t line;  /* the first, in the bundle's version of the file */
    uint32_t place; /* of that one in Tracer.lines */
    uint32_t count;
} Member;

typedef struct {
    FileVersion file;
    int64_t time;
    Oid walk_start;  /* where its walk over commits that left the file alone began */
    GArray *members; /* of Member */
} Bundle;

typedef struct {
    Repo *repo;
    SourceLine *lines;
    size_t settled;
    GTree *queue; /* of Bundle, as keys */
    Job *job;
    bool passes_ignored;
} Tracer;

static void bundle_free(Bundle *bundle)
{
    g_array_unref(bundle->members);
    g_free(bundle);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

static int newest_first(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    const Bundle *a = left, *b = right;
    int order = COMPARE(b->time, a->time);
    order = order ? order : oid_compare(&a->file.commit, &b->file.commit);
    return order ? order : strcmp(a->file.path, b->file.path);
}

/* Moves @file's commit back to the last that changed it, if that is known. */
static void jump(Repo *repo, FileVersion *file, bool tries_memo)
{
    FileVersion indexed = *file;
    if (index_last_change(repo, &indexed) && oid_equal(&indexed.blob, &file->blob)) {
        *file = indexed;
    } else if (tries_memo) {
        g_autoptr(GString) key = memo_key(MEMO_LAST_CHANGE, &file->commit, NULL, file->path);
        const Oid *known = cache_recall(repo->cache, slice_of_string(key));
        file->commit = known ? *known : file->commit;
    }
}

static void remember_walk(Repo *repo, const Bundle *bundle)
{
    if (oid_equal(&bundle->walk_start, &bundle->file.commit))
        return;
    g_autoptr(GString) key =
        memo_key(MEMO_LAST_CHANGE, &bundle->walk_start, NULL, bundle->file.path);
    cache_remember(repo->cache, slice_of_string(key), oid_slice(&bundle->file.commit));
}

/*
 * Hands @count members to the bundle of @version, which is queued if it is not yet. @walk_start is
 * NULL unless they came unchanged from a first child.
 */
static bool enqueue(Tracer *tracer, const FileVersion *version, const Oid *walk_start,
                    const Member *members, unsigned count, GError **error)
{
    if (!count)
        return true;

    FileVersion file = *version;
    jump(tracer->repo, &file, !walk_start);
    Commit commit = { 0 };
    if (!commit_load(tracer->repo, &file.commit, &commit, error))
        return false;

    Bundle key = { file, commit.time, walk_start ? *walk_start : file.commit, NULL };
    Bundle *bundle = g_tree_lookup(tracer->queue, &key);
    if (!bundle) {
        bundle = g_memdup2(&key, sizeof key);
        bundle->members = g_array_sized_new(false, false, sizeof(Member), count);
        g_tree_insert(tracer->queue, bundle, bundle);
    }
    g_array_append_vals(bundle->members, members, count);
    return true;
}

static Member *members_of(const Bundle *bundle)
{
    return &g_array_index(bundle->members, Member, 0);
}

static bool find_same_path(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                           GError **error)
{
    *old = (FileVersion){ .commit = *parent, .path = file->path };
    if (index_last_change(repo, old)) {
        old->commit = *parent;
        return true;
    }

    Commit commit = { 0 };
    return commit_load(repo, parent, &commit, error) &&
           tree_find(repo, &commit.tree, file->path, &old->blob, error);
}

bool blame_parent_version(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                          Job *job, GError **error)
{
    return find_same_path(repo, file, parent, old, error) &&
           (oid_is_set(&old->blob) || rename_source(repo, file, parent, old, job, error));
}

/*
 * Fills in each parent's version of @file, but stops at one that has the same blob and points
 * *@same at it. Renames are looked for only when no parent has that blob under the same path.
 */
static bool find_parents(Tracer *tracer, const Commit *commit, const FileVersion *file,
                         FileVersion *parents, const FileVersion **same, GError **error)
{
    for (unsigned i = 0; i < commit->parent_count && !*same; i++) {
        if (!find_same_path(tracer->repo, file, commit_parent(commit, i), &parents[i], error))
            return false;
        *same = oid_equal(&parents[i].blob, &file->blob) ? &parents[i] : NULL;
    }
    for (unsigned i = 0; i < commit->parent_count && !*same; i++) {
        if (!oid_is_set(&parents[i].blob) &&
            !rename_source(tracer->repo, file, commit_parent(commit, i), &parents[i], tracer->job,
                           error))
            return false;
        *same = oid_equal(&parents[i].blob, &file->blob) ? &parents[i] : NULL;
    }
    return true;
}

/* Moves the lines that @parent has too out of @bundle, and queues them. */
static bool pass_unchanged(Tracer *tracer, Bundle *bundle, const FileVersion *parent,
                           GError **error)
{
    const Hunks *hunks =
        hunks_between(tracer->repo, &parent->blob, &bundle->file.blob, DIFF_EXACT, error);
    if (!hunks)
        return false;

    g_autoptr(GArray) members = bundle->members;
    g_autoptr(GArray) passed =
        g_array_sized_new(false, false, sizeof(Member), members->len + hunks->count);
    bundle->members = g_array_new(false, false, sizeof(Member));

    /* A run is cut where a hunk starts or ends. Most lie in the same stretch as the one before. */
    Stretch stretch = { 0 };
    for (unsigned i = 0; i < members->len; i++) {
        for (Member rest = g_array_index(members, Member, i); rest.count;) {
            if (rest.line < stretch.first || rest.line >= stretch.end)
                stretch = hunks_stretch_at(hunks, rest.line);

            Member part = { rest.line, rest.place, MIN(rest.count, stretch.end - rest.line) };
            rest = (Member){ rest.line + part.count, rest.place + part.count,
                             rest.count - part.count };
            part.line += stretch.is_added ? 0 : stretch.old_first - stretch.first;
            g_array_append_val(stretch.is_added ? bundle->members : passed, part);
        }
    }
    return enqueue(tracer, parent, NULL, &g_array_index(passed, Member, 0), passed->len, error);
}

/* Likewise for the lines that are like one of @parent's. */
static bool pass_guessed(Tracer *tracer, Bundle *bundle, const FileVersion *parent, GError **error)
{
    g_autofree uint32_t *guesses =
        line_guess_all(tracer->repo, &parent->blob, &bundle->file.blob, tracer->job, error);
    if (!guesses)
        return false;

    g_autoptr(GArray) members = bundle->members;
    g_autoptr(GArray) passed = g_array_new(false, false, sizeof(Member));
    bundle->members = g_array_new(false, false, sizeof(Member));
    for (unsigned i = 0; i < members->len; i++) {
        const Member *run = &g_array_index(members, Member, i);
        for (uint32_t at = 0; at < run->count; at++) {
            uint32_t old = guesses[run->line + at];
            Member one = { old ? old : run->line + at, run->place + at, 1 };
            g_array_append_val(old ? passed : bundle->members, one);
        }
    }
    return enqueue(tracer, parent, NULL, &g_array_index(passed, Member, 0), passed->len, error);
}

static bool explain(Tracer *tracer, Bundle *bundle, GError **error)
{
    Commit commit = { 0 };
    if (!commit_load(tracer->repo, &bundle->file.commit, &commit, error))
        return false;

    g_autofree FileVersion *parents = g_new0(FileVersion, commit.parent_count + 1);
    const FileVersion *same = NULL;
    if (!find_parents(tracer, &commit, &bundle->file, parents, &same, error))
        return false;
    bool is_untouched = same && same == parents && same->path == bundle->file.path;
    if (!is_untouched)
        remember_walk(tracer->repo, bundle);
    if (same)
        return enqueue(tracer, same, is_untouched ? &bundle->walk_start : NULL, members_of(bundle),
                       bundle->members->len, error);

    for (unsigned i = 0; i < commit.parent_count && bundle->members->len; i++)
        if (oid_is_set(&parents[i].blob) && !pass_unchanged(tracer, bundle, &parents[i], error))
            return false;

    bool is_ignored = tracer->passes_ignored && ignore_revs_configured(tracer->repo, &commit.oid);
    for (unsigned i = 0; is_ignored && i < commit.parent_count && bundle->members->len; i++)
        if (oid_is_set(&parents[i].blob) && !pass_guessed(tracer, bundle, &parents[i], error))
            return false;

    for (unsigned i = 0; i < bundle->members->len; i++) {
        const Member *member = &members_of(bundle)[i];
        for (uint32_t at = 0; at < member->count; at++)
            tracer->lines[member->place + at] = (SourceLine){ bundle->file, member->line + at };
        tracer->settled += member->count;
    }
    return true;
}

static bool follows(const SourceLine *line, const SourceLine *before)
{
    return line->line == before->line + 1 && line->file.path == before->file.path &&
           oid_equal(&line->file.commit, &before->file.commit);
}

static bool enqueue_all(Tracer *tracer, size_t count, GError **error)
{
    const SourceLine *lines = tracer->lines;
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && follows(&lines[end], &lines[end - 1]))
            end++;
        if (!enqueue(tracer, &lines[first].file, NULL,
                     &(Member){ lines[first].line, first, end - first }, 1, error))
            return false;
    }
    return true;
}

static bool trace_lines(Repo *repo, SourceLine *lines, size_t count, bool passes_ignored, Job *job,
                        GError **error)
{
    g_autoptr(GTree) queue = g_tree_new_full(newest_first, NULL, (GDestroyNotify)bundle_free, NULL);
    Tracer tracer = { repo, lines, 0, queue, job, passes_ignored };
    if (!enqueue_all(&tracer, count, error))
        return false;

    for (size_t turn = 1; g_tree_nnodes(queue) > 0; turn++) {
        g_autoptr(Bundle) bundle = g_tree_node_key(g_tree_node_first(queue));
        g_tree_steal(queue, bundle);
        if (!job_check(job, error) || !explain(&tracer, bundle, error))
            return false;
        if (turn % BUNDLES_PER_STEP == 0)
            job_step(job, "Blaming lines", tracer.settled, count, NULL);
    }
    return true;
}

bool blame_lines(Repo *repo, SourceLine *lines, size_t count, Job *job, GError **error)
{
    return trace_lines(repo, lines, count, false, job, error);
}

bool blame_lines_past_ignored(Repo *repo, SourceLine *lines, size_t count, Job *job, GError **error)
{
    return trace_lines(repo, lines, count, true, job, error);
}

/* The commits that changed a file, as git log --follow lists them. */

/* Queues the parents' versions of @file: only one, if it is the same. */
static bool visit(Repo *repo, const FileVersion *file, GArray *waiting, GArray *history, Job *job,
                  GError **error)
{
    Commit commit = { 0 };
    if (!commit_load(repo, &file->commit, &commit, error))
        return false;

    unsigned waiting_before = waiting->len;
    FileChange change = { .new = *file };
    for (unsigned i = 0; i < commit.parent_count; i++) {
        if (!blame_parent_version(repo, file, commit_parent(&commit, i), &change.old, job, error))
            return false;

        bool is_same = oid_equal(&change.old.blob, &file->blob);
        if (is_same)
            g_array_set_size(waiting, waiting_before);
        if (oid_is_set(&change.old.blob))
            g_array_append_val(waiting, change.old);
        if (is_same && change.old.path == file->path)
            return true;
    }
    if (commit.parent_count <= 1)
        g_array_append_val(history, change);
    return true;
}

GArray *file_history(Repo *repo, const FileVersion *file, Job *job, GError **error)
{
    g_autoptr(GArray) history = g_array_new(false, false, sizeof(FileChange));
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(FileVersion));
    g_autoptr(GHashTable) seen = oid_table_new(g_free, NULL);
    g_array_append_vals(waiting, file, 1);
    while (waiting->len) {
        FileVersion next = g_array_index(waiting, FileVersion, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        index_last_change(repo, &next);
        if (g_hash_table_add(seen, g_memdup2(&next.commit, sizeof(Oid))) &&
            (!job_check(job, error) || !visit(repo, &next, waiting, history, job, error)))
            return NULL;
    }
    return g_steal_pointer(&history);
}
