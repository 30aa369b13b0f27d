/* A list of FileEdit: the files in which an experiment differs from its commit. */
#pragma once

#include "workspace/workspace.h"

GArray *edits_new(void);

GArray *edits_copy(const GArray *edits);

/* NULL if @path is as the commit has it. */
const FileEdit *edits_find(const GArray *edits, const char *path);

/* Gives @path a copy of @text or, with NULL, removes it. Its mode is as in the commit @like. */
void edits_set(GArray *edits, const char *path, const Slice *text, const Oid *like);

/* A digest of them all; "" for none. */
char *edits_digest(const GArray *edits);

static inline Slice edit_text(const FileEdit *edit)
{
    size_t size;
    const char *data = g_bytes_get_data(edit->content, &size);
    return (Slice){ size ? data : "", size };
}
