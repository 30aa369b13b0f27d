/* Conveniences over Jansson, for documents that hold other people's bytes. */
#pragma once

#include "base/slice.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A JSON string of any bytes; those that are not UTF-8 become U+FFFD. */
json_t *json_slice(Slice text);

/* As json_slice(), and JSON's null for NULL. */
json_t *json_text(const char *text);

/* A JSON array of the strings in @texts. */
json_t *json_texts(const GPtrArray *texts);

/* An object's member, or "" or 0 when it is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key);
json_int_t json_get_integer(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);

/* The first @most strings of @list, apart by @separator. */
char *json_join(const json_t *list, size_t most, const char *separator);

/*
 * As json_loadb(), for other people's documents. A value takes a hundred times its text in memory,
 * so one with more than LIMIT_JSON_VALUES is refused unread. @cause may be NULL.
 */
json_t *json_read(Slice text, size_t flags, json_error_t *cause);

/* The document on one line; free it with g_free(). */
char *json_to_line(const json_t *json);

/*
 * A file name or argument as a JSON string from which json_to_bytes() gives back the very
 * bytes, UTF-8 or not.
 */
json_t *json_from_bytes(const char *bytes);
char *json_to_bytes(const json_t *json);
