/*
 * The model of the algorithm "auto". An entry's weight is e to the sum of each feature times its
 * weight, and its score is its share of all the entries' weight. src/tools/fit_origins.py fits the
 * weights, and measures the threshold.
 */
#pragma once

#include <stddef.h>

typedef enum {
    FEATURE_ORIGIN,
    FEATURE_MOVED,
    FEATURE_CLOSENESS,
    FEATURE_BLOCK,
    FEATURE_HUNKS,
    FEATURE_LATEST_IN_FILE,
    FEATURE_MADE_FILE,
    FEATURE_RAREST_NAME,
    FEATURE_NAMES,
    FEATURE_REMOVED_NAMES,
    FEATURE_NAMES_BACK,
    FEATURE_NEAR_NAMES,
    FEATURE_MESSAGE_NAMES,
    FEATURE_MESSAGE_DROPPED,
    FEATURE_PUT_BACK,
    FEATURE_WORDS,
    FEATURE_LOCAL_WORDS,
    FEATURE_FIXED_BEFORE,
    FEATURE_AGE,
    FEATURE_LANDED_LATER,
    FEATURE_TIDYING,
    FEATURE_AWAY,
    FEATURE_AWAY_BROUGHT,
    FEATURE_AWAY_DROPPED,
    FEATURE_AWAY_LEFTOVER,
    FEATURE_AWAY_NAMED,
    FEATURE_AWAY_SUBJECT,
    FEATURE_AWAY_CODE_WORDS,
    FEATURE_AWAY_TESTS,
    FEATURE_AWAY_FILES,
    FEATURE_AWAY_FIX,
    FEATURE_COUNT,
} FeatureKind;

typedef struct {
    const char *name;
    double weight;
    const char *meaning;
} Feature;

/* With this share of the weight, the first candidate stands clear of the rest. */
#define CLEAR_SHARE 0.7

const Feature *feature_at(FeatureKind kind);

typedef struct Pool Pool;
typedef struct PoolEntry PoolEntry;

/* Measures @entries, which are @count, into @rows of FEATURE_COUNT values each. */
void features_measure(const Pool *pool, PoolEntry *const *entries, size_t count,
                      double *const *rows);

double features_sum(const double *values);
