/*
 * JSON with a line for each row, so that it reads well and suits grep and diff.
 *
 * Jansson's own printer takes longer over a blamed file than the tracer does. It also lets DEL and
 * U+0080 to U+009F through, which a terminal obeys.
 */
#include "report/format.h"

#define INDENT 2

static bool holds_an_object(json_t *json)
{
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (json_is_object(json_object_iter_value(at)) ||
            holds_an_object(json_object_iter_value(at)))
            return true;
    return json_is_object(json_array_get(json, 0));
}

static bool is_plain(const unsigned char *at)
{
    return *at >= ' ' && *at != '"' && *at != '\\' && *at != 0x7f && (*at != 0xc2 || at[1] >= 0xa0);
}

/* @text is UTF-8. */
static void append_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const unsigned char *start = at;
        while (is_plain(at))
            at++;
        slice_append(out, (Slice){ (const char *)start, (size_t)(at - start) });
        if (!*at)
            break;

        at += *at == 0xc2;
        if (*at == '"' || *at == '\\' || *at == '\t' || *at == '\n')
            g_string_append_c(g_string_append_c(out, '\\'), *at == '\t'   ? 't'
                                                            : *at == '\n' ? 'n'
                                                                          : (char)*at);
        else
            g_string_append_printf(out, "\\u%04x", *at);
    }
    g_string_append_c(out, '"');
}

static void append_scalar(GString *out, const json_t *json)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_string(json))
        append_string(out, json_string_value(json));
    else if (json_is_integer(json))
        text_append_number(out, json_integer_value(json));
    else
        slice_append(out, (Slice){ text, json_dumpb(json, text, sizeof text, JSON_ENCODE_ANY) });
}

static void start_line(GString *out, unsigned depth)
{
    g_string_append_c(out, '\n');
    text_append_spaces(out, (size_t)depth * INDENT);
}

static void append_value(GString *out, json_t *json, unsigned depth)
{
    bool is_array = json_is_array(json), has_lines = holds_an_object(json);
    if (!is_array && !json_is_object(json)) {
        append_scalar(out, json);
        return;
    }

    g_string_append_c(out, is_array ? '[' : '{');
    void *member = json_object_iter(json);
    for (size_t i = 0; member || i < json_array_size(json); i++) {
        if (i)
            g_string_append_c(out, ',');
        if (has_lines)
            start_line(out, depth + 1);
        else if (i)
            g_string_append_c(out, ' ');

        if (member) {
            append_string(out, json_object_iter_key(member));
            g_string_append_c(g_string_append_c(out, ':'), ' ');
        }
        append_value(out, member ? json_object_iter_value(member) : json_array_get(json, i),
                     depth + 1);
        member = json_object_iter_next(json, member);
    }
    if (has_lines)
        start_line(out, depth);
    g_string_append_c(out, is_array ? ']' : '}');
}

GString *render_json(const json_t *answer)
{
    GString *out = g_string_new(NULL);
    append_value(out, (json_t *)answer, 0);
    return g_string_append_c(out, '\n');
}
