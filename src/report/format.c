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
static int append_json(const char *buffer, size_t size, void *data)
{
    GString *out = data;
    const unsigned char *bytes = (const unsigned char *)buffer;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == 0xc2 && i + 1 < size && bytes[i + 1] < 0xa0)
            g_string_append_printf(out, "\\u%04x", bytes[++i]);
        else if (bytes[i] == 0x7f)
            g_string_append(out, "\\u007f");
        else
            g_string_append_c(out, buffer[i]);
    }
    return 0;
}

GString *format_answer(const Format *format, const json_t *answer, DescribeFunc describe,
                       Charset charset)
{
    GString *out = g_string_new(NULL);
    if (!format->render) {
        json_dump_callback(answer, append_json, out, JSON_INDENT(2));
        return g_string_append_c(out, '\n');
    }

    g_autoptr(GArray) document = document_new();
    describe(answer, document);
    format->render(document, charset, out);
    return out;
}
