/*
 * An added file is paired with a deleted one in three rounds, as git pairs them: one with the
 * same content; then one with the same base name that is 75% alike; then the most alike, if that
 * is 50%. Two files are as alike as the share of the larger that lies in lines both have.
 * A file that a partial clone lacks takes part in the first round only.
 */
#include "git/renames.h"

#include "base/idmap.h"
#include "git/blob.h"
#include "git/internal.h"
#include "git/repo.h"
#include "git/unfetched.h"

#define SAME_NAME_SIMILARITY 0.75
#define ANY_NAME_SIMILARITY 0.5

/* A longer line counts as several pieces, so that a small edit does not lose all of it. */
#define PIECE_BYTES 64

/* With more pairs than this, only the first two rounds are run. */
#define MAX_PAIRS 1000000

typedef struct {
    uint32_t hash, bytes;
} Piece;

/* An added or a deleted file. */
typedef struct {
    Change *change;
    const Oid *blob;
    const char *base_name;
    GArray *pieces; /* sorted; read when first needed */
    size_t size;
    bool is_paired;
} Side;

typedef struct {
    Side *added, *deleted;
    double similarity;
} Pair;

static void side_clear(void *data)
{
    g_clear_pointer(&((Side *)data)->pieces, g_array_unref);
}

static GArray *list_sides(GArray *changes, bool added)
{
    GArray *sides = g_array_new(false, false, sizeof(Side));
    g_array_set_clear_func(sides, side_clear);
    for (unsigned i = 0; i < changes->len; i++) {
        Change *change = &g_array_index(changes, Change, i);
        const char *path = change_path(change), *slash = strrchr(path, '/');
        Side side = { .change = change,
                      .blob = added ? &change->new_blob : &change->old_blob,
                      .base_name = slash ? slash + 1 : path };
        if (!(added ? change->old_path : change->new_path))
            g_array_append_val(sides, side);
    }
    return sides;
}

static int by_hash(const void *a, const void *b)
{
    return COMPARE(((const Piece *)a)->hash, ((const Piece *)b)->hash);
}

static bool read_pieces(Repo *repo, Side *side, GError **error)
{
    if (side->pieces)
        return true;
    g_autoptr(Blob) blob = blob_load(repo, side->blob, error);
    if (!blob)
        return false;

    side->pieces = g_array_new(false, false, sizeof(Piece));
    side->size = blob->text.len;
    for (uint32_t number = 1; number <= blob->line_count; number++) {
        Slice line = blob_line(blob, number);
        for (bool is_last = false; !is_last; line = slice_skip(line, PIECE_BYTES)) {
            Slice text = slice_head(line, PIECE_BYTES);
            is_last = line.len < PIECE_BYTES;
            Piece piece = { (uint32_t)hash_slice(text), (uint32_t)text.len + is_last };
            g_array_append_val(side->pieces, piece);
        }
    }
    g_array_sort(side->pieces, by_hash);
    return true;
}

static double similarity(const Side *a, const Side *b)
{
    size_t larger = MAX(a->size, b->size), shared = 0;
    if (!larger || (double)MIN(a->size, b->size) < ANY_NAME_SIMILARITY * (double)larger)
        return 0;

    for (unsigned i = 0, j = 0; i < a->pieces->len && j < b->pieces->len;) {
        const Piece *piece = &g_array_index(a->pieces, Piece, i);
        int order = by_hash(piece, &g_array_index(b->pieces, Piece, j));
        shared += order == 0 ? piece->bytes : 0;
        i += order <= 0;
        j += order >= 0;
    }
    return (double)shared / (double)larger;
}

static void join(Side *added, Side *deleted)
{
    if (added->is_paired || deleted->is_paired)
        return;
    added->is_paired = deleted->is_paired = true;
    added->change->old_path = deleted->change->old_path;
    added->change->old_blob = deleted->change->old_blob;
    deleted->change->old_path = NULL;
}

static void pair_identical(GArray *added, GArray *deleted)
{
    g_autoptr(GHashTable) by_blob = oid_table_new(NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < deleted->len; i++) {
        Side *side = &g_array_index(deleted, Side, i);
        if (!g_hash_table_contains(by_blob, side->blob))
            g_hash_table_insert(by_blob, (Oid *)side->blob, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_blob, side->blob), side);
    }

    for (int any_name = 0; any_name <= 1; any_name++) {
        for (unsigned i = 0; i < added->len; i++) {
            Side *side = &g_array_index(added, Side, i);
            const GPtrArray *twins = g_hash_table_lookup(by_blob, side->blob);
            for (unsigned j = 0; twins && j < twins->len && !side->is_paired; j++) {
                Side *twin = twins->pdata[j];
                if (any_name || g_str_equal(twin->base_name, side->base_name))
                    join(side, twin);
            }
        }
    }
}

static bool has_unpaired(const GArray *sides)
{
    for (unsigned i = 0; i < sides->len; i++)
        if (!g_array_index(sides, Side, i).is_paired)
            return true;
    return false;
}

static void drop_unfetched(Repo *repo, GArray *sides, Job *job)
{
    for (unsigned i = sides->len; i-- > 0;) {
        const Side *side = &g_array_index(sides, Side, i);
        if (!side->is_paired && change_is_passed_over(repo, side->change, job))
            g_array_remove_index(sides, i);
    }
}

