#include "git/blob.h"

#include "git/internal.h"

#define BINARY_SNIFF_BYTES 8000

bool bytes_are_binary(Slice bytes)
{
    return bytes.len && memchr(bytes.data, '\0', MIN(bytes.len, BINARY_SNIFF_BYTES));
}

static Blob *blob_new(Slice text)
{
    Blob *blob = g_new0(Blob, 1);
    blob->text = text;
    blob->is_binary = bytes_are_binary(text);
    blob->starts = g_array_new(false, false, sizeof(size_t));
    for (Slice rest = text;; slice_cut(&rest, '\n')) {
        size_t start = text.len - rest.len;
        g_array_append_val(blob->starts, start);
        if (!rest.len)
            break;
    }
    blob->line_count = blob->starts->len - 1;
    return blob;
}

Blob *blob_load(Repo *repo, const Oid *oid, GError **error)
{
    if (!oid_is_set(oid))
        return blob_new(slice_of(""));
    git_blob *object = repo_lookup(repo, oid, GIT_OBJECT_BLOB, error);
    if (!object)
        return NULL;

    Blob *blob = blob_new(bytes_of_blob(object));
    blob->object = object;
    return blob;
}

Blob *blob_from_text(GString *text)
{
    Blob *blob = blob_new(slice_of_string(text));
    blob->own_text = text;
    return blob;
}

void blob_free(Blob *blob)
{
    git_blob_free(blob->object);
    if (blob->own_text)
        g_string_free(blob->own_text, true);
    g_array_unref(blob->starts);
    g_free(blob);
}

Slice blob_line(const Blob *blob, uint32_t number)
{
    if (number < 1 || number > blob->line_count)
        return slice_of("");

    const size_t *ends = &g_array_index(blob->starts, size_t, number - 1);
    Slice line = { blob->text.data + ends[0], ends[1] - ends[0] };
    line.len -= line.data[line.len - 1] == '\n';
    line.len -= line.len && line.data[line.len - 1] == '\r';
    return line;
}
