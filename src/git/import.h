/* Builds a new repository from patches. It is for the demo. */
#pragma once

#include "base/error.h"

typedef struct Importer Importer;

/* Makes an empty repository in @directory. */
Importer *importer_new(const char *directory, GError **error);
void importer_free(Importer *importer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Importer, importer_free)

/*
 * Commits @mail on top of the last commit, and points @branch at it. The mail is as
 * "git format-patch -k --no-stat" writes it, with a one-line subject and a date in UTC.
 */
bool importer_commit(Importer *importer, const char *branch, const char *mail, GError **error);

bool importer_check_out(Importer *importer, const char *branch, GError **error);
