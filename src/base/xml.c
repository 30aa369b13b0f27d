#include "base/xml.h"

#include "base/decode.h"
#include "base/limits.h"

#include <expat.h>

typedef struct XML_ParserStruct Expat;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expat, XML_ParserFree)

typedef struct {
    Expat *parser;
    const XmlHandlers *handlers;
    void *data;
    unsigned depth;
    const char *refusal; /* why the parser was stopped */
} Listener;

static void refuse(Listener *listener, const char *why)
{
    listener->refusal = why;
    XML_StopParser(listener->parser, XML_FALSE);
}

static void on_open(void *data, const char *element, const char **attributes)
{
    Listener *listener = data;
    if (++listener->depth > LIMIT_NESTING)
        refuse(listener, "its elements lie more than " G_STRINGIFY(LIMIT_NESTING) " deep");
    else
        listener->handlers->open(element, attributes, listener->data);
}

static void on_close(void *data, const char *element)
{
    Listener *listener = data;
    if (listener->depth-- <= LIMIT_NESTING)
        listener->handlers->close(element, listener->data);
}

/* Entities that name each other can fill the memory or the stack, and no report needs them. */
static void on_entity(void *data, const char *name G_GNUC_UNUSED, int is_parameter G_GNUC_UNUSED,
                      const char *value, int length G_GNUC_UNUSED, const char *base G_GNUC_UNUSED,
                      const char *system_id G_GNUC_UNUSED, const char *public_id G_GNUC_UNUSED,
                      const char *notation G_GNUC_UNUSED)
{
    if (value)
        refuse(data, "it defines entities");
}

/*
 * Takes the whole characters of @waiting. Reports hold whatever the tests printed, and XML allows
 * neither controls nor broken UTF-8, so those are replaced.
 */
static char *take_clean(GString *waiting, bool is_last)
{
    size_t end = waiting->len;
    const char *last = is_last ? NULL : g_utf8_find_prev_char(waiting->str, waiting->str + end);
    if (last && g_utf8_get_char_validated(last, waiting->str + end - last) == (gunichar)-2 &&
        waiting->str + end - last < 4)
        end = (size_t)(last - waiting->str);
    for (size_t i = 0; i < end; i++)
        if (g_ascii_iscntrl(waiting->str[i]) && waiting->str[i] != '\n')
            waiting->str[i] = ' ';

    char *text = g_utf8_make_valid(waiting->str, (gssize)end);
    g_string_erase(waiting, 0, (gssize)end);
    return text;
}

static bool explain(const Listener *listener, const char *name, bool is_last, GError **error)
{
    XML_Size line = XML_GetCurrentLineNumber(listener->parser);
    if (listener->refusal)
        return error_set(error, ERROR_FAILED, "%s:%lu: the XML is refused, since %s", name, line,
                         listener->refusal);
    return error_set(error, ERROR_FAILED, "%s:%lu: %s (%s); write the file again", name, line,
                     is_last ? "the XML looks truncated" : "this is not XML",
                     XML_ErrorString(XML_GetErrorCode(listener->parser)));
}

bool xml_read(Input *input, const XmlHandlers *handlers, void *data, Job *job, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    if (!decoder)
        return false;

    g_autoptr(Expat) parser = XML_ParserCreate("UTF-8");
    Listener listener = { .parser = parser, .handlers = handlers, .data = data };
    XML_SetUserData(parser, &listener);
    XML_SetElementHandler(parser, on_open, on_close);
    XML_SetEntityDeclHandler(parser, on_entity);

    g_autoptr(GString) waiting = g_string_new(NULL);
    XML_Index fed = 0, parsed = 0;
    for (Slice block; job_check(job, error) && decoder_next(decoder, &block, error);) {
        slice_append(waiting, block);
        g_autofree char *text = take_clean(waiting, !block.len);
        int length = (int)strlen(text);
        if (XML_Parse(parser, text, length, !block.len) != XML_STATUS_OK)
            return explain(&listener, input->name, !block.len, error);
        if (!block.len)
            return true;

        fed += length;
        parsed = MAX(parsed, XML_GetCurrentByteIndex(parser));
        if (fed - parsed > (XML_Index)LIMIT_XML_TAG_BYTES) {
            listener.refusal = "a tag or a comment is longer than 16 MB";
            return explain(&listener, input->name, false, error);
        }
    }
    return false;
}

const char *xml_attribute(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(attributes[0], name))
            return attributes[1];
    return "";
}
