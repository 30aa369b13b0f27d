#include "base/save.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

#define BLOCK_BYTES 65536

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_write_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, archive_entry_free)

static const struct {
    const char *suffix;
    int filter;
} compressions[] = {
    { ".gz", ARCHIVE_FILTER_GZIP },
    { ".xz", ARCHIVE_FILTER_XZ },
    { ".zst", ARCHIVE_FILTER_ZSTD },
    { ".bz2", ARCHIVE_FILTER_BZIP2 },
};

bool save_check(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_FAILED, "%s is a folder; name a file in it", path);
    return access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0) ||
           error_from_errno(error, "cannot write %s", path);
}

static bool begin(Archive *archive, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++)
        if (g_str_has_suffix(path, compressions[i].suffix))
            archive_write_add_filter(archive, compressions[i].filter);
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_in_last_block(archive, 1);

    g_autoptr(Entry) entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    return archive_write_open_filename(archive, path) == ARCHIVE_OK &&
           archive_write_header(archive, entry) == ARCHIVE_OK;
}

static bool refuse(Archive *archive, const char *path, GError **error)
{
    errno = archive_errno(archive);
    return error_from_errno(error, "cannot write %s", path);
}

static bool write_content(Archive *archive, const Input *content, const char *path, GError **error)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    bool ok = true;
    gssize got = 1;
    for (uint64_t offset = 0; ok && got; offset += (uint64_t)got) {
        got = input_read(content, offset, block, BLOCK_BYTES, error);
        if (got < 0)
            return false;
        ok = archive_write_data(archive, block, (size_t)got) == got;
    }
    return (ok && archive_write_close(archive) == ARCHIVE_OK) || refuse(archive, path, error);
}

bool save_input(const Input *content, const char *path, GError **error)
{
    g_autoptr(Archive) archive = archive_write_new();
    if (!begin(archive, path))
        return refuse(archive, path, error);
    if (write_content(archive, content, path, error))
        return true;

    /* Its start alone could pass for all of it. */
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        unlink(path);
    return false;
}
