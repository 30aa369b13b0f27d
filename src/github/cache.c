#include "github/cache.h"

#include "base/date.h"
#include "base/folder.h"
#include "base/slice.h"

#include <glib/gstdio.h>
#include <utime.h>

#define KEPT_SECONDS ((int64_t)30 * 24 * 60 * 60)

GithubReply *github_reply_new(GString *body, const char *etag, const char *next)
{
    GithubReply *reply = g_rc_box_new(GithubReply);
    *reply = (GithubReply){ body, etag && *etag ? g_strdup(etag) : NULL,
                            next && *next ? g_strdup(next) : NULL };
    return reply;
}

GithubReply *github_reply_ref(GithubReply *reply)
{
    return g_rc_box_acquire(reply);
}

static void reply_clear(void *data)
{
    GithubReply *reply = data;
    g_string_free(reply->body, true);
    g_free(reply->etag);
    g_free(reply->next);
}

void github_reply_unref(GithubReply *reply)
{
    g_rc_box_release_full(reply, reply_clear);
}

static char *digest_of(Slice bytes)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes.data, bytes.len);
}

static char *path_of(const char *folder, const char *key)
{
    g_autofree char *name = digest_of(slice_of(key));
    return g_build_filename(folder, name, NULL);
}

/* A file has a line each for the digest of the rest, the tag and the next page; then the body. */
GithubReply *github_cache_load(const char *folder, const char *key)
{
    g_autofree char *path = folder ? path_of(folder, key) : NULL, *bytes = NULL;
    size_t size;
    if (!path || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;

    Slice rest = { bytes, size }, stated = slice_cut(&rest, '\n');
    g_autofree char *digest = digest_of(rest);
    if (!slice_is(stated, digest))
        return NULL;

    g_utime(path, NULL);
    g_autofree char *etag = slice_dup(slice_cut(&rest, '\n'));
    g_autofree char *next = slice_dup(slice_cut(&rest, '\n'));
    return github_reply_new(g_string_new_len(rest.data, (gssize)rest.len), etag, next);
}

void github_cache_store(const char *folder, const char *key, const GithubReply *reply)
{
    if (!folder || g_mkdir_with_parents(folder, 0700) != 0)
        return;

    g_autoptr(GString) bytes = g_string_new(NULL);
    g_string_printf(bytes, "%s\n%s\n", reply->etag ? reply->etag : "",
                    reply->next ? reply->next : "");
    slice_append(bytes, slice_of_string(reply->body));
    g_autofree char *digest = digest_of(slice_of_string(bytes)), *path = path_of(folder, key);
    g_string_prepend(g_string_prepend_c(bytes, '\n'), digest);
    g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0600, NULL);
}

void github_cache_prune(const char *folder)
{
    g_autoptr(GPtrArray) paths = folder ? folder_list(folder, "", NULL) : NULL;
    for (unsigned i = 0; paths && i < paths->len; i++) {
        GStatBuf status;
        if (g_lstat(paths->pdata[i], &status) == 0 && date_now() - status.st_mtime > KEPT_SECONDS)
            g_unlink(paths->pdata[i]);
    }
}
