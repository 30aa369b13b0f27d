#include "base/text.h"

#include <stdlib.h>
#include <wchar.h>

#define TAB_WIDTH 8

/* Curses cannot place a character that is newer than the C library. */
static bool is_printable(gunichar character)
{
    if (MB_CUR_MAX > 1 && wcwidth((wchar_t)character) < 0)
        return false;

    GUnicodeType type = g_unichar_type(character);
    return g_unichar_isprint(character) && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

/* Appends the character that starts @text with a byte past ASCII, and returns its length. */
static size_t append_wide(GString *out, Slice text, Charset charset)
{
    gunichar character = g_utf8_get_char_validated(text.data, (gssize)text.len);
    if (!g_unichar_validate(character)) {
        g_string_append_printf(out, "<%02X>", (unsigned char)text.data[0]);
        return 1;
    }

    if (charset == CHARSET_UTF8 && is_printable(character))
        g_string_append_unichar(out, character);
    else
        g_string_append_printf(out, "<U+%04X>", character);
    return (size_t)g_unichar_to_utf8(character, NULL);
}

void text_append_spaces(GString *out, size_t count)
{
    g_string_set_size(out, out->len + count);
    memset(out->str + out->len - count, ' ', count);
}

void text_append_number(GString *out, long long number)
{
    char digits[24], *at = digits + sizeof digits;
    unsigned long long rest = number < 0 ? -(unsigned long long)number : (unsigned long long)number;
    do {
        *--at = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0)
        *--at = '-';
    slice_append(out, (Slice){ at, (size_t)(digits + sizeof digits - at) });
}

void text_append_safe(GString *out, Slice text, Charset charset)
{
    size_t tab_stop = out->len; /* an offset in @out that is known to be on a tab stop */
    while (text.len) {
        unsigned char byte = (unsigned char)text.data[0];
        size_t used = 1;
        if (byte >= 0x80) {
            used = append_wide(out, text, charset);
        } else if (byte == '\t') {
            size_t column = text_width(slice_skip(slice_of_string(out), tab_stop));
            text_append_spaces(out, TAB_WIDTH - column % TAB_WIDTH);
            tab_stop = out->len;
        } else if (g_ascii_iscntrl(byte)) {
            g_string_append_printf(out, "^%c", byte ^ 0x40);
        } else {
            while (used < text.len && text.data[used] >= ' ' && text.data[used] <= '~')
                used++;
            slice_append(out, slice_head(text, used));
        }
        text = slice_skip(text, used);
    }
}

char *text_safe(const char *text, Charset charset)
{
    GString *out = g_string_new(NULL);
    text_append_safe(out, slice_of(text), charset);
    return g_string_free(out, false);
}

bool text_is_plain(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

unsigned text_char_width(gunichar character)
{
    if (character < 0x80)
        return 1;

    /* Curses goes by the C library, which knows nothing past ASCII outside a UTF-8 locale. */
    int cells = wcwidth((wchar_t)character);
    if (cells >= 0)
        return (unsigned)cells;
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(Slice text)
{
    size_t cells = 0;
    for (const char *at = text.data; at < text.data + text.len;
         at = (unsigned char)*at < 0x80 ? at + 1 : g_utf8_next_char(at))
        cells += (unsigned char)*at < 0x80 ? 1 : text_char_width(g_utf8_get_char(at));
    return cells;
}

Slice text_fit(Slice text, size_t cells)
{
    const char *at = text.data;
    for (size_t used = 0; at < text.data + text.len; at = g_utf8_next_char(at)) {
        used += text_char_width(g_utf8_get_char(at));
        if (used > cells)
            break;
    }
    return (Slice){ text.data, (size_t)(at - text.data) };
}

char *text_shell_word(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./,:@=";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}
