/*
 * GitHub's replies, kept on disk to spare its rate limit: a file each, that only the user can read.
 * Nothing here fails. A reply that cannot be kept or read back is asked for again.
 */
#pragma once

#include "base/error.h"

/* Reference counted, and never changed once it is shared. */
typedef struct {
    GString *body;
    char *etag; /* NULL if it has none */
    char *next; /* the address of the next page, or NULL */
} GithubReply;

/* Takes @body. */
GithubReply *github_reply_new(GString *body, const char *etag, const char *next);
GithubReply *github_reply_ref(GithubReply *reply);
void github_reply_unref(GithubReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GithubReply, github_reply_unref)

/* A NULL @folder keeps nothing. @key may be any text. */
GithubReply *github_cache_load(const char *folder, const char *key);
void github_cache_store(const char *folder, const char *key, const GithubReply *reply);

/* Removes the replies that have not been used for a month. */
void github_cache_prune(const char *folder);
