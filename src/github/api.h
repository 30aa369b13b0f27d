/*
 * Requests to GitHub's REST API, by its rules: one at a time, waiting out rate limits, following
 * redirects, and asking whether a kept reply still holds. The token goes only to the server of the
 * base address, and is blanked in whatever comes back. A Github belongs to one thread.
 */
#pragma once

#include "base/http.h"
#include "base/job.h"
#include "base/json.h"

typedef struct Github Github;

/* Reference counted, and never changed once it is shared. */
typedef struct {
    GString *body;
    char *etag; /* NULL if it has none */
    char *next; /* the address of the next page, or NULL */
} GithubReply;

void github_reply_unref(GithubReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GithubReply, github_reply_unref)

typedef struct {
    const char *base;         /* of the API: "https://HOST/api/v3" */
    const char *token;        /* may be NULL */
    const char *token_advice; /* how the user would give one: "set GH_TOKEN" */
    const char *version;      /* of the API; NULL for the one that this was written for */
    const char *cache_folder; /* where replies stay for a month; NULL to keep none */
    unsigned longest_wait;    /* in seconds; 0 for the usual ones */
} GithubSettings;

/* Sends nothing. */
Github *github_new(const GithubSettings *settings);
void github_free(Github *github);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Github, github_free)

bool github_has_token(const Github *github);

/* Whether there is a token, and over half of the hour's requests are left. */
bool github_has_plenty(const Github *github);

typedef struct {
    const char *address;  /* a path under the base, already escaped, or a reply's next page */
    const char *media;    /* NULL for JSON */
    const char *identity; /* names content that never changes, to be asked for only once */
    bool skips_cache;     /* the reply is not worth keeping */
} GithubRequest;

/*
 * Any status but success is an error: ERROR_NOT_FOUND for what is absent or private, and ERROR_BUSY
 * for a rate limit that outlasts the longest wait.
 */
GithubReply *github_get(Github *github, const GithubRequest *request, Job *job, GError **error);

/* Also fails unless the reply is JSON of that @type. It sets *@next, if given, to the next page. */
json_t *github_get_json(Github *github, const GithubRequest *request, json_type type, char **next,
                        Job *job, GError **error);

/* The seconds from @now before another request, after @tries that a limit had refused before. */
int64_t github_pause(const HttpReply *reply, unsigned tries, int64_t now);
