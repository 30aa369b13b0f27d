/*
 * Notes the versions of compilers, build tools and runtimes, from what their installers left on
 * disk. No program is started. Any thread.
 */
#pragma once

#include "record/installed.h"
#include "record/surroundings.h"

/* Those on the command's PATH, those that CC and CXX name, its own program, and the C library. */
void tool_versions_note(const CommandContext *context, Surroundings *surroundings);

/* The version of the program at @path, or else its size and time in words. */
char *tool_version_at(const CommandContext *context, const char *path);
