/* Where a fix's true origin lies, when an algorithm misses it: the categories of Lyu et al. */
#pragma once

#include "git/repo.h"

/* The first that applies. */
typedef enum {
    MISS_GHOST_FIX,    /* the fix removes no line (MG 1) */
    MISS_GHOST_ORIGIN, /* the origin adds no line (MG 2) */
    MISS_CHANGE_HISTORY,
    MISS_FUNCTION_HISTORY,
    MISS_FILE_HISTORY,
    MISS_OUTSIDE,
    MISS_PLACE_COUNT,
} MissPlace;

bool miss_locate(Repo *repo, const Oid *fix, const Oid *origin, MissPlace *place, Job *job,
                 GError **error);

/* As JSON has it: "change_history". */
const char *miss_place_name(MissPlace place);
