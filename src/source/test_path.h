/* Tells a project's tests from its product, by the names of their files. */
#pragma once

#include <stdbool.h>

/* Whether @path, from the project's root, is named as a test, a helper of one or a framework is. */
bool path_is_test(const char *path);
