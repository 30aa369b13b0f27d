#include "base/unpack.h"

#include "base/decompress.h"
#include "base/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#define BLOCK_SIZE 131072

struct Unpacker {
    Input *input;
    uint64_t offset;
    uint64_t room;              /* what it may still expand to */
    Decompressor *decompressor; /* feeds @archive, if there are both */
    struct archive *archive;    /* both are NULL for plain input */
    bool has_skipped;
    char block[BLOCK_SIZE];
};

static gssize read_block(Unpacker *unpacker, GError **error)
{
    gssize got = input_read(unpacker->input, unpacker->offset, unpacker->block, BLOCK_SIZE, error);
    unpacker->offset += (uint64_t)MAX(got, 0);
    return got;
}

static la_ssize_t feed_archive(struct archive *archive, void *data, const void **buffer)
{
    Unpacker *unpacker = data;
    Slice block = { unpacker->block, 0 };
    const char *fault = NULL;
    if (unpacker->decompressor) {
        fault = decompressor_next(unpacker->decompressor, &block);
    } else {
        gssize got = read_block(unpacker, NULL);
        block.len = (size_t)MAX(got, 0);
        fault = got < 0 ? "read error" : NULL;
    }

    *buffer = block.data;
    if (fault)
        archive_set_error(archive, EIO, "%s", fault);
    return fault ? -1 : (la_ssize_t)block.len;
}

static bool damaged_by(const Unpacker *unpacker, const char *cause, GError **error)
{
    return error_set(error, ERROR_DAMAGED, "%s is truncated or damaged (%s); copy it again",
                     unpacker->input->name, cause ? cause : "it ends too soon");
}

static bool damaged(const Unpacker *unpacker, GError **error)
{
    if (archive_read_has_encrypted_entries(unpacker->archive) > 0)
        return error_set(error, ERROR_FAILED, "%s is encrypted; unpack it first",
                         unpacker->input->name);
    return damaged_by(unpacker, archive_error_string(unpacker->archive), error);
}

uint64_t unpack_allowance(const Input *input)
{
    return MAX(input_size(input) * LIMIT_EXPANSION_RATIO, LIMIT_EXPANSION_FLOOR);
}

bool unpack_refuse_expansion(const char *name, GError **error)
{
    return error_set(
        error, ERROR_FAILED,
        "%s expands to over %zu MB, and %u times its size; if that is right, unpack it first", name,
        LIMIT_EXPANSION_FLOOR >> 20, LIMIT_EXPANSION_RATIO);
}

Unpacker *unpacker_new(Input *input)
{
    Unpacker *unpacker = g_new0(Unpacker, 1);
    unpacker->input = input_ref(input);
    unpacker->room = unpack_allowance(input);
    unpacker->decompressor = decompressor_new(input);
    return unpacker;
}

/* libarchive takes NULs for an empty tar, but a log that was rotated in place starts with them. */
static bool starts_with_nul(const Input *input)
{
    char first;
    return input_read(input, 0, &first, 1, NULL) < 1 || !first;
}

Unpacker *unpacker_new_archive(Input *input)
{
    g_autoptr(Unpacker) unpacker = unpacker_new(input);
    struct archive *archive = unpacker->archive = archive_read_new();
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_tar(archive);
    archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    if (starts_with_nul(input) ||
        archive_read_open(archive, unpacker, NULL, feed_archive, NULL) != ARCHIVE_OK)
        return NULL;
    return g_steal_pointer(&unpacker);
}

const char *unpacker_next_member(Unpacker *unpacker, GError **error)
{
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(unpacker->archive, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN || status == ARCHIVE_RETRY) {
        /* What is passed over, such as folders and links, is expanded too. */
        if ((uint64_t)archive_filter_bytes(unpacker->archive, 0) >
            unpack_allowance(unpacker->input)) {
            unpack_refuse_expansion(unpacker->input->name, error);
            return NULL;
        }

        /* As tar does, look for the next header after a broken one. */
        if (status == ARCHIVE_RETRY) {
            unpacker->has_skipped = true;
            continue;
        }

        const char *path = archive_entry_pathname(entry);
        if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry))
            return path ? path + (g_str_has_prefix(path, "./") ? 2 : 0) : "(unnamed)";
    }
    if (status != ARCHIVE_EOF)
        damaged(unpacker, error);
    return NULL;
}

bool unpacker_has_skipped(const Unpacker *unpacker)
{
    return unpacker->has_skipped;
}

void unpacker_free(Unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
    g_clear_pointer(&unpacker->decompressor, decompressor_free);
    input_unref(unpacker->input);
    g_free(unpacker);
}

bool unpacker_is_plain(const Unpacker *unpacker)
{
    return !unpacker->archive && !unpacker->decompressor;
}

static bool expand(Unpacker *unpacker, Slice *block, GError **error)
{
    if (!unpacker->archive) {
        const char *fault = decompressor_next(unpacker->decompressor, block);
        return !fault || damaged_by(unpacker, fault, error);
    }

    const void *data;
    size_t size;
    la_int64_t offset;
    int status;
    do {
        status = archive_read_data_block(unpacker->archive, &data, &size, &offset);
    } while (status == ARCHIVE_OK && size == 0);
    if (status != ARCHIVE_OK)
        return status == ARCHIVE_EOF || damaged(unpacker, error);
    *block = (Slice){ data, size };
    return true;
}

bool unpacker_next(Unpacker *unpacker, Slice *block, GError **error)
{
    *block = slice_of("");
    if (unpacker_is_plain(unpacker)) {
        gssize got = read_block(unpacker, error);
        *block = (Slice){ unpacker->block, (size_t)MAX(got, 0) };
        return got >= 0;
    }

    if (!expand(unpacker, block, error))
        return false;
    if (block->len > unpacker->room)
        return unpack_refuse_expansion(unpacker->input->name, error);
    unpacker->room -= block->len;
    return true;
}

static la_ssize_t collect(struct archive *archive G_GNUC_UNUSED, void *out, const void *buffer,
                          size_t size)
{
    g_byte_array_append(out, buffer, (unsigned)size);
    return (la_ssize_t)size;
}

GBytes *gzip_compress(Slice bytes, GError **error)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_set_format_raw(archive);
    archive_write_add_filter_gzip(archive);
    archive_write_set_filter_option(archive, "gzip", "compression-level", "3");
    archive_write_set_bytes_per_block(archive, 0);

    bool ok = archive_write_open(archive, out, NULL, collect, NULL) == ARCHIVE_OK &&
              archive_write_header(archive, entry) == ARCHIVE_OK &&
              archive_write_data(archive, bytes.data, bytes.len) == (la_ssize_t)bytes.len &&
              archive_write_close(archive) == ARCHIVE_OK;
    if (!ok)
        error_set(error, ERROR_FAILED, "cannot compress: %s", archive_error_string(archive));
    archive_entry_free(entry);
    archive_write_free(archive);
    return ok ? g_byte_array_free_to_bytes(g_steal_pointer(&out)) : NULL;
}
