#include "szz/gist.h"

#include "base/idmap.h"
#include "git/commit.h"
#include "git/renames.h"
#include "git/repo.h"
#include "szz/blind.h"
#include "szz/stems.h"
#include "szz/words.h"

#define MOST_WORDS 400

static const char tidying_words[] =
    "clean cleanup refactor rename move style format reformat typo spell simplify whitespace "
    "indent tidy reorder split factor convert conversion lint warn const chore";
static const char fixing_words[] = "fix avoid correct prevent";

static void add_stems(GArray *stems, IdMap *seen, Slice text)
{
    Slice word;
    for (uint32_t stem; stems->len < MOST_WORDS && stem_next(&text, &word, &stem);) {
        if (idmap_get(seen, stem) == ID_NONE)
            g_array_append_val(stems, stem);
        idmap_set(seen, stem, 0);
    }
}

static bool has_any(const IdMap *seen, const char *words)
{
    uint32_t stem;
    for (Slice rest = slice_of(words), word; stem_next(&rest, &word, &stem);)
        if (idmap_get(seen, stem) != ID_NONE)
            return true;
    return false;
}

uint32_t gist_key_of(const Oid *commit)
{
    return (uint32_t)g_ascii_strtoull(oid_short(commit).text, NULL, 16);
}

static void read_cited(Slice message, uint32_t *cited)
{
    Word word;
    for (size_t count = 0; count < MOST_CITED && word_next(&message, &word);) {
        g_autofree char *digits =
            word.roles & ROLE_HASH ? slice_dup(slice_head(word.text, OID_SHORT_SIZE)) : NULL;
        uint32_t key = digits ? (uint32_t)g_ascii_strtoull(digits, NULL, 16) : 0;
        if (key && (!count || cited[count - 1] != key))
            cited[count++] = key;
    }
}

static GString *gist_from(const Commit *commit, const CommitInfo *info)
{
    g_autofree char *message = message_blind(info->message);
    Slice body = slice_of(message), subject = slice_cut(&body, '\n');
    g_autoptr(GArray) stems = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(IdMap) seen = idmap_new();

    Gist head;
    memset(&head, 0, sizeof head);
    head.time = commit->time;
    head.author_time = commit->author_time;
    head.parent = commit->parent_count > 0 ? *commit_parent(commit, 0) : (Oid){ 0 };
    head.merged = commit->parent_count > 1 ? *commit_parent(commit, 1) : (Oid){ 0 };

    head.author = (uint32_t)hash_slice(slice_of(info->author));
    read_cited(slice_of(info->message), head.cited);

    add_stems(stems, seen, subject);
    head.subject_words = stems->len;
    head.is_tidying = has_any(seen, tidying_words);
    head.is_fix = has_any(seen, fixing_words);

    add_stems(stems, seen, body);
    head.word_count = stems->len;

    GString *bytes = g_string_new_len((const char *)&head, offsetof(Gist, words));
    g_string_append_len(bytes, stems->data, (gssize)(stems->len * sizeof(uint32_t)));
    return g_string_set_size(bytes, MAX(bytes->len, sizeof head));
}

const Gist *gist_of(Repo *repo, const Oid *oid, GError **error)
{
    const Gist *known = memo_recall(repo, MEMO_GIST, oid, NULL);
    if (known)
        return known;

    Commit commit = { 0 };
    g_autoptr(CommitInfo) info =
        commit_load(repo, oid, &commit, error) ? commit_info_load(repo, oid, error) : NULL;
    g_autoptr(GString) fresh = info ? gist_from(&commit, info) : NULL;
    return fresh ? memo_remember(repo, MEMO_GIST, oid, NULL, slice_of_string(fresh)) : NULL;
}

/* The files that a commit changed, packed for the cache. */

/* A count; then for each change its two blobs and its two paths, each ended by a NUL. */
static GString *pack_changes(const GArray *changes)
{
    GString *bytes = g_string_new_len((const char *)&changes->len, sizeof changes->len);
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        slice_append(bytes, oid_slice(&change->old_blob));
        slice_append(bytes, oid_slice(&change->new_blob));
        g_string_append_printf(bytes, "%s%c%s%c", change->old_path ? change->old_path : "", 0,
                               change->new_path ? change->new_path : "", 0);
    }
    return bytes;
}

static const char *take_path(const char **at)
{
    const char *path = *at;
    *at += strlen(path) + 1;
    return *path ? g_intern_string(path) : NULL;
}

static GArray *unpack_changes(const char *at)
{
    unsigned count;
    memcpy(&count, at, sizeof count);
    at += sizeof count;
    GArray *changes = g_array_set_size(g_array_new(false, false, sizeof(Change)), count);
    for (unsigned i = 0; i < count; i++) {
        Change *change = &g_array_index(changes, Change, i);
        memcpy(&change->old_blob, at, sizeof(Oid));
        memcpy(&change->new_blob, at + sizeof(Oid), sizeof(Oid));
        at += 2 * sizeof(Oid);
        change->old_path = take_path(&at);
        change->new_path = take_path(&at);
    }
    return changes;
}

GArray *gist_changes(Repo *repo, const Oid *oid, Job *job, GError **error)
{
    const char *known = memo_recall(repo, MEMO_FILES, oid, NULL);
    if (known)
        return unpack_changes(known);

    Commit commit = { 0 };
    GArray *changes =
        commit_load(repo, oid, &commit, error) ? commit_changes(repo, &commit, job, error) : NULL;
    g_autoptr(GString) fresh =
        changes && renames_are_settled(repo, changes) ? pack_changes(changes) : NULL;
    if (fresh)
        memo_remember(repo, MEMO_FILES, oid, NULL, slice_of_string(fresh));
    return changes;
}
