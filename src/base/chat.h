/* Puts a question to a language model, through the Chat Completions API. Safe from any thread. */
#pragma once

#include "base/job.h"
#include "base/json.h"

typedef struct Chat Chat;

/*
 * @base_url may or may not end in /v1 or /chat/completions; a bad one is ERROR_USAGE. @model and
 * @key may be NULL. Nothing is sent yet.
 */
Chat *chat_new(const char *base_url, const char *model, const char *key, unsigned timeout_seconds,
               GError **error);
void chat_free(Chat *chat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chat, chat_free)

/* Where chat_ask() posts, and what. */
const char *chat_url(const Chat *chat);
json_t *chat_request(const Chat *chat, const char *prompt);

/*
 * The model's reply, which is other people's text. Each question stands alone. Once a few in a row
 * have failed, the rest fail unasked, so that a batch does not wait out a dead server for each fix.
 */
char *chat_ask(Chat *chat, const char *prompt, Job *job, GError **error);
