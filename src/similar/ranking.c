#include "similar/ranking.h"

#include "git/commit.h"
#include "git/patch.h"
#include "git/remote.h"
#include "similar/similar.h"

/* Gets the patches and manifests of matches, from repositories on this machine where it can. */

/*
 * The details of one match may take several requests. A project's own history reads most like its
 * reports, so it has a share of its own, lest it crowd out every other project.
 */
#define DETAILED_OF_A_KIND 10
#define MATCHES_CONSIDERED 30

/* A wider commit is an import or a sweep, which would take long to compare and teach nothing. */
#define MAX_PATCH_FILES 200

/* Another project's repository, which is opened and read once for all its matches. */
typedef struct {
    Repo *repo; /* NULL if it is gone */
    Codebase *codebase;
} Clone;

static void clone_free(void *data)
{
    Clone *clone = data;
    g_clear_pointer(&clone->codebase, codebase_free);
    g_clear_pointer(&clone->repo, repo_free);
    g_free(clone);
}

static const Clone *clone_at(GHashTable *clones, const char *folder, Job *job)
{
    Clone *clone = g_hash_table_lookup(clones, folder);
    if (clone)
        return clone;

    clone = g_new0(Clone, 1);
    g_hash_table_insert(clones, g_strdup(folder), clone);
    clone->repo = repo_open(folder, REPO_AT, NULL, NULL);
    if (clone->repo)
        clone->codebase = codebase_read(clone->repo, manifest_is_wanted, job);
    else
        job_notice(job,
                   "the repository %s cannot be opened, so its fixes have no patches; "
                   "if it has moved, index it again",
                   folder);
    return clone;
}

static bool fix_of(const Bug *bug, Oid *fix)
{
    return bug->fix_commit && oid_parse(slice_of(bug->fix_commit), fix);
}

static bool bug_is_fixed_in(const Bug *bug, Repo *repo)
{
    Oid fix;
    Commit commit = { 0 };
    return repo && fix_of(bug, &fix) && commit_load(repo, &fix, &commit, NULL);
}

/* Whether @bug is of the project in @repo, which may be NULL, or of another clone of it. */
static bool bug_is_of(const Bug *bug, Repo *repo)
{
    if (!repo)
        return false;
    if (g_strcmp0(bug->fix_folder, repo_root(repo)) == 0 || bug_is_fixed_in(bug, repo))
        return true;
    g_autoptr(Forge) forge = bug->project ? forge_of_repo(repo) : NULL;
    return forge && g_ascii_strcasecmp(forge->project, bug->project) == 0;
}

static BugDetails *read_patch(Repo *repo, const Oid *fix, Job *job)
{
    g_autoptr(GError) error = NULL;
    BugDetails *details = bug_details_new();
    details->patch = unified_diff(repo, fix, MAX_PATCH_FILES, &error);
    if (!details->patch && !error_is(error, ERROR_USAGE))
        job_notice(job, "commit %s is ranked without its patch: %s", oid_short(fix).text,
                   error->message);
    return details;
}

static BugDetails *read_details(const Bug *bug, Repo *own, GHashTable *clones, Job *job)
{
    Oid fix;
    if (!fix_of(bug, &fix))
        return NULL;
    if (bug_is_fixed_in(bug, own))
        return read_patch(own, &fix, job);
    const Clone *clone = bug->fix_folder ? clone_at(clones, bug->fix_folder, job) : NULL;
    if (!clone || !clone->repo)
        return NULL;

    BugDetails *details = read_patch(clone->repo, &fix, job);
    const GPtrArray *manifests = clone->codebase->details->manifests;
    for (unsigned i = 0; i < manifests->len; i++) {
        const Manifest *manifest = manifests->pdata[i];
        bug_details_add_manifest(details, manifest->path, slice_of_string(manifest->text));
    }
    return details;
}

/*
 * Gives details to the first few matches of the subject's own project, and to the first few of
 * others. A fix that cannot be read is a notice; only being cancelled is a failure.
 */
static bool matches_fetch_details(GPtrArray *matches, const Subject *subject, Job *job,
                                  GError **error)
{
    g_autoptr(GHashTable) clones =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, clone_free);
    size_t count = MIN(MATCHES_CONSIDERED, matches->len), own = 0, others = 0;
    for (size_t i = 0; i < count; i++) {
        Match *match = matches->pdata[i];
        if (!job_step(job, "Reading fixes", i, count, error))
            return false;
        size_t *taken = bug_is_of(match->bug, subject->repo) ? &own : &others;
        if (++*taken > DETAILED_OF_A_KIND)
            continue;
        if (!match->details)
            match->details = read_details(match->bug, subject->repo, clones, job);
        if (!match->details && subject->fetch)
            match->details = subject->fetch(match->bug, subject->data, job);
    }
    return true;
}

/* The rankings. */

static const SimilarRanking rankings[] = {
    {
        .name = "auto",
        .is_text_first = true,
        /* doc/measuring-similar.md says how these were fitted. */
        .weights = {
            [ANALYSIS_CODE] = 0.1,
            [ANALYSIS_DEPENDENCIES] = 0.05,
            [ANALYSIS_LIBRARIES] = 0.2,
            [ANALYSIS_PERMISSIONS] = 0.05,
            [ANALYSIS_UI] = 0.05,
            [ANALYSIS_FIXED] = 0.01,
        },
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
    add_factor(match, (Factor){ "text", "it shares words with the report", match->text,
                                ranking->is_text_first, NULL });
}

static void apply(AnalysisKind kind, const SimilarRanking *ranking, const Study *study,
                  GPtrArray *matches)
{
    const Analysis *analysis = analysis_get(kind);
    analysis->measure(study);
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        Assessment *assessment = &study->assessments[i];
        double weight = ranking->weights[kind] * (ranking->is_text_first ? match->text : 1);
        if (assessment->applies)
            add_factor(match, (Factor){ analysis->name, analysis->meaning, assessment->value,
                                        weight, assessment->detail });
        *assessment = (Assessment){ .match = match, .is_own = assessment->is_own };
    }
}

bool matches_rank(GPtrArray *matches, const SimilarRanking *ranking, const Subject *subject,
                  Job *job, GError **error)
{
    if (!matches->len)
        return true;
    if (!matches_fetch_details(matches, subject, job, error))
        return false;

    g_autofree Assessment *assessments = g_new0(Assessment, matches->len);
    bool needs_codebase = false;
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        assessments[i].match = match;
        assessments[i].is_own = match->details && bug_is_of(match->bug, subject->repo);
        needs_codebase |= match->details && (!assessments[i].is_own || subject->suspects);
        start_score(match, ranking);
    }

    g_autoptr(Codebase) codebase = subject->repo && needs_codebase
                                       ? codebase_read(subject->repo, manifest_is_wanted, job)
                                       : NULL;
    Study study = { subject, codebase, assessments, matches->len, job };
    for (AnalysisKind kind = 0; kind < ANALYSIS_COUNT; kind++)
        if (ranking->weights[kind] > 0)
            apply(kind, ranking, &study, matches);
    matches_sort(matches);
    return job_check(job, error);
}
