#include "source/qualified_name.h"

#define OPERATOR "operator"

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '~' || (byte & 0x80);
}

/* The length of the brackets that open at @text, with all that is between them. */
static size_t bracketed_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || !length); length++)
        depth += (strchr("(<[{", text[length]) != NULL) - (strchr(")>]}", text[length]) != NULL);
    return length;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_name_byte(text[length]))
        length++;
    if (!slice_is((Slice){ text, length }, OPERATOR) || strchr(".:$", text[length]))
        return length;

    /* Its symbol may be a bracket, so it runs up to the parameters. */
    length += g_str_has_prefix(text + length, "()") ? 2 : 0;
    return length + strcspn(text + length, "(");
}

static void add_part(QualifiedName *name, Slice word)
{
    GString *part = g_string_new_len(word.data, (gssize)word.len);
    g_string_replace(part, " ", "", 0);
    g_ptr_array_add(name->parts, g_string_free(part, false));
    g_clear_pointer(&name->parameters, g_free);
}

static void read_brackets(QualifiedName *name, Slice brackets)
{
    if (slice_is(brackets, "<init>") && name->parts->len)
        add_part(name, slice_of(name->parts->pdata[name->parts->len - 1]));
    else if (brackets.data[0] == '(' && !name->parameters)
        name->parameters = slice_dup(brackets);
}

QualifiedName qualified_name_parse(const char *text)
{
    QualifiedName name = { g_ptr_array_new_with_free_func(g_free), NULL };
    for (size_t length; *text && !g_str_has_prefix(text, "{lambda"); text += length) {
        length = word_length(text);
        Slice word = { text, length };
        if (strchr("(<[{", *text)) {
            length = bracketed_length(text);
            read_brackets(&name, (Slice){ text, length });
        } else if (!length) {
            length = 1;
            /* What came before a space was the type that a template returns. */
            if (*text == ' ' && !name.parameters && text[1] != '[' &&
                !slice_is(slice_of(text), " const"))
                g_ptr_array_set_size(name.parts, 0);
        } else if (!g_ascii_isdigit(*text) && !g_str_has_prefix(text, "lambda$") &&
                   !slice_is(word, "const") && !slice_is(word, "volatile")) {
            add_part(&name, word);
        }
    }
    return name;
}

void qualified_name_clear(QualifiedName *name)
{
    g_ptr_array_unref(name->parts);
    g_free(name->parameters);
}
