/*
 * What each function did in the failing tests, and how that differs from the same tests' green run.
 * Once it is made, any thread may read it.
 */
#pragma once

#include "git/repo.h"
#include "spectrum/suspects.h"

/* Its shares are of the failing tests. */
typedef struct {
    char *name;    /* "path:function", as it was recorded */
    uint32_t line; /* of its definition at the bad end; 0 if that was not found */

    double ran;
    double suspicion;     /* its score in the spectrum, as a share of the best */
    size_t rank;          /* among the suspects, from 1; 0 if it is none */
    unsigned passing;     /* how many passing tests ran it, if it is a suspect */
    unsigned crash_place; /* in a crash stack, from 1 for the innermost; or 0 */

    double started, stopped;              /* it runs and did not when green; the reverse */
    double new_calls, lost_calls;         /* it calls something that it did not; the reverse */
    const char *new_callee, *lost_callee; /* one of each, or NULL */
    GHashTable *other_callees;            /* the identifiers of all those; may be NULL */
} Activity;

typedef struct Activities Activities;

/*
 * Functions are looked up in @bad. Suspects that were read back have no stacks, so @red gives them.
 * Any of the three may be NULL. Functions in the paths of @harnesses are left out.
 */
Activities *activities_new(Repo *repo, const Oid *bad, const Suspects *suspects,
                           const Spectrum *red, const Spectrum *green, const GPtrArray *harnesses,
                           Job *job, GError **error);
void activities_free(Activities *activities);

/* These lend, and give NULL for what no failing test ran, now or when it was green. */

/* @function is as parsed_file_name_of() gives it. With no @path, it may be in any one file. */
const Activity *activities_find(const Activities *activities, const char *path,
                                const char *function);

/* The one function that has a line with @print at the bad end. */
const Activity *activities_with_line(const Activities *activities, uint64_t print);

/* The most suspect one in @path, and the most suspect one whose code has the identifier @name. */
const Activity *activities_best_in(const Activities *activities, const char *path);
const Activity *activities_best_user(const Activities *activities, Slice name);

/* The most suspect one in a file that uses @name anywhere. */
const Activity *activities_best_beside(const Activities *activities, Slice name);

/* Whether a function called @name has started or stopped running. */
bool activities_have_switched(const Activities *activities, Slice name);

/* Of Activity: the most suspect first. */
const GPtrArray *activities_all(const Activities *activities);

/* The part of its name after the path. */
const char *activity_function(const Activity *activity);
