#include "git/mailmap.h"

#include "base/decode.h"
#include "git/config.h"
#include "git/internal.h"

/* Either part may be NULL. */
typedef struct {
    char *name, *email;
} Identity;

static void identity_clear(Identity *identity)
{
    g_free(identity->name);
    g_free(identity->email);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Identity, identity_clear)

static void identity_free(void *identity)
{
    identity_clear(identity);
    g_free(identity);
}

/* With no @name, the key of everyone who has the address. */
static char *key_of(const char *name, const char *email)
{
    g_autofree char *key = g_strconcat(email, name ? ">" : NULL, name, NULL);
    return g_ascii_strdown(key, -1);
}

/* Takes "Name <address>" or "<address>" off the front of *@line. */
static bool cut_identity(const char **line, Identity *identity)
{
    const char *open = strchr(*line, '<'), *close = open ? strchr(open, '>') : NULL;
    if (!close)
        return false;
    Slice name = slice_trim((Slice){ *line, (size_t)(open - *line) });
    identity->name = name.len ? slice_dup(name) : NULL;
    identity->email = g_strndup(open + 1, (size_t)(close - open - 1));
    *line = close + 1;
    return true;
}

static void add_line(GHashTable *map, const char *line)
{
    g_auto(Identity) proper = { 0 };
    g_auto(Identity) old = { 0 };
    if (*line == '#' || !cut_identity(&line, &proper) || !*proper.email)
        return;
    if (!cut_identity(&line, &old))
        old.email = g_steal_pointer(&proper.email);

    /* Two lines about a bare address add up, so one may give the name and one the address. */
    char *key = key_of(old.name, old.email);
    Identity *earlier = old.name ? NULL : g_hash_table_lookup(map, key);
    if (earlier && !proper.name)
        proper.name = g_steal_pointer(&earlier->name);
    if (earlier && !proper.email)
        proper.email = g_steal_pointer(&earlier->email);
    g_hash_table_replace(map, key, g_memdup2(&proper, sizeof proper));
    proper = (Identity){ 0 };
}

/* Each line is decoded alone, so that no stray byte in one spoils another. */
static void add_bytes(GHashTable *map, Slice bytes)
{
    bool has_mark = bytes.len && (unsigned char)*bytes.data >= 0xef;
    g_autofree char *text = has_mark ? decode_contents(bytes) : NULL;
    for (Slice rest = text ? slice_of(text) : bytes; rest.len;) {
        Slice raw = slice_cut(&rest, '\n');
        g_autofree char *line = decode_text(slice_cut(&raw, '\0'), NULL);
        add_line(map, line);
    }
}

static void add_file(GHashTable *map, const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size, NULL))
        add_bytes(map, (Slice){ bytes, size });
}

static void add_blob(GHashTable *map, git_repository *handle, const char *name)
{
    g_autoptr(git_object) blob = NULL;
    if (git_revparse_single(&blob, handle, name) == 0 && git_object_type(blob) == GIT_OBJECT_BLOB)
        add_bytes(map, bytes_of_blob((git_blob *)blob));
}

static void *mailmap_load(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    GHashTable *map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, identity_free);

    /* A link that came with the project could point at any of the user's files. */
    g_autofree char *usual = g_build_filename(repo->root, ".mailmap", NULL);
    if (!repo_is_bare(repo) && !g_file_test(usual, G_FILE_TEST_IS_SYMLINK))
        add_file(map, usual);

    g_autofree char *blob = config_last(repo->handle, "mailmap.blob");
    if (blob || repo_is_bare(repo))
        add_blob(map, repo->handle, blob ? blob : "HEAD:.mailmap");

    g_autofree char *file = config_last(repo->handle, "mailmap.file");
    g_autofree char *expanded = file ? config_expand_path(file) : NULL;
    g_autofree char *path = expanded ? g_canonicalize_filename(expanded, repo->root) : NULL;
    if (path)
        add_file(map, path);
    return map;
}

void mailmap_resolve(Repo *repo, const char **name, const char **email)
{
    GHashTable *map =
        repo_part(repo, REPO_PART_MAILMAP, mailmap_load, (GDestroyNotify)g_hash_table_unref);
    g_autofree char *exact = key_of(*name, *email);
    g_autofree char *general = key_of(NULL, *email);
    const Identity *proper = g_hash_table_lookup(map, exact);
    if (!proper)
        proper = g_hash_table_lookup(map, general);
    if (proper && proper->name)
        *name = proper->name;
    if (proper && proper->email)
        *email = proper->email;
}
