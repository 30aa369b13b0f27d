#include "base/json.h"

#include "base/limits.h"

json_t *json_slice(Slice text)
{
    if (text.len && g_utf8_validate_len(text.data, text.len, NULL))
        return json_stringn_nocheck(text.data, text.len);

    g_autofree char *valid = g_utf8_make_valid(text.len ? text.data : "", (gssize)text.len);
    return json_string_nocheck(valid);
}

json_t *json_text(const char *text)
{
    return text ? json_slice(slice_of(text)) : json_null();
}

json_t *json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < texts->len; i++)
        json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

const char *json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

char *json_join(const json_t *list, size_t most, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(json_array_size(list), most); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        g_string_append_printf(text, "%s%s", i ? separator : "", item ? item : "");
    }
    return g_string_free(text, false);
}

/* Each value but the first follows a comma or an opening bracket. */
static size_t count_values(Slice text)
{
    size_t count = 0;
    bool is_in_string = false;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i];
        i += byte == '\\';
        is_in_string ^= byte == '"';
        count += !is_in_string && (byte == ',' || byte == '[' || byte == '{');
    }
    return count;
}

json_t *json_read(Slice text, size_t flags, json_error_t *cause)
{
    if (text.len <= LIMIT_JSON_VALUES || count_values(text) <= LIMIT_JSON_VALUES)
        return json_loadb(text.len ? text.data : "", text.len, flags, cause);
    if (cause) {
        *cause = (json_error_t){ .line = 1 };
        g_snprintf(cause->text, sizeof cause->text, "it has more than %zu million values",
                   LIMIT_JSON_VALUES / 1000000);
    }
    return NULL;
}

char *json_to_line(const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    return text ? text : g_strdup("null");
}

json_t *json_from_bytes(const char *bytes)
{
    g_autofree char *escaped = g_uri_escape_string(bytes, "/ :", true);
    return json_text(escaped);
}

char *json_to_bytes(const json_t *json)
{
    const char *escaped = json_is_string(json) ? json_string_value(json) : "";
    char *bytes = g_uri_unescape_string(escaped, NULL);
    return bytes ? bytes : g_strdup(escaped);
}
