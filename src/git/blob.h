/* The content of a file in the repository, by lines. Any thread may read it. */
#pragma once

#include "git/repo.h"

/* It must not outlive its Repo. */
typedef struct {
    Slice text;
    uint32_t line_count;
    bool is_binary;

    /* Private. */
    void *object;
    GString *own_text;
    GArray *starts; /* of size_t: where each line starts, and where the last ends */
} Blob;

/* An @oid that is not set gives an empty blob. */
Blob *blob_load(Repo *repo, const Oid *oid, GError **error);

/* Takes @text, such as a file of the work tree. */
Blob *blob_from_text(GString *text);

void blob_free(Blob *blob);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blob, blob_free)

/* Line @number, from 1, without its line end; empty if there is none. */
Slice blob_line(const Blob *blob, uint32_t number);

/* git's own test: a NUL near the start. */
bool bytes_are_binary(Slice bytes);
