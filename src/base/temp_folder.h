/*
 * Makes every temporary folder, and removes those that a killed culprit left behind. A folder
 * belongs to whoever made it; any thread may make one, or sweep.
 */
#pragma once

#include "base/error.h"

typedef struct TempFolder TempFolder;

/*
 * Makes "culprit-@purpose-XXXXXX", with mode 0700, in @parent or, if that is NULL, in TMPDIR. It
 * holds one hidden file, which must stay. @parent is swept first.
 */
TempFolder *temp_folder_new(const char *parent, const char *purpose, GError **error);

/* Absolute, and without links. */
const char *temp_folder_path(const TempFolder *folder);

/* Removes it with all that it holds. */
void temp_folder_free(TempFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TempFolder, temp_folder_free)

/* Removes from @parent, or TMPDIR, this user's temporary folders that no process uses any more. */
void temp_folder_sweep(const char *parent);
