#include "git/filter.h"

#include "git/internal.h"

#include <stdio.h>
#include <sys/stat.h>

#define LFS_VERSION "version https://git-lfs.github.com/spec/v1\n"

static const char *attribute_of(git_repository *handle, const char *path, const char *name)
{
    const char *value = NULL;
    bool is_text = git_attr_get(&value, handle, 0, path, name) == 0 &&
                   git_attr_value(value) == GIT_ATTR_VALUE_STRING;
    return is_text && *value ? value : NULL;
}

bool filter_applies(git_repository *handle, const char *path)
{
    return attribute_of(handle, path, "filter") ||
           attribute_of(handle, path, "working-tree-encoding");
}

/* A git that is built without nanoseconds records none. */
static bool is_as_indexed(const git_index_entry *entry, const struct stat *file)
{
    return entry->file_size == (uint32_t)file->st_size &&
           entry->mtime.seconds == (int32_t)file->st_mtime &&
           (!entry->mtime.nanoseconds || entry->mtime.nanoseconds == file->st_mtim.tv_nsec);
}

/* Git LFS stores a pointer: the file's hash and size. NULL for a file that it stores as it is. */
static GString *lfs_pointer(const char *full)
{
    FILE *file = fopen(full, "rbe");
    if (!file)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    char block[16384];
    uint64_t total = 0;
    for (size_t size; (size = fread(block, 1, sizeof block, file)); total += size) {
        if (!total && size >= strlen(LFS_VERSION) &&
            memcmp(block, LFS_VERSION, strlen(LFS_VERSION)) == 0)
            break;
        g_checksum_update(sum, (const guchar *)block, (gssize)size);
    }
    fclose(file);
    if (!total)
        return NULL;

    GString *pointer = g_string_new(LFS_VERSION);
    g_string_append_printf(pointer, "oid sha256:%s\nsize %" G_GUINT64_FORMAT "\n",
                           g_checksum_get_string(sum), total);
    return pointer;
}

/* In UTF-8, if the file has an @encoding and is valid in it. */
static GString *read_text(const char *full, const char *encoding)
{
    g_autofree char *bytes = NULL;
    size_t size, text_size;
    if (!g_file_get_contents(full, &bytes, &size, NULL))
        return NULL;
    if (encoding && g_ascii_strcasecmp(encoding, "UTF-16LE-BOM") == 0)
        encoding = "UTF-16"; /* that name is git's own */
    g_autofree char *text =
        encoding ? g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &text_size, NULL) : NULL;
    return text ? g_string_new_len(text, (gssize)text_size) : g_string_new_len(bytes, (gssize)size);
}

bool filter_blob(Repo *repo, git_repository *handle, git_index *index, const char *path, Oid *blob)
{
    g_autofree char *full = g_build_filename(repo->root, path, NULL);
    const git_index_entry *entry = git_index_get_bypath(index, path, 0);
    struct stat file;
    if (lstat(full, &file) < 0 || !S_ISREG(file.st_mode))
        return false;
    if (entry && is_as_indexed(entry, &file)) {
        *blob = *from_git(&entry->id);
        return true;
    }

    bool is_lfs = g_strcmp0(attribute_of(handle, path, "filter"), "lfs") == 0;
    g_autoptr(GString) content = is_lfs ? lfs_pointer(full) : NULL;
    if (!content)
        content = read_text(full, attribute_of(handle, path, "working-tree-encoding"));

    g_autoptr(git_filter_list) line_ends = NULL;
    g_auto(git_buf) text = { 0 };
    if (!content ||
        git_filter_list_load(&line_ends, handle, NULL, path, GIT_FILTER_TO_ODB,
                             GIT_FILTER_ALLOW_UNSAFE) < 0 ||
        git_filter_list_apply_to_buffer(&text, line_ends, content->str, content->len) < 0)
        return false;
    *blob = made_add(repo->made, GIT_OBJECT_BLOB, (Slice){ text.ptr, text.size });
    return true;
}
