#include "report/format.h"

static const Format formats[] = {
    { "text", render_text },
    { "json", NULL },
    { "csv", render_csv },
    { "markdown", render_markdown },
};

const Format *format_at(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? &formats[index] : NULL;
}

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, name))
            return &formats[i];
    return NULL;
}

/* Jansson escapes the controls below a space, but a terminal obeys DEL and U+0080 to U+009F too. */
static GString *print_json(const json_t *json)
{
    g_autofree char *text = json_to_text(json, JSON_INDENT(2));
    GString *out = g_string_sized_new(strlen(text) + 1);
    for (const char *at = text;; at++) {
        size_t plain = strcspn(at, "\x7f\xc2");
        slice_append(out, (Slice){ at, plain });
        at += plain;
        if (!*at)
            return g_string_append_c(out, '\n');

        at += *at == '\xc2';
        unsigned char code = (unsigned char)*at;
        g_string_append_printf(out, code < 0xa0 ? "\\u%04x" : "\xc2%c", code);
    }
}

GString *format_answer(const Format *format, const json_t *answer, DescribeFunc describe,
                       Charset charset)
{
    if (!format->render)
        return print_json(answer);

    GString *out = g_string_new(NULL);
    g_autoptr(GArray) document = document_new();
    describe(answer, document);
    format->render(document, charset, out);
    return out;
}
