/* Lists folders. */
#pragma once

#include "base/error.h"

/* The paths in @folder whose names end in @suffix, in the order of their bytes. */
GPtrArray *folder_list(const char *folder, const char *suffix, GError **error);
