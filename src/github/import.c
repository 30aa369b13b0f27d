#include "github/import.h"

#include "base/text.h"
#include "github/issue.h"

#define STAGE "Reading issues from GitHub"

typedef struct {
    Github *github;
    GithubImport *import;
    size_t read, unfollowed;
    Job *job;
} Importer;

/* Finding a fix takes a request an issue, so it is done only while those are plentiful. */
static bool follow_if_cheap(Importer *importer, const json_t *object, Bug *bug, GError **error)
{
    const char *reason = json_get_text(object, "state_reason");
    g_auto(GithubPlace) place = { 0 };
    if (!github_place_parse(bug->url, &place, NULL) || place.kind != GITHUB_ISSUE ||
        g_str_equal(reason, "not_planned") || g_str_equal(reason, "duplicate"))
        return true;
    if (!github_has_plenty(importer->github)) {
        importer->unfollowed++;
        return true;
    }

    /* An issue that was deleted a moment ago must not stop the rest. */
    g_autoptr(GError) failure = NULL;
    return github_follow_issue(importer->github, &place, bug, importer->job, &failure) ||
           error_is(failure, ERROR_NOT_FOUND) || error_pass(error, &failure);
}

static bool store(Importer *importer, const GPtrArray *bugs, const char *bookmark, GError **error)
{
    corpus_begin_import(importer->import->corpus, importer->import->source, GITHUB_SOURCE_KIND);
    bool ok = true;
    for (unsigned i = 0; ok && i < bugs->len; i++)
        ok = corpus_add(bugs->pdata[i], importer->import->corpus, error);
    if (*bookmark)
        corpus_set_bookmark(importer->import->corpus, bookmark);

    ImportCounts counts = { 0 };
    if (!corpus_end_import(importer->import->corpus, ok, &counts, error) || !ok)
        return false;
    importer->import->counts.added += counts.added;
    importer->import->counts.updated += counts.updated;
    importer->import->counts.unchanged += counts.unchanged;
    return true;
}

/* The corpus is locked only once all of the page's requests are done. */
static bool take_page(Importer *importer, const json_t *page, GError **error)
{
    g_autoptr(GPtrArray) bugs = g_ptr_array_new_with_free_func((GDestroyNotify)bug_free);
    const char *bookmark = "";
    for (size_t i = 0; i < json_array_size(page); i++) {
        const json_t *object = json_array_get(page, i);
        Bug *bug = github_bug_of(object, importer->job);
        importer->import->skipped += !bug;
        if (!bug)
            continue;
        g_ptr_array_add(bugs, bug);
        if (!job_step(importer->job, STAGE, importer->read++, 0, error) ||
            !follow_if_cheap(importer, object, bug, error))
            return false;
        bookmark = json_get_text(object, "updated_at");
    }
    return store(importer, bugs, bookmark, error);
}

/* The oldest come first, so that the time of the last one stored says where to go on. */
static char *first_address(const Importer *importer, const char *project)
{
    corpus_begin_import(importer->import->corpus, importer->import->source, GITHUB_SOURCE_KIND);
    bool has_gaps;
    g_autofree char *bookmark = corpus_bookmark(importer->import->corpus, &has_gaps);
    corpus_end_import(importer->import->corpus, false, &(ImportCounts){ 0 }, NULL);

    g_autofree char *since =
        g_uri_escape_string(bookmark && !has_gaps ? bookmark : "", NULL, false);
    return g_strdup_printf(
        "/repos/%s/issues?state=closed&sort=updated&direction=asc&per_page=100%s%s", project,
        *since ? "&since=" : "", since);
}

bool github_import(Github *github, GithubImport *import, Job *job, GError **error)
{
    Importer importer = { github, import, .job = job };
    const char *project = import->repository->project;
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *next = first_address(&importer, project);
    while (next) {
        GithubRequest request = { .address = next, .skips_cache = true };
        if (!g_hash_table_add(visited, g_steal_pointer(&next)))
            return error_set(error, ERROR_FAILED, "GitHub's pages of issues link in a loop");
        g_autoptr(json_t) page = github_get_json(github, &request, JSON_ARRAY, &next, job, error);
        if (!page || !take_page(&importer, page, error))
            return false;
    }

    if (importer.unfollowed)
        job_notice(job,
                   "the fixes of %zu issue%s of %s were not looked up, to spare the rate limit%s; "
                   "indexing a clone links them too",
                   importer.unfollowed, text_plural(importer.unfollowed), project,
                   github_has_token(github) ? "" : " without GH_TOKEN");
    return true;
}
