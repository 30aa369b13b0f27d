#include "git/smudge.h"

#include "base/folder.h"
#include "git/filter.h"
#include "git/internal.h"

#include <stdio.h>

static GBytes *read_whole(const char *path)
{
    char *data;
    size_t size;
    return g_file_get_contents(path, &data, &size, NULL) ? g_bytes_new_take(data, size) : NULL;
}

/* No filter program is run. The user's own file serves if it is the same, or Git LFS's store. */
static GBytes *read_filtered(const Wanted *file, const char *path, Slice stored, Job *job)
{
    Module *module = file->module;
    Repo *repo = module->repo;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    if (!module->index || !filter_applies(repo->handle, path))
        return NULL;

    Oid current;
    g_autofree char *own = g_build_filename(repo->root, path, NULL);
    if (filter_blob(repo, repo->handle, module->index, path, &current) &&
        oid_equal(&current, &file->blob))
        return read_whole(own);

    char hash[65] = "";
    g_autofree char *start = slice_dup(slice_head(stored, MIN(stored.len, 200)));
    sscanf(start, "version %*s oid sha256:%64[0-9a-f]", hash);
    g_autofree char *kept =
        g_strdup_printf("%s/lfs/objects/%.2s/%.2s/%s", git_repository_commondir(repo->handle), hash,
                        hash + 2, hash);
    GBytes *content = *hash ? read_whole(kept) : NULL;
    if (!content)
        job_notice(job, "other versions of %s are shown as git stores them, unfiltered",
                   file->path);
    return content;
}

GBytes *smudge_file(const Wanted *file, const ScratchPlace *place, Job *job, GError **error)
{
    Module *module = file->module;
    g_autoptr(git_blob) blob = NULL;
    if (!file->content && !(blob = repo_lookup(module->repo, &file->blob, GIT_OBJECT_BLOB, error)))
        return NULL;
    Slice stored = blob ? bytes_of_blob(blob) : slice_of_gbytes(file->content);
    if (file->mode == GIT_FILEMODE_LINK) {
        g_autofree char *target = slice_dup(stored);
        char *moved = path_move(target, place->original, place->shown_at);
        return g_bytes_new_take(moved, strlen(moved));
    }

    const char *path = file->path + strlen(module->prefix);
    GBytes *filtered = read_filtered(file, path, stored, job);
    if (filtered)
        return filtered;

    Oid known = module_known_commit(module, &file->commit);
    git_filter_options options = { GIT_FILTER_OPTIONS_VERSION, GIT_FILTER_ATTRIBUTES_FROM_COMMIT,
                                   .attr_commit_id = *to_git(&known) };
    g_autoptr(git_filter_list) filters = NULL;
    g_auto(git_buf) text = { 0 };
    if (git_filter_list_load_ext(&filters, module->handle, blob, path, GIT_FILTER_TO_WORKTREE,
                                 &options) < 0 ||
        (filters && git_filter_list_apply_to_buffer(&text, filters, stored.data, stored.len) < 0)) {
        error_from_git(error, "cannot check out %s", file->path);
        return NULL;
    }
    return filters ? g_bytes_new(text.ptr, text.size) : g_bytes_new(stored.data, stored.len);
}
