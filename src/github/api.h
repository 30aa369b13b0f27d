/*
 * Requests to GitHub's REST API, by its rules: one at a time, waiting out rate limits, following
 * redirects, and asking whether a kept reply still holds. The token goes only to the server of the
 * base address, and is blanked in whatever comes back. A Github belongs to one thread.
 */
#pragma once

#include "base/job.h"
#include "base/json.h"
#include "github/cache.h"

typedef struct Github Github;

typedef struct {
    const char *base;         /* of the API: "https://HOST/api/v3" */
    const char *token;        /* may be NULL */
    const char *version;      /* of the API; NULL for the one that this was written for */
    const char *cache_folder; /* NULL to keep nothing */
    unsigned patience;        /* the longest wait, in seconds; 0 for the usual ones */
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
    bool is_passing;      /* not worth keeping */
} GithubRequest;

/*
 * Any status but success is an error: ERROR_NOT_FOUND for what is absent or private, and ERROR_BUSY
 * for a rate limit that outlasts our patience.
 */
GithubReply *github_get(Github *github, const GithubRequest *request, Job *job, GError **error);

/* Also fails unless the reply is JSON of that @type. It sets *@next, if given, to the next page. */
json_t *github_get_json(Github *github, const GithubRequest *request, json_type type, char **next,
                        Job *job, GError **error);
