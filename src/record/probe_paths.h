/* Puts the probes in a command's variables, none of which can quote a path. Any thread. */
#pragma once

#include "base/temp_folder.h"

/* What LD_PRELOAD, PYTHONPATH or JAVA_TOOL_OPTIONS would split a path at. */
#define AWKWARD_IN_PATH " \t\n:='\""

/* A private folder, at a path that the variables can hold. */
TempFolder *probe_paths_folder(const char *purpose, GError **error);

/* @target, or if that is awkward, a link to it that is made in such a @folder. */
char *probe_paths_plain(const char *target, const char *folder);

/* Adds @value to the list in @variable, unless it is there. Takes and returns @environment. */
GStrv probe_paths_add(GStrv environment, const char *variable, const char *value,
                      const char *separator, bool goes_first);
