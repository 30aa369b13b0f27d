/* The format is that of gitformat-index(5). What is read is given to libgit2 as an index in memory.
 */
#include "git/stage.h"

#include "git/internal.h"

#include <git2/sys/repository.h>
#include <sys/stat.h>

#define WORD_BITS 64

/* Reading past the end gives zeros, and is noted. */
typedef struct {
    Slice rest;
    bool is_broken;
} Cursor;

static Slice take_bytes(Cursor *cursor, size_t size)
{
    Slice bytes = slice_head(cursor->rest, size);
    cursor->is_broken |= bytes.len < size;
    cursor->rest = slice_skip(cursor->rest, bytes.len);
    return bytes;
}

static uint64_t take_number(Cursor *cursor, size_t size)
{
    Slice bytes = take_bytes(cursor, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.len; i++)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

static uint32_t take_32(Cursor *cursor)
{
    return (uint32_t)take_number(cursor, 4);
}

static git_oid take_oid(Cursor *cursor)
{
    git_oid oid = { 0 };
    Slice bytes = take_bytes(cursor, sizeof oid);
    if (bytes.len == sizeof oid)
        memcpy(&oid, bytes.data, sizeof oid);
    return oid;
}

/* Version 4 gives a path as how much to drop from the end of the one before, and what to add. */
static void take_path(Cursor *cursor, uint32_t version, GString *path)
{
    uint64_t dropped = path->len;
    if (version == 4) {
        uint64_t byte = take_number(cursor, 1);
        for (dropped = byte & 0x7f; byte & 0x80; dropped = (dropped + 1) << 7 | (byte & 0x7f))
            byte = take_number(cursor, 1);
    }
    g_string_truncate(path, path->len - MIN(dropped, path->len));
    slice_append(path, slice_cut(&cursor->rest, '\0'));
}

/* @path holds the previous entry's path, and then this one's. */
static git_index_entry take_entry(Cursor *cursor, uint32_t version, GString *path)
{
    size_t before = cursor->rest.len;
    git_index_entry entry = { 0 };
    entry.ctime.seconds = (int32_t)take_32(cursor);
    entry.ctime.nanoseconds = take_32(cursor);
    entry.mtime.seconds = (int32_t)take_32(cursor);
    entry.mtime.nanoseconds = take_32(cursor);
    uint32_t *numbers[] = { &entry.dev, &entry.ino, &entry.mode,
                            &entry.uid, &entry.gid, &entry.file_size };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = take_32(cursor);
    entry.id = take_oid(cursor);
    entry.flags = (uint16_t)take_number(cursor, 2);
    if (entry.flags & GIT_INDEX_ENTRY_EXTENDED)
        entry.flags_extended = (uint16_t)take_number(cursor, 2);
    take_path(cursor, version, path);
    if (version < 4)
        take_bytes(cursor, (8 - (before - cursor->rest.len) % 8) % 8);
    return entry;
}

/*
 * The places below @limit that a compressed bitmap has set, as a GArray of unsigned. Each marker
 * word gives a run of words that are all zeros or all ones, and how many plain words follow it.
 */
static GArray *take_bitmap(Cursor *cursor, unsigned limit)
{
    GArray *places = g_array_new(false, false, sizeof(unsigned));
    take_32(cursor);
    Cursor words = { take_bytes(cursor, (size_t)take_32(cursor) * 8), false };
    take_32(cursor);
    for (unsigned place = 0; words.rest.len && place < limit;) {
        uint64_t marker = take_number(&words, 8);
        for (uint64_t run = (marker >> 1 & UINT32_MAX) * WORD_BITS; run && place < limit;
             run--, place++)
            if (marker & 1)
                g_array_append_val(places, place);
        for (uint64_t plain = marker >> 33; plain && words.rest.len; plain--) {
            uint64_t word = take_number(&words, 8);
            for (unsigned bit = 0; bit < WORD_BITS && place < limit; bit++, place++)
                if (word >> bit & 1)
                    g_array_append_val(places, place);
        }
    }
    return places;
}

static GArray *read_entries(const char *folder, const char *name, bool may_be_split,
                            GStringChunk *paths);

/* A split index starts with the entries that replace some of a shared one's. Deleted ones lose
 * their path. */
static bool join_shared(GArray *entries, const char *folder, Cursor *link, GStringChunk *paths)
{
    git_oid base = take_oid(link);
    if (!oid_is_set(from_git(&base)))
        return true;
    g_autofree char *name = g_strconcat("sharedindex.", oid_hex(from_git(&base)).text, NULL);
    g_autoptr(GArray) shared = read_entries(folder, name, false, paths);
    if (!shared)
        return false;

    g_autoptr(GArray) deleted = take_bitmap(link, shared->len);
    g_autoptr(GArray) replaced = take_bitmap(link, shared->len);
    if (replaced->len > entries->len)
        return false;
    for (unsigned i = 0; i < replaced->len; i++) {
        git_index_entry *old =
            &g_array_index(shared, git_index_entry, g_array_index(replaced, unsigned, i));
        git_index_entry *new = &g_array_index(entries, git_index_entry, i);
        const char *path = old->path;
        *old = *new;
        old->path = path;
        new->path = "";
    }
    for (unsigned i = 0; i < deleted->len; i++)
        g_array_index(shared, git_index_entry, g_array_index(deleted, unsigned, i)).path = "";
    g_array_prepend_vals(entries, shared->data, shared->len);
    return true;
}

/* A GArray of git_index_entry, whose paths are kept in @paths; or NULL. */
static GArray *read_entries(const char *folder, const char *name, bool may_be_split,
                            GStringChunk *paths)
{
    g_autofree char *file = g_build_filename(folder, name, NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(file, &bytes, &size, NULL))
        return NULL;

    Cursor cursor = { { bytes, size - MIN(size, sizeof(Oid)) }, false };
    bool is_index = slice_is(take_bytes(&cursor, 4), "DIRC");
    uint32_t version = take_32(&cursor), count = take_32(&cursor);
    if (!is_index || version < 2 || version > 4)
        return NULL;

    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(git_index_entry));
    g_autoptr(GString) path = g_string_new(NULL);
    while (entries->len < count && !cursor.is_broken) {
        git_index_entry entry = take_entry(&cursor, version, path);
        entry.path = g_string_chunk_insert(paths, path->str);
        g_array_append_val(entries, entry);
    }
    while (cursor.rest.len) {
        bool is_link = slice_is(take_bytes(&cursor, 4), "link");
        Cursor extension = { take_bytes(&cursor, take_32(&cursor)), false };
        if (is_link && !(may_be_split && join_shared(entries, folder, &extension, paths)))
            return NULL;
        may_be_split &= !is_link;
    }
    return cursor.is_broken ? NULL : g_steal_pointer(&entries);
}

