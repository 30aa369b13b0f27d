#include "github/issue.h"

#include "base/pattern.h"
#include "dumps/shape.h"
#include "similar/analysis.h"

/* Of a hundred events each. */
#define MOST_TIMELINE_PAGES 5

/* GitHub's own keywords, and the three ways to name an issue after one. */
#define CLAIM                                                                                      \
    "(?i)\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\\s+"                                       \
    "(?|([\\w.-]+/[\\w.-]+)?#|https?://[^/\\s]+/([\\w.-]+/[\\w.-]+)/issues/)(\\d+)\\b"

static Bug *bug_of(const json_t *object, GError **error)
{
    g_autoptr(Bug) bug = g_new0(Bug, 1);
    dump_read_github(object, bug);
    if (!bug->title || !bug->url) {
        error_set(error, ERROR_FAILED, "it lacks an issue's title or address");
        return NULL;
    }
    if (!bug->key)
        bug->key = g_strdup(bug->url);
    dump_tidy(bug->body);
    return g_steal_pointer(&bug);
}

Bug *github_bug_of(const json_t *object, Job *job)
{
    g_autoptr(GError) error = NULL;
    Bug *bug = bug_of(object, &error);
    if (!bug)
        job_notice(job, "a record from GitHub is skipped: %s", error->message);
    return bug;
}

Bug *github_read_issue(Github *github, const GithubPlace *place, Job *job, GError **error)
{
    g_autofree char *address = g_strdup_printf("/repos/%s/issues/%s", place->project, place->id);
    g_autoptr(json_t) object = github_get_json(github, &(GithubRequest){ .address = address },
                                               JSON_OBJECT, NULL, job, error);
    return object ? bug_of(object, error) : NULL;
}

/* What the events so far say of an issue. */
typedef struct {
    const GithubPlace *place;
    GString *discussion;
    char *commit, *fix_url;
    bool is_declined; /* closed as a duplicate, or as not planned */
} Timeline;

static void forget_fix(Timeline *timeline)
{
    g_clear_pointer(&timeline->commit, g_free);
    g_clear_pointer(&timeline->fix_url, g_free);
}

