#include "base/http.h"

#include "tests/unit/unit.h"

#include <arpa/inet.h>
#include <unistd.h>

TEST(an_origin_is_the_same_for_all_addresses_of_a_server)
{
    static const TextCase cases[] = {
        { "http://127.0.0.1:8080/v1?key=1#top", "http://127.0.0.1:8080" },
        { "HTTPS://Example.Invalid:443/a", "https://example.invalid" },
        { "https://example.invalid:80", "https://example.invalid:80" },
        { "http://[::1]:81/", "http://[::1]:81" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(http_origin(row->given), row->expected);
}

TEST(only_plain_web_addresses_are_taken)
{
    static const char *const urls[] = { "",
                                        "localhost:8080",
                                        "file:///word",
                                        "ftp://example.invalid/word",
                                        "http:///word",
                                        "http://example.invalid/word\r\n",
                                        "http://me:word@example.invalid/" };
    for (EACH(url, urls)) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(http_parse_url(*url, &error));
        ck_assert(error_is(error, ERROR_USAGE));
        ck_assert_ptr_null(strstr(error->message, "example"));
    }
}

TEST(a_quotation_is_one_safe_line_without_the_key)
{
    assert_new_str_eq(http_quote("bad key k3y\n\033[2Jk3y\n", "k3y"),
                      "bad key ******** ^[[2J********");
    assert_new_str_eq(http_quote("busy", NULL), "busy");
}

TEST(a_cut_leaves_no_part_of_the_key)
{
    for (size_t length = 180; length < 220; length++) {
        g_autofree char *padding = g_strnfill(length, 'x');
        g_autofree char *words = g_strconcat(padding, "KKKKKKKKKKKK", NULL);
        g_autofree char *quoted = http_quote(words, "KKKKKKKKKKKK");
        ck_assert_ptr_null(strchr(quoted, 'K'));
        ck_assert_uint_le(strlen(quoted), 203);
    }
}

#ifdef HAVE_CURL

/* Answers one request without a body, and returns its head. */
static void *serve_once(void *listener)
{
    static const char reply[] = "HTTP/1.1 100 Continue\r\nInterim: 1\r\n\r\n"
                                "HTTP/1.1 429 Wait\r\nLink: <a>\r\nLINK:<b> \r\n"
                                "Content-Length: 4\r\n\r\nbusy";
    int client = accept(*(int *)listener, NULL, NULL);
    GString *head = g_string_new(NULL);
    for (char byte; !g_str_has_suffix(head->str, "\r\n\r\n") && read(client, &byte, 1) == 1;)
        g_string_append_c(head, byte);
    ck_assert_int_eq(write(client, reply, strlen(reply)), strlen(reply));
    close(client);
    return g_string_free(head, false);
}

TEST(a_reply_has_its_status_headers_and_body)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_ge(listener, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
    g_setenv("no_proxy", "127.0.0.1", true);
    GThread *server = g_thread_new("server", serve_once, &listener);

    static const char *const headers[] = { "If-None-Match: 7", NULL };
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/a?b", ntohs(address.sin_port));
    HttpRequest request = { .url = url, .headers = headers, .most_bytes = 4 };
    g_autoptr(HttpReply) reply = http_send(&request, NULL, NULL);
    ck_assert_ptr_nonnull(reply);
    g_autofree char *head = g_thread_join(server);
    close(listener);

    ck_assert(g_str_has_prefix(head, "GET /a?b "));
    ck_assert_ptr_nonnull(strstr(head, "\r\nIf-None-Match: 7\r\n"));
    ck_assert_uint_eq(reply->status, 429);
    ck_assert_str_eq(reply->body->str, "busy");
    ck_assert_str_eq(http_reply_header(reply, "link"), "<a>, <b>");
    ck_assert_ptr_null(http_reply_header(reply, "interim"));
}

#endif
