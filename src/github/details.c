#include "github/details.h"

#include "similar/analysis.h"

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
static GString *piece_together(Github *github, const GithubPlace *fix, const char *fix_address,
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
        return piece_together(github, fix, address, job, error);
    error_pass(error, &failure);
    return NULL;
}

/* It borrows from a tree's JSON. */
typedef struct {
    const char *path, *blob;
    bool is_near; /* its folder holds, at any depth, a file of the patch */
    unsigned depth;
} Listed;

static void list_manifests(const json_t *tree, const GString *patch, GArray *listed)
{
    const json_t *entries = json_object_get(tree, "tree");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        Listed one = { .path = json_get_text(entry, "path"), .blob = json_get_text(entry, "sha") };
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
    const Listed *one = a, *other = b;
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

static bool read_manifest(Github *github, const char *project, const Listed *listed,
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
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(Listed));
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
    const Listed *all = (const Listed *)(void *)listed->data;
    for (unsigned i = 0; i < listed->len && details->manifests->len < most; i++)
        if ((i == 0 || !g_str_equal(all[i].path, all[i - 1].path)) &&
            !read_manifest(github, project, &all[i], details, job, error))
            return false;
    return true;
}