static int most_similar_first(const void *a, const void *b)
{
    return COMPARE(((const Pair *)b)->similarity, ((const Pair *)a)->similarity);
}

static bool pair_similar(Repo *repo, GArray *added, GArray *deleted, bool same_name, Job *job,
                         GError **error)
{
    double needed = same_name ? SAME_NAME_SIMILARITY : ANY_NAME_SIMILARITY;
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
    for (unsigned i = 0; i < added->len; i++) {
        Pair pair = { .added = &g_array_index(added, Side, i) };
        for (unsigned j = 0; j < deleted->len && !pair.added->is_paired; j++) {
            pair.deleted = &g_array_index(deleted, Side, j);
            if (pair.deleted->is_paired ||
                (same_name && !g_str_equal(pair.added->base_name, pair.deleted->base_name)))
                continue;
            if (!job_check(job, error) || !read_pieces(repo, pair.added, error) ||
                !read_pieces(repo, pair.deleted, error))
                return false;
            pair.similarity = similarity(pair.added, pair.deleted);
            if (pair.similarity >= needed)
                g_array_append_val(pairs, pair);
        }
    }

    g_array_sort(pairs, most_similar_first);
    for (unsigned i = 0; i < pairs->len; i++)
        join(g_array_index(pairs, Pair, i).added, g_array_index(pairs, Pair, i).deleted);
    return true;
}

/* Keeps the changes that @is_wanted holds for, in their order. */
static void filter(GArray *changes, bool (*is_wanted)(const Change *, const char *),
                   const char *path)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < changes->len; i++)
        if (is_wanted(&g_array_index(changes, Change, i), path))
            g_array_index(changes, Change, kept++) = g_array_index(changes, Change, i);
    g_array_set_size(changes, kept);
}

static bool has_a_side(const Change *change, const char *path G_GNUC_UNUSED)
{
    return change_path(change) != NULL;
}

static bool is_deletion_or(const Change *change, const char *path)
{
    return !change->new_path || change->new_path == path;
}

static bool pair_renames(Repo *repo, GArray *changes, Job *job, GError **error)
{
    g_autoptr(GArray) added = list_sides(changes, true);
    g_autoptr(GArray) deleted = list_sides(changes, false);
    pair_identical(added, deleted);
    if (has_unpaired(added) && has_unpaired(deleted)) {
        drop_unfetched(repo, added, job);
        drop_unfetched(repo, deleted, job);
    }
    if (!pair_similar(repo, added, deleted, true, job, error))
        return false;
    if ((uint64_t)added->len * deleted->len <= MAX_PAIRS &&
        !pair_similar(repo, added, deleted, false, job, error))
        return false;
    filter(changes, has_a_side, NULL);
    return true;
}

GArray *commit_changes(Repo *repo, const Commit *commit, Job *job, GError **error)
{
    const Oid *parent = commit->parent_count ? commit_parent(commit, 0) : NULL;
    g_autoptr(GArray) changes = tree_changes(repo, parent, &commit->oid, job, error);
    if (!changes || !pair_renames(repo, changes, job, error))
        return NULL;
    return g_steal_pointer(&changes);
}

bool renames_are_settled(Repo *repo, const GArray *changes)
{
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if ((!change->old_path || !change->new_path) && change_is_unfetched(repo, change))
            return false;
    }
    return true;
}

static bool require_likely_sources(Repo *repo, GArray *changes, const char *path, GError **error)
{
    g_autoptr(GArray) deleted = list_sides(changes, false);
    for (unsigned i = 0; i < deleted->len; i++) {
        Side *side = &g_array_index(deleted, Side, i);
        if (change_is_likely_source(repo, side->change, path) && !read_pieces(repo, side, error))
            return false;
    }
    return true;
}

static bool find_source(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                        bool *is_settled, Job *job, GError **error)
{
    g_autoptr(GArray) changes = tree_changes(repo, parent, &file->commit, job, error);
    if (!changes)
        return false;

    /* The other added files do not compete: one that was split in two is the source of both. */
    filter(changes, is_deletion_or, file->path);
    if (!pair_renames(repo, changes, job, error))
        return false;

    *old = (FileVersion){ .commit = *parent };
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change->new_path)
            *old = (FileVersion){ *parent, change->old_path, change->old_blob };
    }
    *is_settled = renames_are_settled(repo, changes);
    return *is_settled || old->path || require_likely_sources(repo, changes, file->path, error);
}

/* The memo is the old blob's name and then its path, which is empty if the file is new. */
bool rename_source(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                   Job *job, GError **error)
{
    g_autoptr(GString) key = memo_key(MEMO_RENAME, &file->commit, parent, file->path);
    const char *memo = cache_recall(repo->cache, slice_of_string(key));
    if (memo) {
        const char *path = memo + sizeof(Oid);
        *old = (FileVersion){ *parent, *path ? g_intern_string(path) : NULL, *(const Oid *)memo };
        return true;
    }

    bool is_settled;
    if (!find_source(repo, file, parent, old, &is_settled, job, error))
        return false;
    if (is_settled) {
        g_autoptr(GString) found = g_string_new(NULL);
        slice_append(found, oid_slice(&old->blob));
        g_string_append(found, old->path ? old->path : "");
        cache_remember(repo->cache, slice_of_string(key), (Slice){ found->str, found->len + 1 });
    }
    return true;
}
