#include "proof/edits.h"

static void edit_clear(void *edit)
{
    g_clear_pointer(&((FileEdit *)edit)->content, g_bytes_unref);
}

GArray *edits_new(void)
{
    GArray *edits = g_array_new(false, false, sizeof(FileEdit));
    g_array_set_clear_func(edits, edit_clear);
    return edits;
}

GArray *edits_copy(const GArray *edits)
{
    GArray *copy = g_array_append_vals(edits_new(), edits->data, edits->len);
    for (unsigned i = 0; i < copy->len; i++)
        if (g_array_index(copy, FileEdit, i).content)
            g_bytes_ref(g_array_index(copy, FileEdit, i).content);
    return copy;
}

const FileEdit *edits_find(const GArray *edits, const char *path)
{
    for (unsigned i = 0; i < edits->len; i++)
        if (g_str_equal(g_array_index(edits, FileEdit, i).path, path))
            return &g_array_index(edits, FileEdit, i);
    return NULL;
}

void edits_set(GArray *edits, const char *path, const Slice *text, const Oid *like)
{
    FileEdit edit = { g_intern_string(path), text ? g_bytes_new(text->data, text->len) : NULL,
                      *like };
    const FileEdit *earlier = edits_find(edits, path);
    if (earlier)
        g_array_remove_index(edits, (unsigned)(earlier - &g_array_index(edits, FileEdit, 0)));
    g_array_append_val(edits, edit);
}

char *edits_digest(const GArray *edits)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    for (unsigned i = 0; i < edits->len; i++) {
        const FileEdit *edit = &g_array_index(edits, FileEdit, i);
        Slice text = edit->content ? edit_text(edit) : slice_of("");
        g_autofree char *head =
            g_strdup_printf("%s\n%d %zu %s\n", edit->path, edit->content != NULL, text.len,
                            oid_hex(&edit->like).text);
        g_checksum_update(sum, (const unsigned char *)head, -1);
        g_checksum_update(sum, (const unsigned char *)text.data, (gssize)text.len);
    }
    return g_strdup(edits->len ? g_checksum_get_string(sum) : "");
}
