/*
 * A patch made ready to read: context in the colours of its language, changed words marked, and
 * each hunk named for its function. It is made on a worker, and then any thread may read it.
 */
#pragma once

#include "git/patch.h"
#include "ui/core/context.h"
#include "ui/panes/code.h"

#define USUAL_CONTEXT 3

typedef struct {
    PatchLine patch;
    uint32_t first_stroke, stroke_count;
    uint32_t added, removed; /* how many lines, if this one names a file */
} DiffLine;

typedef struct {
    GArray *lines;   /* of DiffLine */
    GArray *strokes; /* of ColourSpan */
} DiffLines;

/* What @commit changed, with @context lines around each change. */
DiffLines *diff_lines_of_commit(Repo *repo, const Oid *commit, uint32_t context, Job *job,
                                GError **error);

/* Borrows @patch, a GArray of PatchLine. Without its files, only changed words get a colour. */
DiffLines *diff_lines_of_patch(const GArray *patch);

void diff_lines_free(DiffLines *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiffLines, diff_lines_free)

static inline const DiffLine *diff_lines_at(const DiffLines *diff, size_t index)
{
    return &g_array_index(diff->lines, DiffLine, index);
}

/* As a pane's format and locate. A @line that is NULL or a heading leaves the place as it is. */
void diff_lines_format(const DiffLines *diff, size_t index, Row *out);
void diff_locate_line(const PatchLine *line, Place *out);
