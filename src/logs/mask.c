#include "logs/mask.h"

#define WILDCARD_LENGTH (sizeof WILDCARD - 1)

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || (unsigned char)byte >= 0x80;
}

static bool joins_values(char byte)
{
    return byte == '.' || byte == ':' || byte == '-' || byte == '/' || byte == ',' || byte == '_' ||
           byte == '+';
}

void mask_line(Slice text, GString *out)
{
    /* The worst case is a wildcard for every other byte. */
    g_string_set_size(out, text.len * 2 + WILDCARD_LENGTH);
    char *to = out->str;
    const char *value_end = NULL; /* in @out, of the last wildcard */

    text = slice_trim(text);
    for (const char *at = text.data, *end = at + text.len; at < end;) {
        if (g_ascii_isspace(*at)) {
            while (g_ascii_isspace(*at))
                at++;
            *to++ = ' ';
        } else if (!is_word_byte(*at)) {
            *to++ = *at++;
        } else {
            char *word = to;
            bool has_digit = false;
            for (; at < end && is_word_byte(*at); at++) {
                has_digit |= g_ascii_isdigit(*at);
                *to++ = *at;
            }
            if (has_digit && value_end && word == value_end + 1 && joins_values(*value_end)) {
                to = word - 1;
            } else if (has_digit) {
                memcpy(word, WILDCARD, WILDCARD_LENGTH);
                value_end = to = word + WILDCARD_LENGTH;
            }
        }
    }
    g_string_truncate(out, (size_t)(to - out->str));
}
