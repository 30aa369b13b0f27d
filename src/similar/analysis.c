#include "similar/analysis.h"

#include "similar/analyses.h"

static const Analysis analyses[ANALYSIS_COUNT] = {
    [ANALYSIS_FIXED] = { "fixed", "it has a fix", quality_measure_fixed, NULL },
    [ANALYSIS_LENGTH] = { "length", "it is told at length", quality_measure_length, NULL },
    [ANALYSIS_COMMENTS] = { "comments", "it was discussed", quality_measure_comments, NULL },
    [ANALYSIS_KEYWORDS] = { "keywords", "it has the words of a good report",
                            quality_measure_keywords, NULL },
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
