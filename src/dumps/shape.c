#include "dumps/shape.h"

#include "git/oid.h"

const json_t *dump_member(const json_t *record, const char *path)
{
    for (Slice rest = slice_of(path); rest.len;) {
        Slice key = slice_cut(&rest, '.');
        record = json_object_getn(record, key.data, key.len);
    }
    return json_is_null(record) ? NULL : record;
}

char *dump_text(const json_t *record, const char *path)
{
    const json_t *value = dump_member(record, path);
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return json_string_length(value) ? g_strdup(json_string_value(value)) : NULL;
}

bool dump_says(const json_t *record, const char *path, const char *word)
{
    const char *text = json_string_value(dump_member(record, path));
    return text && g_ascii_strcasecmp(text, word) == 0;
}

char *dump_url(const json_t *record, const char *path)
{
    const char *text = json_string_value(dump_member(record, path));
    bool is_web = text && (g_str_has_prefix(text, "https://") || g_str_has_prefix(text, "http://"));
    return is_web ? g_strdup(text) : NULL;
}

char *dump_hash(const json_t *record, const char *path)
{
    const char *text = json_string_value(dump_member(record, path));
    Oid oid;
    return text && oid_parse(slice_of(text), &oid) ? g_strdup(oid_hex(&oid).text) : NULL;
}

unsigned dump_count(const json_t *value)
{
    json_int_t count =
        json_is_array(value) ? (json_int_t)json_array_size(value) : json_integer_value(value);
    return (unsigned)CLAMP(count, 0, G_MAXINT);
}

char *dump_join(const json_t *list, const char *path, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        g_autofree char *text = dump_text(item, json_is_object(item) ? path : "");
        if (text)
            g_string_append(g_string_append(joined, joined->len ? separator : ""), text);
    }
    return g_string_free(joined, joined->len == 0);
}

/* What lies between the host and the issue in "https://host/owner/name/issues/12". */
static char *project_in(const char *url)
{
    static const char *const ends[] = { "/-/", "/issues/", "/pull/", "/merge_requests/" };
    const char *path = strchr(strstr(url, "//") + strlen("//"), '/');
    for (size_t i = 0; path && i < G_N_ELEMENTS(ends); i++) {
        const char *end = g_strrstr(path + 1, ends[i]);
        if (end && memchr(path + 1, '/', (size_t)(end - path - 1)))
            return g_strndup(path + 1, (size_t)(end - path - 1));
    }
    return NULL;
}

void dump_place(Bug *bug, char *url, char sign, const json_t *number)
{
    bug->url = url;
    bug->project = url ? project_in(url) : NULL;
    g_autofree char *digits = dump_text(number, "");
    if (!digits && bug->project)
        digits = g_path_get_basename(url);
    bug->number = digits ? g_strdup_printf("%c%s", sign, digits) : NULL;
}

void dump_tidy(char *text)
{
    if (!text)
        return;

    bool may_have_comments = true;
    char *out = text;
    for (const char *at = text; *at; at++) {
        if (*at == '<' && may_have_comments && g_str_has_prefix(at, "<!--")) {
            const char *end = strstr(at, "-->");
            may_have_comments = end != NULL;
            if (end) {
                at = end + strlen("--");
                continue;
            }
        }
        if (at[0] != '\r' || at[1] != '\n')
            *out++ = *at;
    }
    *out = '\0';
    g_strstrip(text);
}
