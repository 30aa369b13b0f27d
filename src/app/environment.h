/* The variables that set up a server. An empty one counts as unset. */
#pragma once

#include "base/error.h"

const char *environment_get(const char *name);

/* For a token or a key. One that no header can hold is ERROR_USAGE, and is not repeated. */
bool environment_get_secret(const char *name, const char **secret, GError **error);