static void timeline_clear(Timeline *timeline)
{
    forget_fix(timeline);
    g_string_free(timeline->discussion, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timeline, timeline_clear)

static void note_closing(Timeline *timeline, const json_t *event)
{
    const char *reason = json_get_text(event, "state_reason");
    timeline->is_declined = g_str_equal(reason, "not_planned") || g_str_equal(reason, "duplicate");

    const char *commit = json_get_text(event, "commit_id");
    g_autoptr(Pattern) hash = pattern_builtin("^[0-9a-f]{40,64}\\z");
    if (!pattern_find(hash, slice_of(commit), 0))
        return;

    /* A commit may close an issue of another repository. */
    g_autoptr(Pattern) home = pattern_builtin("/repos/([\\w.-]+/[\\w.-]+)/commits/");
    g_autofree char *project = pattern_find(home, slice_of(json_get_text(event, "commit_url")), 0)
                                   ? slice_dup(pattern_group(home, 1))
                                   : g_strdup(timeline->place->project);
    forget_fix(timeline);
    timeline->commit = g_strdup(commit);
    timeline->fix_url = g_strdup_printf("%s/%s/commit/%s", timeline->place->site, project, commit);
}

/* Whether @text, written in the project @home, says that it fixes @issue. */
static bool claims_to_fix(Slice text, const char *home, const GithubPlace *issue)
{
    g_autoptr(Pattern) claim = pattern_builtin(CLAIM);
    for (size_t from = 0; pattern_find(claim, text, from);) {
        Slice project = pattern_group(claim, 1), number = pattern_group(claim, 2);
        if (slice_is(number, issue->id) &&
            slice_is_nocase(project.data ? project : slice_of(home), issue->project))
            return true;
        from = (size_t)(number.data - text.data);
    }
    return false;
}

/* A mention is no fix, unless it is by a merged pull request that says so. */
static void note_mention(Timeline *timeline, const json_t *event)
{
    const json_t *source = json_object_get(json_object_get(event, "source"), "issue");
    const char *url = json_get_text(source, "html_url");
    g_autofree char *text =
        g_strjoin("\n", json_get_text(source, "title"), json_get_text(source, "body"), NULL);
    g_auto(GithubPlace) pull = { 0 };
    if (!timeline->fix_url &&
        *json_get_text(json_object_get(source, "pull_request"), "merged_at") &&
        github_place_parse(url, &pull, NULL) &&
        claims_to_fix(slice_of(text), pull.project, timeline->place))
        timeline->fix_url = g_strdup(url);
}

static void note_event(Timeline *timeline, const json_t *event)
{
    const char *kind = json_get_text(event, "event");
    if (g_str_equal(kind, "commented"))
        g_string_append_printf(timeline->discussion, "%s%s",
                               timeline->discussion->len ? "\n\n" : "",
                               json_get_text(event, "body"));
    else if (g_str_equal(kind, "closed"))
        note_closing(timeline, event);
    else if (g_str_equal(kind, "cross-referenced"))
        note_mention(timeline, event);
    else if (g_str_equal(kind, "reopened"))
        forget_fix(timeline);
}

static void timeline_apply(Timeline *timeline, Bug *bug)
{
    if (timeline->discussion->len) {
        g_free(bug->discussion);
        bug->discussion = g_strdup(timeline->discussion->str);
        dump_tidy(bug->discussion);
    }
    if (timeline->fix_url && !timeline->is_declined && bug->state != BUG_OPEN && !bug->fix_url &&
        !bug->fix_commit) {
        bug->state = BUG_FIXED;
        bug->fix_commit = g_steal_pointer(&timeline->commit);
        bug->fix_url = g_steal_pointer(&timeline->fix_url);
    }
}

bool github_follow_issue(Github *github, const GithubPlace *place, Bug *bug, Job *job,
                         GError **error)
{
    g_auto(Timeline) timeline = { .place = place, .discussion = g_string_new(NULL) };
    g_autofree char *next =
        g_strdup_printf("/repos/%s/issues/%s/timeline?per_page=100", place->project, place->id);
    for (unsigned pages = 0; next && pages < MOST_TIMELINE_PAGES; pages++) {
        g_autofree char *address = g_steal_pointer(&next);
        g_autoptr(json_t) events = github_get_json(github, &(GithubRequest){ .address = address },
                                                   JSON_ARRAY, &next, job, error);
        if (!events)
            return false;
        for (size_t i = 0; i < json_array_size(events); i++)
            note_event(&timeline, json_array_get(events, i));
    }

    /* The unread end might undo any fix. */
    if (next) {
        job_notice(job, "%s#%s has too long a timeline to look for its fix", place->project,
                   place->id);
        forget_fix(&timeline);
    }
    timeline_apply(&timeline, bug);
    return true;
}

#define DIFF_MEDIA "application/vnd.github.diff"
#define RAW_MEDIA "application/vnd.github.raw+json"

/* A file that is binary or large has no patch in the list. */
static void append_file(GString *diff, const json_t *file)
{
    const char *path = json_get_text(file, "filename"), *patch = json_get_text(file, "patch");
    const char *former = json_get_text(file, "previous_filename");
    if (!*former)
        former = path;
    if (*patch)
        g_string_append_printf(diff, "diff --git a/%s b/%s\n--- a/%s\n+++ b/%s\n%s\n", former, path,
                               former, path, patch);
}

/* What the first page of the list of files has of a diff that is too large to be had whole. */
static GString *read_partial_patch(Github *github, const GithubPlace *fix, const char *fix_address,
                                   Job *job, GError **error)
{
    bool is_commit = fix->kind == GITHUB_COMMIT;
    g_autofree char *address =
        g_strconcat(fix_address, is_commit ? "" : "/files?per_page=100", NULL);
    g_autoptr(json_t) json =
        github_get_json(github, &(GithubRequest){ .address = address },
                        is_commit ? JSON_OBJECT : JSON_ARRAY, NULL, job, error);
    if (!json)
        return NULL;

    const json_t *files = is_commit ? json_object_get(json, "files") : json;
    GString *diff = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(files); i++)
        append_file(diff, json_array_get(files, i));
    job_notice(job, "GitHub gave no whole diff for %s of %s, so its patch may lack files", fix->id,
               fix->project);
    return diff;
}

