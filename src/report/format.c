#include "report/format.h"

#include "base/secrets.h"

static const Format formats[] = {
    { "text", render_text, .medium = MEDIUM_TERMINAL },
    { "json", NULL },
    { "csv", render_csv, .medium = MEDIUM_SHEET },
    { "markdown", render_markdown, .medium = MEDIUM_PAGE, .is_shared = true },
    { "sarif", NULL, "report", sarif_from_verdict, .is_shared = true },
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

GString *format_answer(const Format *format, const json_t *answer, DescribeFunc describe,
                       Charset charset)
{
    g_autoptr(json_t) masked = format->is_shared ? secrets_mask_json(answer) : NULL;
    if (masked)
        answer = masked;

    g_autoptr(json_t) converted = format->convert ? format->convert(answer) : NULL;
    if (!format->render)
        return render_json(converted ? converted : answer);

    GString *out = g_string_new(NULL);
    g_autoptr(GArray) document = document_new();
    describe(answer, document);
    for (unsigned i = document->len; i-- > 0;) {
        Medium only = g_array_index(document, Element, i).medium;
        if (only && only != format->medium)
            g_array_remove_index(document, i);
    }
    format->render(document, charset, out);
    return out;
}

void format_append_lines(GString *out, Slice text, Charset charset)
{
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        text_append_safe(out, line, charset);
        if (line.data + line.len < text.data + text.len)
            g_string_append_c(out, '\n');
    }
}
