#include "github/status.h"

#include "base/json.h"

#define FIRST_BACKOFF_SECONDS 60

bool github_is_redirect(const HttpReply *reply)
{
    unsigned status = reply->status;
    return status == STATUS_MOVED || status == STATUS_FOUND || status == STATUS_SEE_OTHER ||
           status == STATUS_TEMPORARY_REDIRECT || status == STATUS_PERMANENT_REDIRECT;
}

/* -1 if the header is absent or no number. */
static int64_t number_in(const HttpReply *reply, const char *name)
{
    const char *text = http_reply_header(reply, name);
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, &number, NULL) ? number : -1;
}

/* A 422 says only "Validation Failed", and keeps the cause in a list. */
static char *complaint_in(const HttpReply *reply)
{
    g_autoptr(json_t) json = json_read(slice_of_string(reply->body), JSON_ALLOW_NUL, NULL);
    const json_t *errors = json_object_get(json, "errors");
    const char *cause = json_is_string(errors)
                            ? json_string_value(errors)
                            : json_get_text(json_array_get(errors, 0), "message");
    return g_strconcat(json_get_text(json, "message"), *cause ? ": " : "", cause, NULL);
}

static bool complains_of(const HttpReply *reply, const char *words)
{
    g_autofree char *complaint = complaint_in(reply), *lower = g_ascii_strdown(complaint, -1);
    return strstr(lower, words) != NULL;
}

bool github_is_limit(const HttpReply *reply)
{
    return reply->status == STATUS_TOO_MANY_REQUESTS ||
           (reply->status == STATUS_FORBIDDEN &&
            (http_reply_header(reply, "retry-after") ||
             number_in(reply, "x-ratelimit-remaining") == 0 || complains_of(reply, "rate limit") ||
             complains_of(reply, "abuse detection")));
}

bool github_is_half_spent(const HttpReply *reply)
{
    int64_t remaining = number_in(reply, "x-ratelimit-remaining");
    return remaining >= 0 && 2 * remaining <= number_in(reply, "x-ratelimit-limit");
}

int64_t github_pause(const HttpReply *reply, unsigned tries, int64_t now)
{
    bool is_limit = github_is_limit(reply);
    int64_t after = number_in(reply, "retry-after"), reset = number_in(reply, "x-ratelimit-reset");
    if (is_limit && after >= 0)
        return after;

    /* If the reset seems past and yet we were refused, our clock is ahead of the server's. */
    if (number_in(reply, "x-ratelimit-remaining") == 0 && reset >= 0)
        return MAX(reset - now, is_limit ? (int64_t)1 << (2 * tries) : 0);
    return is_limit ? (int64_t)FIRST_BACKOFF_SECONDS << tries : 0;
}

typedef struct {
    ErrorCode code;
    const char *what, *way_out;
} Meaning;

static Meaning meaning_of(unsigned status, bool has_token)
{
    const char *get_token = "set GH_TOKEN, and GH_HOST for an Enterprise host";
    switch (status) {
    case STATUS_UNAUTHORIZED:
        return has_token ? (Meaning){ ERROR_FAILED, "refused the token",
                                      "renew or unset GH_TOKEN and GITHUB_TOKEN" }
                         : (Meaning){ ERROR_FAILED, "wants a token", get_token };
    case STATUS_FORBIDDEN:
        return (Meaning){ ERROR_FAILED, "denied permission",
                          has_token ? "check what the token may read" : get_token };
    case STATUS_NOT_FOUND:
        return (Meaning){ ERROR_NOT_FOUND, "has no such thing, or it is private",
                          has_token ? "check the name, and what the token may read" : get_token };
    case STATUS_GONE:
    case STATUS_BLOCKED:
        return (Meaning){ ERROR_NOT_FOUND, "no longer has it", NULL };
    case STATUS_UNPROCESSABLE:
        return (Meaning){ ERROR_FAILED, "refused the query", NULL };
    default:
        return status >= STATUS_SERVER_ERROR
                   ? (Meaning){ ERROR_FAILED, "is in trouble", "try again later" }
                   : (Meaning){ ERROR_FAILED, "refused the request", NULL };
    }
}

GError *github_explain(const HttpReply *reply, const char *url, const char *token,
                       const char *version)
{
    g_autofree char *of_version = g_strconcat("does not serve API version ", version, NULL);
    Meaning meaning = meaning_of(reply->status, token != NULL);
    if ((reply->status == STATUS_BAD_REQUEST || reply->status == STATUS_GONE) &&
        complains_of(reply, "version"))
        meaning = (Meaning){ ERROR_FAILED, of_version, "name another in GITHUB_API_VERSION" };

    g_autofree char *server = http_origin(url), *complaint = complaint_in(reply);
    g_autofree char *quoted = http_quote(complaint, token);
    return g_error_new(CULPRIT_ERROR, (int)meaning.code, "%s %s (status %u%s%s)%s%s", server,
                       meaning.what, reply->status, *quoted ? ": " : "", quoted,
                       meaning.way_out ? "; " : "", meaning.way_out ? meaning.way_out : "");
}
