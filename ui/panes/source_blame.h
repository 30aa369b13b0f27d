/* Who wrote each line of a source view, and how long ago. It is made on a worker. */
#pragma once

#include "git/commit.h"
#include "ui/pane.h"

typedef struct Blame Blame;

Blame *blame_new(Repo *repo, const FileVersion *file, Job *job, GError **error);
void blame_free(Blame *blame);

/* Rows count from 0. */
const SourceLine *blame_origin(const Blame *blame, size_t row);
const CommitInfo *blame_commit(const Blame *blame, size_t row);

/* Adds as much as @pane has room for. Until there is a @blame, it keeps that room free. */
void blame_add_gutter(const Blame *blame, const Pane *pane, size_t row, Row *out);
