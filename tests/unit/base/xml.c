#include "base/xml.h"

#include "tests/unit/unit.h"

static void on_open(const char *element, const char *const *attributes, void *data)
{
    g_string_append_printf(data, "%s(%s", element, xml_attribute(attributes, "n"));
}

static void on_close(const char *element G_GNUC_UNUSED, void *data)
{
    g_string_append_c(data, ')');
}

static char *outline(const char *xml, GError **error)
{
    static const XmlHandlers handlers = { on_open, on_close };
    g_autoptr(Input) input = unit_input(slice_of(xml));
    GString *out = g_string_new(NULL);
    return g_string_free(out, !xml_read(input, &handlers, out, NULL, error));
}

TEST(elements_come_in_order_whatever_their_text)
{
    const TextCase cases[] = {
        { "<a n='&lt;é'><b/>text</a>", "a(<éb())" },
        { "<a><![CDATA[<b/>]]></a>", "a()" },
        { "<a>\x1b[31m\xff</a>", "a()" },
        { "<a n='&#27;[1;31mx&#x1B;[0m\x1b[0m'/>", "a(x)" },
        { "<a n='&#0;&#x1f;&#55357;&#xDE00;&#65535;&#33;&#10;'/>", "a(     !\n)" },
        { "<!DOCTYPE a [<!ENTITY e SYSTEM 'absent'>]><a>&e;</a>", "a()" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(outline(c->given, NULL), c->expected);
}

TEST(a_character_may_lie_across_blocks)
{
    g_autoptr(GString) value = g_string_new(NULL);
    while (value->len < 1000000)
        g_string_append(value, "€€€€€x");
    g_autofree char *xml = g_strdup_printf("<a n='%s'/>", value->str);
    g_autofree char *found = outline(xml, NULL);
    ck_assert(strstr(found, value->str));
}

TEST(a_colour_code_may_lie_across_blocks)
{
    g_autoptr(GString) xml = g_string_new("<a n='");
    while (xml->len < 1000000)
        g_string_append(xml, "&#27;[31m\x1b[m&#x1b;[0;1m");
    assert_new_str_eq(outline(g_string_append(xml, "x'/>")->str, NULL), "a(x)");
}

TEST(a_mistake_is_refused_with_its_line)
{
    const TextCase cases[] = {
        { "<a>\n</b>", "sample:2: this is not XML" },
        { "<a>\n<b", "sample:2: the XML looks truncated" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GError) error = NULL;
        g_autofree char *found = outline(c->given, &error);
        ck_assert_ptr_null(found);
        assert_error_has(error, c->expected);
    }
}

static void assert_refused(const char *xml, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *found = outline(xml, &error);
    ck_assert_ptr_null(found);
    assert_error_has(error, words);
}

TEST(elements_may_lie_as_deep_as_the_limit)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    for (int depth = 0; depth < 2048; depth++)
        g_string_append(g_string_prepend(xml, "<a>"), "</a>");
    g_autofree char *found = outline(xml->str, NULL);
    ck_assert_uint_eq(strlen(found), 2048 * strlen("a()"));

    g_string_append(g_string_prepend(xml, "<a>"), "</a>");
    assert_refused(xml->str, "sample:1: the XML is refused, since its elements lie more than 2048");
}

TEST(entities_are_refused_before_they_grow)
{
    assert_refused("<!DOCTYPE a [<!ENTITY e 'ha'><!ENTITY f '&e;&e;'>]><a n='&f;'/>",
                   "it defines entities");
}

TEST(text_may_be_longer_than_a_tag_may)
{
    g_autofree char *filler = g_strnfill(17 << 20, 'x');
    g_autofree char *in_text = g_strconcat("<a><![CDATA[", filler, "]]></a>", NULL);
    assert_new_str_eq(outline(in_text, NULL), "a()");

    g_autofree char *in_tag = g_strconcat("<a n='", filler, "'/>", NULL);
    assert_refused(in_tag, "longer than 16 MB");
}
