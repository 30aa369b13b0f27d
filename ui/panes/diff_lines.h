/*
 * The rows of a commit or a bug: lines of text, and then a patch made ready to read, with context
 * in the colours of its language, changed words marked, and each hunk named for its function. It is
 * made on a worker, and then belongs to one thread at a time.
 */
#pragma once

#include "git/patch.h"
#include "investigation/commits.h"
#include "ui/core/place.h"
#include "ui/terminal/row.h"

#define USUAL_CONTEXT 3

typedef struct DiffLines DiffLines;

DiffLines *diff_lines_new(void);
void diff_lines_free(DiffLines *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiffLines, diff_lines_free)

/* What @commit changed, with @context lines around each change. */
DiffLines *diff_lines_of_commit(Repo *repo, const Oid *commit, uint32_t context, Job *job,
                                GError **error);

/*
 * Puts the hunks in the order of @suspects, which is of SuspectHunk and must outlive @diff. If
 * @folds, those that change only layout are left out, unless they are all or have the line @kept.
 * Returns how many are, or would be, left out. Call it before the files are listed.
 */
size_t diff_lines_order(DiffLines *diff, const GArray *suspects, bool folds, const Place *kept);

/* The most suspect change in the hunk of @row; NULL unless they are in that order. */
const SuspectHunk *diff_lines_suspect(const DiffLines *diff, size_t row);

/* Borrows @patch, a GArray of PatchLine. Without its files, only changed words get a colour. */
void diff_lines_add_patch(DiffLines *diff, const GArray *patch);

/* Takes @other, whose patch replaces that of @diff. */
void diff_lines_take_patch(DiffLines *diff, DiffLines *other);

/* These add to the text, above any patch: a line, or a list of the patch's files. */
void diff_lines_add_text(DiffLines *diff, Role role, Slice text);
void diff_lines_add_files(DiffLines *diff);

/* How many rows there are, and how many of them are text. */
size_t diff_lines_count(const DiffLines *diff);
size_t diff_lines_count_text(const DiffLines *diff);

/* NULL for a row of text. */
const PatchLine *diff_lines_at(const DiffLines *diff, size_t row);

/* The row of the file that @row lists, or 0. */
size_t diff_lines_listed_file(const DiffLines *diff, size_t row);

/* Whether @row starts a hunk, or is a heading in the text. */
bool diff_lines_starts_part(const DiffLines *diff, size_t row);

/* As a pane's format and locate. Text and headings leave the place as it is. */
void diff_lines_format(const DiffLines *diff, size_t row, Row *out);
void diff_lines_locate(const DiffLines *diff, size_t row, Place *out);