typedef struct {
    git_index *index;
    const char *folder;
} Expansion;

static int add_left_out(const char *inner, const git_tree_entry *file, void *data)
{
    const Expansion *expansion = data;
    if (git_tree_entry_type(file) == GIT_OBJECT_TREE)
        return 0;
    g_autofree char *path = g_strconcat(expansion->folder, inner, git_tree_entry_name(file), NULL);
    git_index_entry entry = { .mode = git_tree_entry_filemode(file),
                              .id = *git_tree_entry_id(file),
                              .flags = GIT_INDEX_ENTRY_EXTENDED,
                              .flags_extended = GIT_INDEX_ENTRY_SKIP_WORKTREE,
                              .path = path };
    return git_index_add(expansion->index, &entry);
}

/* A sparse index has one entry for a whole folder that is left out. */
static bool add_entry(git_index *index, git_repository *handle, const git_index_entry *entry)
{
    if (!S_ISDIR(entry->mode))
        return git_index_add(index, entry) == 0;
    g_autoptr(git_tree) tree = NULL;
    return git_tree_lookup(&tree, handle, &entry->id) == 0 &&
           git_tree_walk(tree, GIT_TREEWALK_PRE, add_left_out,
                         &(Expansion){ index, entry->path }) == 0;
}

git_index *stage_open(git_repository *handle)
{
    g_autoptr(git_index) index = NULL;
    if (git_repository_index(&index, handle) == 0)
        return g_steal_pointer(&index);

    const char *folder = git_repository_path(handle);
    g_autofree char *file = g_build_filename(folder, "index", NULL);
    g_autoptr(GStringChunk) paths = g_string_chunk_new(4096);
    g_autoptr(GArray) entries = read_entries(folder, "index", true, paths);
    struct stat written;
    if (!entries || stat(file, &written) < 0 || git_index_new(&index) < 0)
        return NULL;
    for (unsigned i = 0; i < entries->len; i++) {
        git_index_entry *entry = &g_array_index(entries, git_index_entry, i);

        /* A file as young as the index may have changed unseen. Another inode has it read again. */
        if (entry->mtime.seconds >= written.st_mtime)
            entry->ino++;
        if (*entry->path && !add_entry(index, handle, entry))
            return NULL;
    }
    if (git_repository_set_index(handle, index) < 0 ||
        git_index_set_caps(index, GIT_INDEX_CAPABILITY_FROM_OWNER) < 0)
        return NULL;
    return g_steal_pointer(&index);
}
