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
    if (listener->depth-- <= LIMIT_NESTING && listener->handlers->close)
        listener->handlers->close(element, listener->data);
}

static void on_text(void *data, const char *text, int length)
{
    Listener *listener = data;
    if (listener->handlers->text)
        listener->handlers->text((Slice){ text, (size_t)length }, listener->data);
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

static Expat *parser_new(Listener *listener)
{
    listener->parser = XML_ParserCreate("UTF-8");
    XML_SetUserData(listener->parser, listener);
    XML_SetElementHandler(listener->parser, on_open, on_close);
    XML_SetCharacterDataHandler(listener->parser, on_text);
    XML_SetEntityDeclHandler(listener->parser, on_entity);
    return listener->parser;
}

/* Reports hold whatever the tests printed, and XML allows no controls, so those are replaced. */
static bool parse(Expat *parser, Slice text, bool is_last)
{
    g_autofree char *clean = g_memdup2(text.data, text.len);
    for (size_t i = 0; i < text.len; i++)
        if (g_ascii_iscntrl(clean[i]) && clean[i] != '\n')
            clean[i] = ' ';
    return XML_Parse(parser, clean, (int)text.len, is_last) == XML_STATUS_OK;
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
    decoder_require_utf8(decoder);

    Listener listener = { .handlers = handlers, .data = data };
    g_autoptr(Expat) parser = parser_new(&listener);
    XML_Index fed = 0, parsed = 0;
    for (Slice block; job_check(job, error) && decoder_next(decoder, &block, error);) {
        if (!parse(parser, block, !block.len))
            return explain(&listener, input->name, !block.len, error);
        if (!block.len)
            return true;

        fed += (XML_Index)block.len;
        parsed = MAX(parsed, XML_GetCurrentByteIndex(parser));
        if (fed - parsed > (XML_Index)LIMIT_XML_TAG_BYTES) {
            listener.refusal = "a tag or a comment is longer than 16 MB";
            return explain(&listener, input->name, false, error);
        }
    }
    return false;
}

void xml_walk(Slice text, const XmlHandlers *handlers, void *data)
{
    Listener listener = { .handlers = handlers, .data = data };
    g_autoptr(Expat) parser = parser_new(&listener);
    parse(parser, slice_trim_start(text), true);
}

const char *xml_attribute(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(attributes[0], name) ||
            (*name == ':' && g_str_has_suffix(attributes[0], name)))
            return attributes[1];
    return "";
}
