/*
 * One HTTP request and its reply, through libcurl. Safe from any thread.
 *
 * Only http and https are spoken, and no redirect is followed: the caller decides which host may
 * see its key. The proxy variables of the environment are obeyed, except for this machine itself.
 */
#pragma once

#include "base/job.h"
#include "base/slice.h"

typedef struct {
    const char *method; /* NULL for GET */
    const char *url;
    const char *const *headers; /* each "Name: value", ending with NULL; may be NULL */
    const char *key;            /* sent as a bearer token, and in no message; may be NULL */
    Slice body;                 /* NULL data for none */
    unsigned timeout_seconds;   /* for the whole exchange; 0 for none */
    size_t most_bytes;          /* of the reply's body, once unpacked; a longer one is an error */
} HttpRequest;

typedef struct {
    unsigned status;
    GString *body;
    GHashTable *headers; /* private */
} HttpReply;

/* Fails, and says what to do, if this build or this machine lacks libcurl. */
bool http_check_available(GError **error);

/* An address that is not http or https, or that holds a password, is ERROR_USAGE. */
GUri *http_parse_url(const char *url, GError **error);

/* For the base of an API. It is shown and stored, so a query, where a key would hide, is refused.
 */
bool http_check_base(const char *url, GError **error);

/* "https://host:port", the same for all addresses of one server; NULL for a bad address. */
char *http_origin(const char *url);

/* A reply of any status is a success. An error names the server, and no more of the address. */
HttpReply *http_send(const HttpRequest *request, Job *job, GError **error);
void http_reply_free(HttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

/* @name is in lower case. The values of a repeated header are joined by commas. NULL if absent. */
const char *http_reply_header(const HttpReply *reply, const char *name);

/* A server's own @words, fit for a message: one short, safe line without @key, which may be NULL.
 */
char *http_quote(const char *words, const char *key);
