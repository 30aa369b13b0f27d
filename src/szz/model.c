#include "szz/model.h"

static int leaf_of(const ModelTree *tree, const double *values)
{
    unsigned leaf = 0;
    for (size_t i = 0; i < TREE_DEPTH; i++)
        leaf = 2 * leaf + (values[tree->questions[i].feature] > tree->questions[i].above);
    return tree->leaves[leaf];
}

double model_sum(const double *values)
{
    int thousandths = 0;
    for (size_t i = 0; i < model_tree_count; i++)
        thousandths += leaf_of(&model_trees[i], values);

    double sum = thousandths / 1000.0;
    for (FeatureKind kind = 0; kind < FEATURE_COUNT; kind++)
        sum += model_weights[kind] * values[kind];
    return sum;
}
