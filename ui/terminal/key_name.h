/* The names of keys, as people write them in the settings file. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

/* The name under which the screen reports the key: "^F" for "ctrl-f". NULL if it never does. */
char *key_name_parse(Slice word, GError **error);
