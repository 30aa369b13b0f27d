#include "base/http.h"

#include "base/text.h"

#define QUOTED_CELLS 200
#define HIDDEN_KEY "********"

GUri *http_parse_url(const char *url, GError **error)
{
    g_autoptr(GUri) uri = text_is_plain(url) && !strpbrk(url, " \\")
                              ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL)
                              : NULL;
    const char *scheme = uri ? g_uri_get_scheme(uri) : "", *host = uri ? g_uri_get_host(uri) : NULL;

    /* Neither message repeats the address, which may hold a secret. */
    if (!host || !*host || !(g_str_equal(scheme, "http") || g_str_equal(scheme, "https")))
        error_set(error, ERROR_USAGE, "the address is not of the form http[s]://HOST[:PORT]/PATH");
    else if (g_uri_get_userinfo(uri))
        error_set(error, ERROR_USAGE, "the address holds a user's name or password; leave it out");
    else
        return g_steal_pointer(&uri);
    return NULL;
}

bool http_check_base(const char *url, GError **error)
{
    g_autoptr(GUri) uri = http_parse_url(url, error);
    if (uri && (g_uri_get_query(uri) || g_uri_get_fragment(uri)))
        return error_set(error, ERROR_USAGE, "the address has a ? or # part; leave it out");
    return uri != NULL;
}

char *http_origin(const char *url)
{
    g_autoptr(GUri) uri = http_parse_url(url, NULL);
    if (!uri)
        return NULL;

    const char *scheme = g_uri_get_scheme(uri);
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    int port = g_uri_get_port(uri), usual_port = g_str_equal(scheme, "http") ? 80 : 443;
    return g_uri_join(G_URI_FLAGS_ENCODED, scheme, NULL, host, port == usual_port ? -1 : port, "",
                      NULL, NULL);
}

void http_reply_free(HttpReply *reply)
{
    g_string_free(reply->body, true);
    g_hash_table_unref(reply->headers);
    g_free(reply);
}

const char *http_reply_header(const HttpReply *reply, const char *name)
{
    return g_hash_table_lookup(reply->headers, name);
}

char *http_quote(const char *words, const char *key)
{
    /* The key goes first, since a cut through it would leave a part that is no longer found. */
    g_autoptr(GString) keyless = g_string_new(NULL);
    for (const char *at; key && *key && (at = strstr(words, key)); words = at + strlen(key))
        g_string_append(g_string_append_len(keyless, words, at - words), HIDDEN_KEY);
    g_string_append(keyless, words);

    g_autofree char *safe =
        text_safe(g_strstrip(g_strdelimit(keyless->str, "\r\n", ' ')), CHARSET_UTF8);
    Slice shown = text_fit(slice_of(safe), QUOTED_CELLS);
    return g_strdup_printf("%.*s%s", (int)shown.len, shown.data, safe[shown.len] ? "..." : "");
}

#ifndef HAVE_CURL

bool http_check_available(GError **error)
{
    return error_set(error, ERROR_FAILED,
                     "this culprit was built without libcurl; "
                     "install libcurl4-openssl-dev, and build it again");
}

HttpReply *http_send(const HttpRequest *request G_GNUC_UNUSED, Job *job G_GNUC_UNUSED,
                     GError **error)
{
    http_check_available(error);
    return NULL;
}

#else

#define CURL_DISABLE_TYPECHECK
#include <arpa/inet.h>
#include <curl/curl.h>
#include <dlfcn.h>

#define CANCEL_CHECK_MILLISECONDS 100
#define MOST_HEADER_BYTES ((size_t)256 << 10)

/*
 * libcurl is loaded at the first request. Linked in, it and the libraries behind it would add half
 * again to the start of every command, though few commands need a server.
 */
#define CURL_FUNCTIONS(EACH)                                                                       \
    EACH(global_init)                                                                              \
    EACH(easy_init)                                                                                \
    EACH(easy_setopt)                                                                              \
    EACH(easy_getinfo)                                                                             \
    EACH(easy_strerror)                                                                            \
    EACH(easy_cleanup)                                                                             \
    EACH(multi_init)                                                                               \
    EACH(multi_add_handle)                                                                         \
    EACH(multi_perform)                                                                            \
    EACH(multi_poll)                                                                               \
    EACH(multi_info_read)                                                                          \
    EACH(multi_remove_handle)                                                                      \
    EACH(multi_cleanup)                                                                            \
    EACH(slist_append)                                                                             \
    EACH(slist_free_all)

