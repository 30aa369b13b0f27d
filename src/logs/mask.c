#include "logs/mask.h"

#define WILDCARD_LENGTH (sizeof WILDCARD - 1)

typedef struct {
    const char *at, *end;
    char *start, *to;
    const char *value_end; /* in the output, of the last wildcard */
} Masker;

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || (unsigned char)byte >= 0x80;
}

static bool joins_values(char byte)
{
    return byte == '.' || byte == ':' || byte == '-' || byte == '/' || byte == ',' || byte == '_' ||
           byte == '+';
}

static bool is_path_byte(char byte)
{
    return is_word_byte(byte) || byte == '/' || byte == '.' || byte == '-' || byte == '_' ||
           byte == '@' || byte == '+' || byte == '~' || byte == '%' || byte == '\\';
}

/* Puts a wildcard in place of what was written from @from on, or lets the last one cover it. */
static void hide(Masker *masker, char *from)
{
    from -= from > masker->start && from[-1] == '-' &&
            (from - 1 == masker->start || !is_word_byte(from[-2])) && from - 1 != masker->value_end;
    if (masker->value_end && from == masker->value_end + 1 && joins_values(*masker->value_end)) {
        masker->to = from - 1;
    } else {
        memcpy(from, WILDCARD, WILDCARD_LENGTH);
        masker->value_end = masker->to = from + WILDCARD_LENGTH;
    }
}

static bool is_day_or_month(const char *word)
{
    static const char names[] = "MonTueWedThuFriSatSunJanFebMarAprMayJunJulAugSepOctNovDec";
    for (const char *name = names; *name; name += 3)
        if (memcmp(word, name, 3) == 0)
            return true;
    return false;
}

static void take_word(Masker *masker)
{
    char *word = masker->to;
    bool has_digit = false, is_hex = true;
    for (; masker->at < masker->end && is_word_byte(*masker->at); masker->at++) {
        has_digit |= g_ascii_isdigit(*masker->at);
        is_hex &= g_ascii_isxdigit(*masker->at);
        *masker->to++ = *masker->at;
    }

    /* A part of a hash or a UUID may have no digit by chance. */
    ptrdiff_t length = masker->to - word;
    bool continues_value =
        masker->value_end && word == masker->value_end + 1 && (word[-1] == '-' || word[-1] == ':');
    if (has_digit || (is_hex && (length >= 7 || (continues_value && length % 2 == 0))) ||
        (length == 3 && g_ascii_isupper(*word) && is_day_or_month(word)))
        hide(masker, word);
}

/* Only the last name of an absolute path or a URL is kept, and none of a temporary file. */
static bool take_folders(Masker *masker)
{
    const char *end = masker->at, *last_slash = masker->at;
    for (; end < masker->end && is_path_byte(*end); end++)
        last_slash =
            *end == '/' && end + 1 < masker->end && is_path_byte(end[1]) ? end : last_slash;
    if (last_slash == masker->at)
        return false;

    bool is_temporary = slice_is((Slice){ masker->at, (size_t)(last_slash - masker->at) }, "/tmp");
    masker->at = is_temporary ? end : last_slash;
    masker->value_end = NULL;
    hide(masker, masker->to);
    if (!is_temporary)
        *masker->to++ = *masker->at++;
    return true;
}

/* Whether a slash here starts a path: it follows no name, but perhaps a flag such as -I. */
static bool starts_path(const Masker *masker)
{
    const char *to = masker->to;
    return to == masker->start || !(is_path_byte(to[-1]) || to == masker->value_end) ||
           (to - masker->start >= 2 && to[-2] == '-' && g_ascii_isupper(to[-1]));
}

void mask_line(Slice text, GString *out)
{
    /* The worst case is a wildcard for every other byte. */
    text = slice_trim(text);
    g_string_set_size(out, text.len * 2 + WILDCARD_LENGTH);
    Masker masker = { text.data, text.data + text.len, out->str, out->str, NULL };
    while (masker.at < masker.end) {
        if (is_word_byte(*masker.at)) {
            take_word(&masker);
        } else if (g_ascii_isspace(*masker.at)) {
            while (g_ascii_isspace(*masker.at))
                masker.at++;
            *masker.to++ = ' ';
        } else if (*masker.at != '/' || !starts_path(&masker) || !take_folders(&masker)) {
            *masker.to++ = *masker.at++;
        }
    }
    g_string_truncate(out, (size_t)(masker.to - out->str));
}
