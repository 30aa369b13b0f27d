#include "similar/codebase.h"

#include "base/limits.h"
#include "git/blob.h"

bool path_is_vendored(const char *path)
{
    static const char *const folders[] = { "node_modules", "vendor",   "third_party", "third-party",
                                           "thirdparty",   "3rdparty", "subprojects" };
    Slice rest = slice_of(path);
    for (Slice folder = slice_cut(&rest, '/'); rest.len; folder = slice_cut(&rest, '/'))
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
            if (slice_is_nocase(folder, folders[i]))
                return true;
    return false;
}

static unsigned depth_of(const Change *file)
{
    unsigned depth = 0;
    for (const char *at = file->new_path; *at; at++)
        depth += *at == '/';
    return depth;
}

static int shallowest_first(const void *left, const void *right)
{
    return COMPARE(depth_of(left), depth_of(right));
}

static void add_manifest(BugDetails *details, Repo *repo, const Change *file)
{
    g_autoptr(Blob) blob = blob_load(repo, &file->new_blob, NULL);
    if (blob)
        bug_details_add_manifest(details, file->new_path, blob->text);
}

Codebase *codebase_read(Repo *repo, bool (*is_manifest)(const char *path), Job *job)
{
    Oid head;
    GArray *files =
        repo_resolve(repo, "HEAD", &head, NULL) ? tree_changes(repo, NULL, &head, job, NULL) : NULL;
    if (!files)
        files = g_array_new(false, false, sizeof(Change));
    g_array_sort(files, shallowest_first);

    BugDetails *details = bug_details_new();
    for (unsigned i = 0; i < files->len && details->manifests->len < LIMIT_MANIFESTS; i++) {
        const Change *file = &g_array_index(files, Change, i);
        if (is_manifest(file->new_path))
            add_manifest(details, repo, file);
    }
    return g_memdup2(&(Codebase){ files, details }, sizeof(Codebase));
}

void codebase_free(Codebase *codebase)
{
    g_array_unref(codebase->files);
    bug_details_free(codebase->details);
    g_free(codebase);
}