typedef struct {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
#undef DECLARE
} Curl;

typedef struct {
    const Curl *curl;
    const HttpRequest *request;
    CURL *easy;
    CURLM *multi;
    struct curl_slist *headers;
    HttpReply *reply;
    size_t header_bytes;
    bool is_too_long;
} Transfer;

/* POSIX lets a function's address pass through a void pointer, but ISO C has no cast for it. */
static bool find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static void *load_curl(void *curl_to_fill)
{
    static const char *const names[] = { "libcurl.so.4", "libcurl-gnutls.so.4" };
    void *library = NULL;
    for (size_t i = 0; !library && i < G_N_ELEMENTS(names); i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);

    Curl *curl = curl_to_fill;
    bool ok = library != NULL;
#define FIND(name) ok = ok && find_function(library, "curl_" #name, (void *)&curl->name);
    CURL_FUNCTIONS(FIND)
#undef FIND
    return ok && curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl : NULL;
}

static const Curl *need_curl(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Curl functions;
    const Curl *curl = g_once(&once, load_curl, &functions);
    if (!curl)
        error_set(error, ERROR_FAILED, "cannot load libcurl 7.66 or later; install libcurl4");
    return curl;
}

bool http_check_available(GError **error)
{
    return need_curl(error) != NULL;
}

