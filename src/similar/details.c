#include "similar/details.h"

#include "git/commit.h"
#include "git/forge.h"
#include "git/unified.h"
#include "similar/analysis.h"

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
    g_auto(Commit) commit = { 0 };
    return repo && fix_of(bug, &fix) && commit_load(repo, &fix, &commit, NULL);
}

bool bug_is_of(const Bug *bug, Repo *repo)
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

bool matches_fetch_details(GPtrArray *matches, const Subject *subject, Job *job, GError **error)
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
