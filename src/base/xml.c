#include "base/xml.h"

#include "base/decode.h"
#include "base/limits.h"
#include "base/pattern.h"

#include <expat.h>

/* No colour code or reference to a character that we replace is longer. */
#define LONGEST_ESCAPE 64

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

/*
 * Reports hold whatever the tests printed, and XML allows no controls or halves of characters, even
 * by number. So colour codes are dropped, and the rest of those become spaces.
 */
static bool parse(Expat *parser, Slice text, bool is_last, XML_Index *fed)
{
    g_autoptr(GString) clean = g_string_new_len(text.data, (gssize)text.len);
    if (memchr(clean->str, '\x1b', clean->len) || memmem(clean->str, clean->len, "&#", 2)) {
        g_autoptr(Pattern) colour =
            pattern_builtin("(?:\\x1b|&#0*27;|&#x0*1[bB];)\\[[0-9;]{0,40}m");
        g_autoptr(Pattern) forbidden = pattern_builtin(
            "(?i)&#(?:x0*(?:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])|0*(?:[0-8]|1[124-9]|"
            "2\\d|3[01]|5529[6-9]|55[3-9]\\d\\d|56\\d{3}|57[0-2]\\d\\d|573[0-3]\\d|5734[0-3]|"
            "6553[45]));");
        g_autoptr(GString) plain = g_string_new(NULL);
        pattern_replace(colour, text, "", plain);
        pattern_replace(forbidden, slice_of_string(plain), " ", g_string_truncate(clean, 0));
    }
    for (size_t i = 0; i < clean->len; i++)
        if (g_ascii_iscntrl(clean->str[i]) && clean->str[i] != '\n')
            clean->str[i] = ' ';
    *fed += (XML_Index)clean->len;
    return XML_Parse(parser, clean->str, (int)clean->len, is_last) == XML_STATUS_OK;
}

/* The length of @text without an escape at its end that the next block may complete. */
static size_t whole_length(const GString *text)
{
    for (size_t at = text->len; at && text->len - at < LONGEST_ESCAPE; at--)
        if (text->str[at - 1] == '&' || text->str[at - 1] == '\x1b')
            return at - 1;
    return text->len;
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
    g_autoptr(GString) waiting = g_string_new(NULL);
    XML_Index fed = 0, parsed = 0;
    for (Slice block; job_check(job, error) && decoder_next(decoder, &block, error);) {
        slice_append(waiting, block);
        size_t length = block.len ? whole_length(waiting) : waiting->len;
        if (!parse(parser, (Slice){ waiting->str, length }, !block.len, &fed))
            return explain(&listener, input->name, !block.len, error);
        if (!block.len)
            return true;

        g_string_erase(waiting, 0, (gssize)length);
        parsed = MAX(parsed, XML_GetCurrentByteIndex(parser));
        if (fed - parsed > (XML_Index)LIMIT_XML_TAG_BYTES) {
            listener.refusal = "a tag or a comment is longer than 16 MB";
            return explain(&listener, input->name, false, error);
        }
    }
    return false;
}

bool xml_walk(Slice text, const XmlHandlers *handlers, void *data)
{
    Listener listener = { .handlers = handlers, .data = data };
    g_autoptr(Expat) parser = parser_new(&listener);
    return parse(parser, slice_trim_start(text), true, &(XML_Index){ 0 });
}

const char *xml_attribute(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(attributes[0], name) ||
            (*name == ':' && g_str_has_suffix(attributes[0], name)))
            return attributes[1];
    return "";
}
