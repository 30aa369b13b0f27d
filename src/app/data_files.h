/* Finds the files that are installed with the program: themes and the sample project. */
#pragma once

#include "base/error.h"

/* The absolute path of @relative, such as "themes/default.theme". */
char *data_file_find(const char *relative, GError **error);

/* The folder of the probes. */
char *data_probes_find(GError **error);
