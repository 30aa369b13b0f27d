/* The lines from which a fix is traced. */
#pragma once

#include "szz/algorithm.h"

/* What a fix does, before any line is left out. */
typedef struct {
    size_t removed, added;
} FixSize;

/* Adds a chain, with no steps yet, for each such line of the parent of @fix. */
bool starts_find(Chains *chains, Repo *repo, const Oid *fix, const StartRules *rules, FixSize *size,
                 Job *job, GError **error);
