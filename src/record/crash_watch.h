/*
 * Tells where native tests crashed, from the notes that the tracer leaves. It serves any number of
 * runs, one after another, on one thread at a time.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

typedef struct CrashWatch CrashWatch;

CrashWatch *crash_watch_new(GError **error);
void crash_watch_free(CrashWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CrashWatch, crash_watch_free)

/*
 * For a Tracing; lent. NULL if @watch is, and once tracing would be a waste: when the first tests
 * that failed did so with no crash, and with none but the system's programs.
 */
const char *crash_watch_folder(const CrashWatch *watch);

/*
 * After a run, and before its libraries are built again: gives each of @failures that died of a
 * signal the crashing function as its site, with the place and a message. Then forgets the crashes,
 * so it is called after a run that passed too.
 */
void crash_watch_take(CrashWatch *watch, Failures *failures, const RunOutput *output);
