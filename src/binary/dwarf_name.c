#include "binary/dwarf_name.h"

#include <dwarf.h>
#include <glib.h>
#include <string.h>

/* These bound the circles in a damaged file. */
#define MOST_REFERENCES 16
#define MOST_NAMES 32

Dwarf_Die dwarf_name_declaration(Dwarf_Die entry)
{
    for (int i = 0; i < MOST_REFERENCES; i++) {
        Dwarf_Attribute link;
        Dwarf_Die next;
        bool is_linked = dwarf_attr(&entry, DW_AT_abstract_origin, &link) ||
                         dwarf_attr(&entry, DW_AT_specification, &link) ||
                         dwarf_attr(&entry, DW_AT_signature, &link);
        if (!is_linked || !dwarf_formref_die(&link, &next))
            break;
        entry = next;
    }
    return entry;
}

static const char *name_of_scope(Dwarf_Die *scope)
{
    const char *name = dwarf_diename(scope);
    if (name && *name != '<')
        return name;
    return dwarf_tag(scope) == DW_TAG_namespace ? "(anonymous namespace)" : "{lambda}";
}

char *dwarf_name_qualified(Dwarf_Die entry, DwarfParentFunc parent_of, void *data)
{
    const char *own = dwarf_diename(&entry);
    if (!own)
        return NULL;

    GString *name = g_string_new(own);
    entry = dwarf_name_declaration(entry);
    Dwarf_Die parent;
    for (int i = 0; i < MOST_NAMES && parent_of(&entry, &parent, data); i++) {
        entry = dwarf_name_declaration(parent);
        g_string_prepend(name, "::");
        g_string_prepend(name, name_of_scope(dwarf_diename(&parent) ? &parent : &entry));
    }
    return g_string_free(name, false);
}

/* The length of "operator<<" or the like at @text, whose brackets open and close nothing. */
static size_t operator_length(const char *text)
{
    static const char *const signs[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                         "<=",  ">=",  "->",  "<",   ">" };
    if (!g_str_has_prefix(text, "operator"))
        return 0;
    const char *sign = text + strlen("operator");
    /* clang writes no space before the arguments of operator<. */
    if (g_str_has_prefix(sign, "<<") && (g_ascii_isalpha(sign[2]) || sign[2] == '_'))
        return strlen("operator<");
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(sign, signs[i]))
            return strlen("operator") + strlen(signs[i]);
    return 0;
}

char *dwarf_name_bare(const char *name)
{
    GString *bare = g_string_new(NULL);
    int depth = 0;
    for (const char *at = name; *at;) {
        size_t length = *at == 'o' ? operator_length(at) : 0;
        if (!length)
            length = g_str_has_prefix(at, "->") ? 2 : 1;

        if (*at == '<') {
            if (!depth++ && bare->len && bare->str[bare->len - 1] == ' ')
                g_string_truncate(bare, bare->len - 1);
        } else if (*at == '>' && depth) {
            depth--;
        } else if (!depth) {
            g_string_append_len(bare, at, (gssize)length);
        }
        at += length;
    }
    return g_string_free(bare, false);
}
