#include "eval/known_queries.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/reader.h"
#include "git/oid.h"

#define EXAMPLE "{\"title\": \"...\", \"body\": \"...\", \"relevant\": [\"URL or HASH\"]}"

static void known_query_free(void *data)
{
    KnownQuery *query = data;
    g_free(query->title);
    g_free(query->body);
    g_free(query->url);
    g_ptr_array_unref(query->relevant);
    g_free(query);
}

/* As a match would have it; NULL for what no match could have. */
static char *name_of(const json_t *relevant)
{
    Slice name = slice_trim(slice_of(json_string_value(relevant)));
    Oid fix;
    if (slice_starts(name, "https://") || slice_starts(name, "http://"))
        return slice_dup(name);
    return oid_parse(name, &fix) ? g_strdup(oid_hex(&fix).text) : NULL;
}

/* What is wrong with @json as a query, or NULL. */
static const char *find_fault(const json_t *json)
{
    const json_t *relevant = json_object_get(json, "relevant");
    if (!json_is_object(json))
        return "is not a JSON object";
    if (!*json_get_text(json, "title") && !*json_get_text(json, "body"))
        return "has neither title nor body";
    for (size_t i = 0; i < json_array_size(relevant); i++) {
        if (!json_is_string(json_array_get(relevant, i)))
            return "names a relevant bug by something other than a string";
        g_autofree char *name = name_of(json_array_get(relevant, i));
        if (!name)
            return "names a relevant bug by neither a web address nor a whole hash";
    }
    return json_array_size(relevant) ? NULL : "names no relevant bug";
}

static bool add_query(GPtrArray *queries, const char *name, const Line *line, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) json = json_read(line->text, JSON_ALLOW_NUL, &cause);
    g_autofree char *unread = json ? NULL : g_strdup_printf("cannot be read (%s)", cause.text);
    const char *fault = line->is_cut ? "is longer than 16 MB" : unread ? unread : find_fault(json);
    if (fault)
        return error_set(error, ERROR_FAILED, "%s:%zu %s; write " EXAMPLE, name, line->number,
                         fault);

    KnownQuery query = { line->number, g_strdup(json_get_text(json, "title")),
                         g_strdup(json_get_text(json, "body")),
                         g_strstrip(g_strdup(json_get_text(json, "html_url"))),
                         g_ptr_array_new_with_free_func(g_free) };
    const json_t *relevant = json_object_get(json, "relevant");
    for (size_t i = 0; i < json_array_size(relevant); i++)
        g_ptr_array_add(query.relevant, name_of(json_array_get(relevant, i)));
    g_ptr_array_add(queries, g_memdup2(&query, sizeof query));
    return true;
}

GPtrArray *known_queries_read(Input *input, GError **error)
{
    g_autoptr(Reader) reader = reader_new(input, LIMIT_RECORD_BYTES, error);
    if (!reader)
        return NULL;

    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(known_query_free);
    for (Line line; reader_next(reader, &line);)
        if ((line.is_cut || slice_trim(line.text).len) &&
            !add_query(queries, input->name, &line, error))
            return NULL;
    if (!reader_finish(reader, error))
        return NULL;
    if (!queries->len) {
        error_set(error, ERROR_FAILED, "%s holds no query; write " EXAMPLE " on each line",
                  input->name);
        return NULL;
    }
    return g_steal_pointer(&queries);
}