GString *github_read_patch(Github *github, const GithubPlace *fix, Job *job, GError **error)
{
    g_autofree char *address = g_strdup_printf(
        "/repos/%s/%s/%s", fix->project, fix->kind == GITHUB_COMMIT ? "commits" : "pulls", fix->id);
    g_autoptr(GError) failure = NULL;
    GithubRequest request = { .address = address, .media = DIFF_MEDIA, .identity = address };
    g_autoptr(GithubReply) diff = github_get(github, &request, job, &failure);
    if (diff)
        return g_string_new_len(diff->body->str, (gssize)diff->body->len);

    /* A large diff fails in many ways: with 406, 422 or any 5xx, or by being too long or slow. */
    if (error_is(failure, ERROR_FAILED))
        return read_partial_patch(github, fix, address, job, error);
    error_pass(error, &failure);
    return NULL;
}

/* It borrows from a tree's JSON. */
typedef struct {
    const char *path, *blob;
    bool is_near; /* its folder holds, at any depth, a file of the patch */
    unsigned depth;
} ManifestEntry;

static void list_manifests(const json_t *tree, const GString *patch, GArray *listed)
{
    const json_t *entries = json_object_get(tree, "tree");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        ManifestEntry one = { .path = json_get_text(entry, "path"),
                              .blob = json_get_text(entry, "sha") };
        if (!g_str_equal(json_get_text(entry, "type"), "blob") || strstr(one.path, "../") ||
            !manifest_is_wanted(one.path))
            continue;

        int folder_length = 0;
        for (const char *slash = one.path; (slash = strchr(slash, '/')); one.depth++)
            folder_length = (int)(++slash - one.path);
        g_autofree char *header = g_strdup_printf("+++ b/%.*s", folder_length, one.path);
        one.is_near = patch && strstr(patch->str, header);
        g_array_append_val(listed, one);
    }
}

static int nearest_first(const void *a, const void *b)
{
    const ManifestEntry *one = a, *other = b;
    if (one->is_near != other->is_near)
        return one->is_near ? -1 : 1;
    return one->depth != other->depth ? COMPARE(one->depth, other->depth)
                                      : strcmp(one->path, other->path);
}

static json_t *read_tree(Github *github, const char *project, const char *query, Job *job,
                         GError **error)
{
    g_autofree char *address = g_strdup_printf("/repos/%s/git/trees/HEAD%s", project, query);
    return github_get_json(github, &(GithubRequest){ .address = address }, JSON_OBJECT, NULL, job,
                           error);
}

static bool read_manifest(Github *github, const char *project, const ManifestEntry *listed,
                          BugDetails *details, Job *job, GError **error)
{
    g_autofree char *path = g_uri_escape_string(listed->path, "/", false);
    g_autofree char *address = g_strdup_printf("/repos/%s/contents/%s", project, path);
    g_autofree char *identity = *listed->blob ? g_strjoin(" ", address, listed->blob, NULL) : NULL;
    GithubRequest request = { .address = address, .media = RAW_MEDIA, .identity = identity };
    g_autoptr(GithubReply) reply = github_get(github, &request, job, error);
    if (reply)
        bug_details_add_manifest(details, listed->path, slice_of_string(reply->body));
    return reply != NULL;
}

bool github_read_manifests(Github *github, const char *project, size_t most, BugDetails *details,
                           Job *job, GError **error)
{
    g_autoptr(json_t) tree = read_tree(github, project, "?recursive=1", job, error);
    if (!tree)
        return false;
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(ManifestEntry));
    list_manifests(tree, details->patch, listed);

    /* The cut may have taken even the top folder's files, which matter most. */
    g_autoptr(json_t) top = NULL;
    if (json_is_true(json_object_get(tree, "truncated"))) {
        job_notice(job, "GitHub lists only part of %s, so nested manifests may be missed", project);
        top = read_tree(github, project, "", job, error);
        if (!top)
            return false;
        list_manifests(top, details->patch, listed);
    }

    g_array_sort(listed, nearest_first);
    const ManifestEntry *all = (const ManifestEntry *)(void *)listed->data;
    for (unsigned i = 0; i < listed->len && details->manifests->len < most; i++)
        if ((i == 0 || !g_str_equal(all[i].path, all[i - 1].path)) &&
            !read_manifest(github, project, &all[i], details, job, error))
            return false;
    return true;
}
