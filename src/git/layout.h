/*
 * What git keeps in a repository's folder that libgit2 1.5 overlooks or misreads: shallow clones,
 * partial clones, nested alternates, grafts, and formats that it does not know.
 */
#pragma once

#include "git/oid.h"

#include "base/error.h"

/* The text of the file @name in @folder, or "". */
char *layout_read(const char *folder, const char *name);

/* The whole hashes that start the lines of @text, as a set of Oid. */
GHashTable *layout_parse_commits(const char *text);

/* The folder @objects, and every folder that it borrows objects from. */
GPtrArray *layout_object_folders(const char *objects);

/* Whether some of the objects in those folders were promised by a remote, and not fetched. */
bool layout_is_partial(const GPtrArray *object_folders);

/* Sets an error that names why libgit2, whose last error is still set, cannot open @directory. */
void layout_explain_refusal(const char *directory, GError **error);
