/* Puts the probes in a command's variables, none of which can quote a path. Any thread. */
#pragma once

#include "base/temp_folder.h"

/* What LD_PRELOAD, PYTHONPATH or JAVA_TOOL_OPTIONS would split a path at. */
#define AWKWARD_IN_PATH " \t\n:='\""

/* In the folder of probes, unless it was left out of the build. */
#define JAVA_AGENT "culprit-agent.jar"

/* What an interpreter loads through a variable. */
typedef struct {
    const char *file; /* in the folder of probes; one that was not built is passed over */
    const char *variable;
    const char *prefix;
    const char *separator;
    bool goes_first;
    const char *program; /* how the interpreter's name starts, if commands replace the variable */
    const char *lent_ending; /* by which the probe knows to give the variable its value again */
} Probe;

/* NULL past the last. */
const Probe *probe_at(size_t index);

/* Adds each probe in @home to its variable. Takes and returns @environment. */
GStrv probe_paths_add_all(GStrv environment, const char *home);

/*
 * A new value for the variable of @probe, which a recorded command has replaced, as in
 * "PYTHONPATH=src pytest". NULL if @environment needs none.
 */
char *probe_lent_value(const Probe *probe, const char *home, GStrv environment);

/* A private folder, at a path that the variables can hold. */
TempFolder *probe_paths_folder(const char *purpose, GError **error);

/* @target, or if that is awkward, a link to it that is made in such a @folder. */
char *probe_paths_plain(const char *target, const char *folder);

/* Adds @value to the list in @variable, unless it is there. Takes and returns @environment. */
GStrv probe_paths_add(GStrv environment, const char *variable, const char *value,
                      const char *separator, bool goes_first);
