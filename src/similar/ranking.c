#include "similar/ranking.h"

#include "similar/details.h"

static const SimilarRanking rankings[] = {
    {
        .name = "auto",
        .is_text_first = true,
        .weights = {
            [ANALYSIS_CODE] = 0.3,
            [ANALYSIS_DEPENDENCIES] = 0.2,
            [ANALYSIS_LIBRARIES] = 0.05,
            [ANALYSIS_PERMISSIONS] = 0.1,
            [ANALYSIS_UI] = 0.1,
            [ANALYSIS_FIXED] = 0.01,
            [ANALYSIS_LENGTH] = 0.001,
            [ANALYSIS_COMMENTS] = 0.002,
            [ANALYSIS_KEYWORDS] = 0.001,
        },
        /* Unrelated code in one language seldom has more of its token kinds tiled than this. */
        .floors = { [ANALYSIS_CODE] = 2.0 / 3 },
    },
    {
        .name = "crossfix",
        .uses_ladder = true,
        .weights = {
            [ANALYSIS_LENGTH] = 1.0 / 14,
            [ANALYSIS_COMMENTS] = 2.0 / 14,
            [ANALYSIS_CODE] = 2.0 / 14,
            [ANALYSIS_DEPENDENCIES] = 3.0 / 14,
            [ANALYSIS_PERMISSIONS] = 3.0 / 14,
            [ANALYSIS_UI] = 3.0 / 14,
        },
    },
};

const SimilarRanking *similar_ranking_at(size_t index)
{
    return index < G_N_ELEMENTS(rankings) ? &rankings[index] : NULL;
}

const SimilarRanking *similar_ranking_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rankings); i++)
        if (g_str_equal(rankings[i].name, name))
            return &rankings[i];
    return NULL;
}

static void add_factor(Match *match, Factor factor)
{
    g_array_append_val(match->factors, factor);
    match->score += factor.value * factor.weight;
}

static void start_score(Match *match, const SimilarRanking *ranking)
{
    g_array_set_size(match->factors, 0);
    match->score = 0;
    add_factor(match, (Factor){ "text", "its words are like the report's", match->text,
                                ranking->is_text_first, NULL });
}

static void apply(AnalysisKind kind, const SimilarRanking *ranking, const Study *study,
                  GPtrArray *matches)
{
    const Analysis *analysis = analysis_get(kind);
    analysis->measure(study);
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        Finding *finding = &study->findings[i];
        double weight = ranking->weights[kind] * (ranking->is_text_first ? match->text : 1);
        double least = ranking->floors[kind];
        double value = MAX(finding->value - least, 0) / (1 - least);
        if (finding->applies)
            add_factor(match, (Factor){ analysis->name, analysis->meaning, value, weight,
                                        finding->detail });
        *finding = (Finding){ .match = match, .is_own = finding->is_own };
    }
}

bool matches_rank(GPtrArray *matches, const SimilarRanking *ranking, const Subject *subject,
                  Job *job, GError **error)
{
    if (!matches->len)
        return true;
    if (!matches_fetch_details(matches, subject, job, error))
        return false;

    g_autofree Finding *findings = g_new0(Finding, matches->len);
    bool needs_codebase = false;
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        findings[i].match = match;
        findings[i].is_own = match->details && bug_is_of(match->bug, subject->repo);
        needs_codebase |= match->details && (!findings[i].is_own || subject->suspects);
        start_score(match, ranking);
    }

    g_autoptr(Codebase) codebase = subject->repo && needs_codebase
                                       ? codebase_read(subject->repo, manifest_is_wanted, job)
                                       : NULL;
    Study study = { subject, codebase, findings, matches->len, job };
    for (AnalysisKind kind = 0; kind < ANALYSIS_COUNT; kind++)
        if (ranking->weights[kind] > 0)
            apply(kind, ranking, &study, matches);
    matches_sort(matches);
    return job_check(job, error);
}
