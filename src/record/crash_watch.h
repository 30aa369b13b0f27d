/*
 * Tells where native tests crashed, in programs as they are built: it needs no hooks, and leaves
 * compilers alone. It serves any number of runs, one after another, on one thread at a time.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

typedef struct CrashWatch CrashWatch;

/* @probes is the folder that data_probes_find() gives. */
CrashWatch *crash_watch_new(const char *probes, GError **error);
void crash_watch_free(CrashWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CrashWatch, crash_watch_free)

/* Takes @environment, and returns it with what makes a command's crashes known to @watch. */
GStrv crash_watch_environment(const CrashWatch *watch, GStrv environment);

/*
 * After a run, and before its libraries are built again: gives each of @failures that died of a
 * signal the crashing function as its site, with the place and a message. Then forgets the crashes,
 * so it is called after a run that passed too.
 */
void crash_watch_take(CrashWatch *watch, Failures *failures, const RunOutput *output);
