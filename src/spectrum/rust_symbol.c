#include "spectrum/rust_symbol.h"

#include "base/slice.h"

#define HASH_LENGTH 17 /* "h" and 16 digits */

/* Cuts "5total" off *@at, and gives "total"; NULL data if that is not there. */
static Slice cut_identifier(const char **at, bool may_have_gap)
{
    if (!g_ascii_isdigit(**at))
        return (Slice){ 0 };
    if (**at == '0')
        return (Slice){ ++*at, 0 };

    char *start;
    size_t length = g_ascii_strtoull(*at, &start, 10);
    start += may_have_gap && *start == '_';
    if (strnlen(start, length) < length)
        return (Slice){ 0 };
    *at = start + length;
    return (Slice){ start, length };
}

static void append_part(GString *name, Slice part)
{
    if (part.len)
        slice_append(g_string_append(name, name->len ? "::" : ""), part);
}

/* "4shop5total17h0123456789abcdefE" */
static char *legacy_name(const char *at)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (Slice part; (part = cut_identifier(&at, false)).data; append_part(name, part))
        if (*at == 'E' && part.len == HASH_LENGTH && *part.data == 'h' && name->len)
            return g_strdup(name->str);
    return NULL;
}

/* Past "s1aB_", which tells apart items of one name, and builds of one crate. */
static const char *skip_hash(const char *at)
{
    const char *end = at + (*at == 's');
    while (end > at && g_ascii_isalnum(*end))
        end++;
    return end > at && *end == '_' ? end + 1 : at;
}

/* "NvNtCs1aB_4shop4cart5total": an "N" and a letter for each level, the crate, and then their
 * names. */
static char *nested_name(const char *at)
{
    size_t parts = 1;
    for (at += *at == 'I'; *at == 'N' && at[1]; at += 2)
        parts++;
    if (*at++ != 'C')
        return NULL;

    g_autoptr(GString) name = g_string_new(NULL);
    while (parts--) {
        at = skip_hash(at);
        Slice part = cut_identifier(&at, true);
        if (!part.data)
            return NULL;
        append_part(name, part);
    }
    return g_strdup(name->str);
}

/* References back into the symbol go too, since they count the bytes of the hashes. */
static char *without_hashes(const char *at)
{
    GString *name = g_string_new(NULL);
    while (*at) {
        const char *start = at;
        if (cut_identifier(&at, true).data) {
            g_string_append_len(name, start, at - start);
            continue;
        }
        g_string_append_c(name, *at++);
        if (*start == 'B' || (*start == 'C' && *at == 's'))
            at += strcspn(at, "_");
    }
    return g_string_free(name, false);
}

char *rust_symbol_name(const char *symbol)
{
    if (g_str_has_prefix(symbol, "_ZN"))
        return legacy_name(symbol + strlen("_ZN"));
    bool is_v0 = g_str_has_prefix(symbol, "_R") && symbol[2] && strchr("NI", symbol[2]) &&
                 strstr(symbol, "Cs");
    if (!is_v0)
        return NULL;
    char *name = nested_name(symbol + strlen("_R"));
    return name ? name : without_hashes(symbol);
}
