#include "similar/markup.h"

void markup_walk(const Manifest *manifest, const GMarkupParser *parser, void *data)
{
    g_autofree char *text = g_utf8_make_valid(manifest->text->str, (gssize)manifest->text->len);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(parser, 0, data, NULL);
    g_markup_parse_context_parse(context, text, -1, NULL);
}

const char *markup_attribute(const char **names, const char **values, const char *name)
{
    for (size_t i = 0; names[i]; i++) {
        const char *colon = strchr(names[i], ':');
        if (colon && g_str_equal(colon + 1, name))
            return values[i];
    }
    return "";
}
