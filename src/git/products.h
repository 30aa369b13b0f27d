/*
 * Tells what a build made from what someone wrote, among files that git neither tracks nor
 * ignores. Stale objects have no hooks, and a configured build names its old folder and would
 * write there, so a scratch copy must have neither.
 */
#pragma once

#include <stdbool.h>

/* Whether @path, or what it links to, is a build's product or a whole build folder. */
bool product_is_at(const char *path);
