#include "git/hunks.h"

#include "base/idmap.h"
#include "git/blob.h"
#include "git/internal.h"

/* The length of the hunk between two binary files: more lines than any has. */
#define EVERY_LINE (UINT32_MAX / 2)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)

typedef struct {
    Oid old, new;
    unsigned char mode;
} Key;

static unsigned key_hash(const void *key)
{
    return (unsigned)hash_slice((Slice){ key, sizeof(Key) });
}

static gboolean key_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

GHashTable *hunks_cache_new(void)
{
    return g_hash_table_new_full(key_hash, key_equal, g_free, g_free);
}

static int collect_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *found,
                        void *list)
{
    /* A unified diff gives an empty side the number of the line before it. */
    Hunk hunk = {
        (uint32_t)found->old_start + (found->old_lines == 0),
        (uint32_t)found->old_lines,
        (uint32_t)found->new_start + (found->new_lines == 0),
        (uint32_t)found->new_lines,
    };
    g_array_append_val((GArray *)list, hunk);
    return 0;
}

static bool is_binary(const git_blob *blob)
{
    return blob &&
           bytes_are_binary((Slice){ git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob) });
}

static bool load_if_set(Repo *repo, const Oid *oid, git_blob **blob, GError **error)
{
    return !oid_is_set(oid) || (*blob = repo_lookup(repo, oid, GIT_OBJECT_BLOB, error));
}

static Hunks *compare(Repo *repo, const Key *key, GError **error)
{
    g_autoptr(git_blob) old = NULL;
    g_autoptr(git_blob) new = NULL;
    if (!load_if_set(repo, &key->old, &old, error) || !load_if_set(repo, &key->new, &new, error))
        return NULL;

    /* The indent heuristic is git's default, and decides which of two equal lines is the new one.
     */
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.context_lines = 0;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    if (key->mode == DIFF_IGNORE_WHITE_SPACE)
        options.flags |= GIT_DIFF_IGNORE_WHITESPACE;

    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Hunk));
    if (is_binary(old) && is_binary(new)) {
        g_array_append_vals(list, &((Hunk){ 1, EVERY_LINE, 1, EVERY_LINE }), 1);
    } else if (git_diff_blobs(old, NULL, new, NULL, &options, NULL, NULL, collect_hunk, NULL,
                              list) < 0) {
        error_from_git(error, "cannot compare blobs %s and %s", oid_short(&key->old).text,
                       oid_short(&key->new).text);
        return NULL;
    }

    Hunks *hunks = g_malloc(sizeof *hunks + list->len * sizeof(Hunk));
    hunks->count = list->len;
    hunks->is_binary = is_binary(old) || is_binary(new);
    if (list->len)
        memcpy(hunks->items, list->data, list->len * sizeof(Hunk));
    return hunks;
}

const Hunks *hunks_between(Repo *repo, const Oid *old, const Oid *new, DiffMode mode,
                           GError **error)
{
    Key key = { *old, *new, (unsigned char)mode };
    g_mutex_lock(&repo->hunks_lock);
    const Hunks *known = g_hash_table_lookup(repo->hunks, &key);
    g_mutex_unlock(&repo->hunks_lock);
    if (known)
        return known;

    g_autofree Hunks *fresh = compare(repo, &key, error);
    if (!fresh)
        return NULL;

    /* Another thread may have compared the same pair meanwhile, and lent its result out. */
    g_mutex_lock(&repo->hunks_lock);
    known = g_hash_table_lookup(repo->hunks, &key);
    if (!known) {
        known = fresh;
        g_hash_table_insert(repo->hunks, g_memdup2(&key, sizeof key), g_steal_pointer(&fresh));
    }
    g_mutex_unlock(&repo->hunks_lock);
    return known;
}

/* The last hunk that starts at or before @line of one side, or NULL. */
static const Hunk *last_before(const Hunks *hunks, uint32_t line, bool on_new_side)
{
    uint32_t low = 0, high = hunks->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const Hunk *hunk = &hunks->items[middle];
        if ((on_new_side ? hunk->new_start : hunk->old_start) <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &hunks->items[low - 1] : NULL;
}

const Hunk *hunks_adding(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, true);
    return hunk && line < hunk->new_start + hunk->new_count ? hunk : NULL;
}

const Hunk *hunks_removing(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, false);
    return hunk && line < hunk->old_start + hunk->old_count ? hunk : NULL;
}

uint32_t hunks_old_line(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, true);
    if (!hunk)
        return line;

    uint32_t new_end = hunk->new_start + hunk->new_count;
    return line < new_end ? 0 : line - new_end + hunk->old_start + hunk->old_count;
}
