#include "similar/analysis.h"

#include "similar/analyses.h"
#include "similar/manifests.h"

static const Analysis analyses[ANALYSIS_COUNT] = {
    [ANALYSIS_CODE] = { "code", "this project has code similar to what it fixed", code_measure,
                        NULL },
    [ANALYSIS_DEPENDENCIES] = { "dependencies", "both reports name dependencies of their projects",
                                dependencies_measure, manifest_has_dependencies },
    [ANALYSIS_LIBRARIES] = { "libraries", "the two projects depend on the same libraries",
                             libraries_measure, manifest_has_dependencies },
    [ANALYSIS_PERMISSIONS] = { "permissions", "both reports name permissions of their apps",
                               permissions_measure, permissions_reads },
    [ANALYSIS_UI] = { "ui", "both reports name elements of their apps' screens", layouts_measure,
                      layouts_reads },
    [ANALYSIS_FIXED] = { "fixed", "it has a fix", quality_measure_fixed, NULL },
    [ANALYSIS_LENGTH] = { "length", "it has a long description", quality_measure_length, NULL },
    [ANALYSIS_COMMENTS] = { "comments", "it has comments", quality_measure_comments, NULL },
};

const Analysis *analysis_get(AnalysisKind kind)
{
    return &analyses[kind];
}

bool manifest_is_wanted(const char *path)
{
    for (size_t i = 0; i < ANALYSIS_COUNT; i++)
        if (analyses[i].reads && analyses[i].reads(path))
            return !path_is_vendored(path);
    return false;
}
