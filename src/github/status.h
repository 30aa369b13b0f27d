/* What the status and headers of a reply from GitHub mean: go elsewhere, wait, or give up and why.
 */
#pragma once

#include "base/http.h"

#include <stdint.h>

enum {
    STATUS_OK = 200,
    STATUS_MOVED = 301,
    STATUS_FOUND = 302,
    STATUS_SEE_OTHER = 303,
    STATUS_NOT_MODIFIED = 304,
    STATUS_TEMPORARY_REDIRECT = 307,
    STATUS_PERMANENT_REDIRECT = 308,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_GONE = 410,
    STATUS_UNPROCESSABLE = 422,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_BLOCKED = 451,
    STATUS_SERVER_ERROR = 500,
};

bool github_is_redirect(const HttpReply *reply);

/* Whether a rate limit, and not a lack of permission, refused the request. */
bool github_is_limit(const HttpReply *reply);
bool github_is_half_spent(const HttpReply *reply);

/* The seconds from @now before another request, after @tries that a limit had refused before. */
int64_t github_pause(const HttpReply *reply, unsigned tries, int64_t now);

/* Why a request for @url failed, and the way out. @token is what was sent with it, or NULL. */
GError *github_explain(const HttpReply *reply, const char *url, const char *token,
                       const char *version);
