#include "base/xml.h"

#include "base/decode.h"

#include <expat.h>

typedef struct XML_ParserStruct Expat;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expat, XML_ParserFree)

typedef struct {
    const XmlHandlers *handlers;
    void *data;
} Listener;

static void on_open(void *data, const char *element, const char **attributes)
{
    const Listener *listener = data;
    listener->handlers->open(element, attributes, listener->data);
}

static void on_close(void *data, const char *element)
{
    const Listener *listener = data;
    listener->handlers->close(element, listener->data);
}

/*
 * Takes the whole characters of @waiting. Reports hold whatever the tests printed, and XML allows
 * neither controls nor broken UTF-8, so those are replaced.
 */
static char *take_clean(GString *waiting, bool is_last)
{
    size_t end = waiting->len;
    while (!is_last && end && (guchar)waiting->str[end - 1] > SCHAR_MAX)
        end--;
    for (size_t i = 0; i < end; i++)
        if (g_ascii_iscntrl(waiting->str[i]) && waiting->str[i] != '\n')
            waiting->str[i] = ' ';

    char *text = g_utf8_make_valid(waiting->str, (gssize)end);
    g_string_erase(waiting, 0, (gssize)end);
    return text;
}

bool xml_read(Input *input, const XmlHandlers *handlers, void *data, Job *job, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    if (!decoder)
        return false;

    Listener listener = { handlers, data };
    g_autoptr(Expat) parser = XML_ParserCreate("UTF-8");
    XML_SetUserData(parser, &listener);
    XML_SetElementHandler(parser, on_open, on_close);

    g_autoptr(GString) waiting = g_string_new(NULL);
    for (Slice block; job_check(job, error) && decoder_next(decoder, &block, error);) {
        slice_append(waiting, block);
        g_autofree char *text = take_clean(waiting, !block.len);
        if (XML_Parse(parser, text, (int)strlen(text), !block.len) != XML_STATUS_OK)
            return error_set(error, ERROR_FAILED, "%s:%lu: %s (%s); write the file again",
                             input->name, XML_GetCurrentLineNumber(parser),
                             block.len ? "this is not XML" : "the XML looks truncated",
                             XML_ErrorString(XML_GetErrorCode(parser)));
        if (!block.len)
            return true;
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
