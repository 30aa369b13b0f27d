/*
 * The model of the algorithm "auto". A candidate's weight is e to a sum: each feature times its
 * weight, and one leaf of each tree. Its score is its share of all the candidates' weight.
 * src/tools/fit_origins.py writes model_table.c, and measures the threshold.
 */
#pragma once

#include "szz/features.h"

#include <stdint.h>

/* With this share of the weight, the first candidate is far ahead of the rest. */
#define CLEAR_SHARE 0.7

#define TREE_DEPTH 4

/* The answers to its questions, read as a binary number, pick a leaf. */
typedef struct {
    struct {
        FeatureKind feature;
        double above;
    } questions[TREE_DEPTH];
    int16_t leaves[1 << TREE_DEPTH]; /* in thousandths */
} ModelTree;

extern const double model_weights[FEATURE_COUNT];
extern const ModelTree model_trees[];
extern const size_t model_tree_count;

/* @values are FEATURE_COUNT. */
double model_sum(const double *values);
