/* Writes a file that the user named. */
#pragma once

#include "base/input.h"

/* Fails if @path could not be written, and changes nothing. For use before long work. */
bool save_check(const char *path, GError **error);

/*
 * Writes @content to @path, compressed if its name ends in .gz, .xz, .zst or .bz2. A plain file
 * that could not be finished is removed.
 */
bool save_input(const Input *content, const char *path, GError **error);
