#include "git/hunks.h"

#include "git/blob.h"
#include "git/internal.h"
#include "git/memo.h"
#include "git/text_diff.h"

/* The length of the hunk between two binary files: more lines than any has. */
#define EVERY_LINE (UINT32_MAX / 2)

static bool load_if_set(Repo *repo, const Oid *oid, git_blob **blob, GError **error)
{
    return !oid_is_set(oid) || (*blob = repo_lookup(repo, oid, GIT_OBJECT_BLOB, error));
}

static size_t size_of(uint32_t count)
{
    return sizeof(Hunks) + count * sizeof(Hunk);
}

static MemoKind kind_for(DiffMode mode)
{
    return mode == DIFF_EXACT ? MEMO_HUNKS : MEMO_HUNKS_SANS_SPACE;
}

static const Hunks *compare(Repo *repo, const Oid *old_oid, Slice old, const Oid *new_oid,
                            Slice new, DiffMode mode, GError **error)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Hunk));
    bool is_old_binary = bytes_are_binary(old), is_new_binary = bytes_are_binary(new);
    if (is_old_binary && is_new_binary)
        g_array_append_vals(list, &((Hunk){ 1, EVERY_LINE, 1, EVERY_LINE }), 1);
    else if (!text_diff(old, new, mode, list, error))
        return NULL;

    g_autofree Hunks *hunks = g_malloc0(size_of(list->len));
    hunks->count = list->len;
    hunks->is_binary = is_old_binary || is_new_binary;
    if (list->len)
        memcpy(hunks->items, list->data, list->len * sizeof(Hunk));
    return memo_remember(repo, kind_for(mode), old_oid, new_oid,
                         (Slice){ (const char *)hunks, size_of(hunks->count) });
}

const Hunks *hunks_between(Repo *repo, const Oid *old_oid, const Oid *new_oid, DiffMode mode,
                           GError **error)
{
    const Hunks *known = memo_recall(repo, kind_for(mode), old_oid, new_oid);
    if (known)
        return known;

    g_autoptr(git_blob) old = NULL;
    g_autoptr(git_blob) new = NULL;
    if (!load_if_set(repo, old_oid, &old, error) || !load_if_set(repo, new_oid, &new, error))
        return NULL;
    return compare(repo, old_oid, bytes_of_blob(old), new_oid, bytes_of_blob(new), mode, error);
}

const Hunks *hunks_of_texts(Repo *repo, const Oid *old, Slice old_text, const Oid *new,
                            Slice new_text, GError **error)
{
    const Hunks *known = memo_recall(repo, MEMO_HUNKS, old, new);
    return known ? known : compare(repo, old, old_text, new, new_text, DIFF_EXACT, error);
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

Stretch hunks_stretch_at(const Hunks *hunks, uint32_t line)
{
    const Hunk *hunk = last_before(hunks, line, true);
    const Hunk *next = hunk ? hunk + 1 : hunks->items;
    uint32_t end = next < hunks->items + hunks->count ? next->new_start : UINT32_MAX;
    if (!hunk)
        return (Stretch){ 1, end, false, 1 };

    uint32_t added_end = hunk->new_start + hunk->new_count;
    return line < added_end ? (Stretch){ hunk->new_start, added_end, true, 0 }
                            : (Stretch){ added_end, end, false, hunk->old_start + hunk->old_count };
}

uint32_t hunks_old_line(const Hunks *hunks, uint32_t line)
{
    Stretch stretch = hunks_stretch_at(hunks, line);
    return stretch.is_added ? 0 : line - stretch.first + stretch.old_first;
}
