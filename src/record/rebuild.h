/*
 * Makes a command compile a copy's C and C++ again, for --full-stacks, and tells afterwards whether
 * the compiler's hooks are why it failed. For the thread that owns the copy.
 */
#pragma once

#include "record/recording.h"

/*
 * Makes the sources in @copy look changed, and gives new words, as they must be in the copy, for
 * the user's @words. Those build a CMake or meson folder first, which ctest would not.
 */
GStrv rebuild_prepare(Workspace *copy, char *const *words, GError **error);

/* Adds what keeps code with hooks out of caches. Takes and returns the copy's @environment. */
GStrv rebuild_environment(const Workspace *copy, GStrv environment);

/*
 * Runs @words without hooks in @fresh, a new copy, and leaves a notice if they do better than in
 * @hooked, which took @seconds. @words and @environment are the user's own.
 */
bool rebuild_compare(Workspace *fresh, char *const *words, char *const *environment,
                     const Recording *hooked, double seconds, Job *job, GError **error);
