#include "base/chat.h"

#include "base/http.h"
#include "base/limits.h"
#include "base/pattern.h"

#define COMPLETIONS_PATH "/chat/completions"
#define MOST_FAILURES_IN_A_ROW 5

enum {
    STATUS_OK = 200,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
};

struct Chat {
    char *url, *model, *key;
    unsigned timeout_seconds;
    _Atomic unsigned failures_in_a_row;
};

static char *complete_url(const char *base_url)
{
    g_autoptr(Pattern) version = pattern_builtin("://[^/]+(?:/[^/]*)*?/v\\d");
    Slice base = slice_of(base_url);
    while (base.data[base.len - 1] == '/')
        base.len--;

    g_autofree char *url = slice_dup(base);
    if (g_str_has_suffix(url, COMPLETIONS_PATH))
        return g_steal_pointer(&url);
    return g_strconcat(url, pattern_find(version, base, 0) ? "" : "/v1", COMPLETIONS_PATH, NULL);
}

Chat *chat_new(const char *base_url, const char *model, const char *key, unsigned timeout_seconds,
               GError **error)
{
    if (!http_check_base(base_url, error))
        return NULL;

    Chat *chat = g_new0(Chat, 1);
    chat->url = complete_url(base_url);
    chat->model = g_strdup(model);
    chat->key = g_strdup(key);
    chat->timeout_seconds = timeout_seconds;
    return chat;
}

void chat_free(Chat *chat)
{
    g_free(chat->url);
    g_free(chat->model);
    g_free(chat->key);
    g_free(chat);
}

const char *chat_url(const Chat *chat)
{
    return chat->url;
}

json_t *chat_request(const Chat *chat, const char *prompt)
{
    return json_pack("{s:o*, s:i, s:b, s:[{s:s, s:o}]}", "model",
                     chat->model ? json_text(chat->model) : NULL, "temperature", 0, "stream", false,
                     "messages", "role", "user", "content", json_text(prompt));
}

static HttpReply *post(const Chat *chat, const json_t *body, Job *job, GError **error)
{
    static const char *const headers[] = { "Content-Type: application/json",
                                           "Accept: application/json", NULL };
    g_autofree char *text = json_to_line(body);
    HttpRequest request = { .method = "POST",
                            .url = chat->url,
                            .headers = headers,
                            .key = chat->key,
                            .body = slice_of(text),
                            .timeout_seconds = chat->timeout_seconds,
                            .most_bytes = LIMIT_MODEL_REPLY_BYTES };
    return http_send(&request, job, error);
}

/* Servers give {"error": {"message": WORDS}}, {"error": WORDS} or {"message": WORDS}. */
static const char *complaint_in(const json_t *reply)
{
    const json_t *error = json_object_get(reply, "error");
    return json_is_string(error) ? json_string_value(error)
                                 : json_get_text(error ? error : reply, "message");
}

static void explain_refusal(const Chat *chat, unsigned status, const json_t *reply, GError **error)
{
    g_autofree char *complaint = http_quote(complaint_in(reply), chat->key);
    g_autoptr(GString) line = g_string_new(chat->url);
    if (status == STATUS_OK)
        g_string_append(line, " answered with no chat completion");
    else
        g_string_append_printf(line, " answered with status %u", status);
    if (status == STATUS_UNAUTHORIZED)
        g_string_append(line, chat->key ? ", refusing the key" : ", and needs an API key");
    if (*complaint)
        g_string_append_printf(line, " (%s)", complaint);
    error_set(error, ERROR_FAILED, "%s", line->str);
}

/* The content is a string or a list of parts; it is null if the model ran out while reasoning. */
static char *text_of(const json_t *message)
{
    GString *text = g_string_new(json_get_text(message, "content"));
    const json_t *parts = json_object_get(message, "content");
    for (size_t i = 0; i < json_array_size(parts); i++)
        g_string_append(text, json_get_text(json_array_get(parts, i), "text"));
    return g_string_free(text, false);
}

static char *exchange(const Chat *chat, json_t *body, Job *job, GError **error)
{
    g_autoptr(HttpReply) reply = post(chat, body, job, error);
    if (!reply)
        return NULL;

    g_autoptr(json_t) json = json_read(slice_of_string(reply->body), JSON_ALLOW_NUL, NULL);
    const json_t *message =
        json_object_get(json_array_get(json_object_get(json, "choices"), 0), "message");
    if (reply->status == STATUS_OK && json_is_object(message))
        return text_of(message);

    /* Some reasoning models refuse any temperature but their own. */
    if (reply->status == STATUS_BAD_REQUEST && strstr(complaint_in(json), "temperature") &&
        json_object_del(body, "temperature") == 0)
        return exchange(chat, body, job, error);

    explain_refusal(chat, reply->status, json, error);
    return NULL;
}

char *chat_ask(Chat *chat, const char *prompt, Job *job, GError **error)
{
    if (chat->failures_in_a_row >= MOST_FAILURES_IN_A_ROW) {
        error_set(error, ERROR_FAILED, "%s failed %d times in a row, and was not asked again",
                  chat->url, MOST_FAILURES_IN_A_ROW);
        return NULL;
    }

    g_autoptr(json_t) body = chat_request(chat, prompt);
    char *text = exchange(chat, body, job, error);
    if (text)
        chat->failures_in_a_row = 0;
    else
        chat->failures_in_a_row++;
    return text;
}