static void transfer_clear(Transfer *transfer)
{
    const Curl *curl = transfer->curl;
    curl->multi_remove_handle(transfer->multi, transfer->easy);
    curl->easy_cleanup(transfer->easy);
    curl->multi_cleanup(transfer->multi);
    curl->slist_free_all(transfer->headers);
    g_clear_pointer(&transfer->reply, http_reply_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transfer, transfer_clear)

static size_t take_body(const char *bytes, size_t one G_GNUC_UNUSED, size_t count, void *data)
{
    Transfer *transfer = data;
    GString *body = transfer->reply->body;
    transfer->is_too_long = count > transfer->request->most_bytes - body->len;
    if (transfer->is_too_long)
        return 0;
    slice_append(body, (Slice){ bytes, count });
    return count;
}

static size_t take_header(const char *bytes, size_t one G_GNUC_UNUSED, size_t count, void *data)
{
    Transfer *transfer = data;
    GHashTable *headers = transfer->reply->headers;
    transfer->header_bytes += count;
    transfer->is_too_long = transfer->header_bytes > MOST_HEADER_BYTES;
    if (transfer->is_too_long)
        return 0;

    /* What came before a status line was a proxy's reply, or an interim one. */
    Slice rest = { bytes, count };
    if (slice_starts(rest, "HTTP/")) {
        g_hash_table_remove_all(headers);
    } else if (memchr(bytes, ':', count)) {
        char *name = g_ascii_strdown(bytes, (gssize)slice_cut(&rest, ':').len);
        g_autofree char *value = slice_dup(slice_trim(rest));
        const char *earlier = g_hash_table_lookup(headers, name);
        g_hash_table_insert(headers, name,
                            earlier ? g_strconcat(earlier, ", ", value, NULL) : g_strdup(value));
    }
    return count;
}

/* A line end in a header would start another one. */
static bool add_header(Transfer *transfer, const char *header, GError **error)
{
    if (!text_is_plain(header))
        return error_set(error, ERROR_USAGE, "the %.*s header may hold only printable ASCII",
                         (int)strcspn(header, ":"), header);
    transfer->headers = transfer->curl->slist_append(transfer->headers, header);
    return true;
}

static bool add_headers(Transfer *transfer, GError **error)
{
    const HttpRequest *request = transfer->request;
    for (const char *const *header = request->headers; header && *header; header++)
        if (!add_header(transfer, *header, error))
            return false;

    g_autofree char *authorization =
        request->key ? g_strconcat("Authorization: Bearer ", request->key, NULL) : NULL;
    /* An empty Expect saves waiting for a "100 Continue" that small servers never send. */
    return add_header(transfer, "Expect:", error) &&
           (!authorization || add_header(transfer, authorization, error));
}

static bool is_this_machine(const char *host)
{
    struct in_addr address;
    return g_ascii_strcasecmp(host, "localhost") == 0 || g_str_equal(host, "::1") ||
           (inet_pton(AF_INET, host, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

static void set_options(Transfer *transfer, const char *host)
{
    const HttpRequest *request = transfer->request;
    __typeof__(curl_easy_setopt) *set = transfer->curl->easy_setopt;
    CURL *easy = transfer->easy;

    set(easy, CURLOPT_URL, request->url);
    set(easy, CURLOPT_CUSTOMREQUEST, request->method);
    set(easy, CURLOPT_HTTPHEADER, transfer->headers);
    set(easy, CURLOPT_USERAGENT, "culprit");
    set(easy, CURLOPT_ACCEPT_ENCODING, "");
    set(easy, CURLOPT_TIMEOUT, (long)MIN(request->timeout_seconds, INT_MAX / 1000));
    set(easy, CURLOPT_NOSIGNAL, 1L);
    set(easy, CURLOPT_WRITEFUNCTION, take_body);
    set(easy, CURLOPT_WRITEDATA, transfer);
    set(easy, CURLOPT_HEADERFUNCTION, take_header);
    set(easy, CURLOPT_HEADERDATA, transfer);
    if (request->body.data) {
        set(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        set(easy, CURLOPT_POSTFIELDS, request->body.data);
    }

    /* What is meant for a local server must not leave the machine by way of a proxy. */
    if (is_this_machine(host))
        set(easy, CURLOPT_PROXY, "");
}

static bool explain_failure(const Transfer *transfer, CURLcode code, GError **error)
{
    g_autofree char *server = http_origin(transfer->request->url);
    unsigned seconds = transfer->request->timeout_seconds;
    if (transfer->is_too_long)
        return error_set(error, ERROR_FAILED, "the reply of %s is too long", server);
    if (code == CURLE_OPERATION_TIMEDOUT && seconds)
        return error_set(error, ERROR_FAILED, "%s did not answer within %u second%s", server,
                         seconds, text_plural(seconds));
    if (code == CURLE_COULDNT_CONNECT)
        return error_set(error, ERROR_FAILED, "cannot connect to %s", server);
    return error_set(error, ERROR_FAILED, "no reply from %s: %s", server,
                     transfer->curl->easy_strerror(code));
}

static bool run_transfer(Transfer *transfer, Job *job, GError **error)
{
    const Curl *curl = transfer->curl;
    int running = 1, queued;
    CURLMcode state = curl->multi_add_handle(transfer->multi, transfer->easy);
    while (state == CURLM_OK && running) {
        if (!job_check(job, error))
            return false;
        state = curl->multi_perform(transfer->multi, &running);
        if (state == CURLM_OK && running)
            state = curl->multi_poll(transfer->multi, NULL, 0, CANCEL_CHECK_MILLISECONDS, NULL);
    }

    const CURLMsg *ending = curl->multi_info_read(transfer->multi, &queued);
    CURLcode code = ending ? ending->data.result : CURLE_FAILED_INIT;
    if (code != CURLE_OK)
        return explain_failure(transfer, code, error);

    long status = 0;
    curl->easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    transfer->reply->status = (unsigned)status;
    return true;
}

HttpReply *http_send(const HttpRequest *request, Job *job, GError **error)
{
    g_autoptr(GUri) uri = http_parse_url(request->url, error);
    const Curl *curl = uri ? need_curl(error) : NULL;
    if (!curl)
        return NULL;

    g_auto(Transfer) transfer = { curl, request, curl->easy_init(), curl->multi_init(),
                                  .reply = g_new0(HttpReply, 1) };
    transfer.reply->body = g_string_new(NULL);
    transfer.reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!add_headers(&transfer, error))
        return NULL;

    set_options(&transfer, g_uri_get_host(uri));
    return run_transfer(&transfer, job, error) ? g_steal_pointer(&transfer.reply) : NULL;
}

#endif
