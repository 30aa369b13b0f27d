/*
 * Most of a line is copied as it is. So copy_plain() passes a vector at a time over what cannot
 * change, and the rules see only the word or the mark at which it stops.
 */
#include "logs/mask.h"

#include "base/idmap.h"
#include "base/vector.h"
#include "logs/status.h"

#define WILDCARD_LENGTH (sizeof WILDCARD - 1)

/* A word of so many hexadecimal letters is taken for a hash. */
#define HASH_LENGTH 7

typedef struct {
    Slice line; /* padded */
    const char *at;
    char *start, *to;
    const char *value_end; /* in the output, of the last wildcard */
    uint64_t statuses;
} Masker;

/*
 * The alphabets that take two bytes in UTF-8 put spaces between words. Chinese, Japanese and Thai
 * take three and do not, so each of their characters stands alone, like a mark.
 */
static bool is_two_byte_letter(const char *at)
{
    return (at[0] & 0xe0) == 0xc0 && (at[1] & 0xc0) == 0x80;
}

/* Whether what was written before @place ends in a letter or a digit. */
static bool follows_word(const Masker *masker, const char *place)
{
    return (place > masker->start && g_ascii_isalnum(place[-1])) ||
           (place - masker->start >= 2 && is_two_byte_letter(place - 2));
}

static Vector hex_letters(Vector bytes)
{
    return vector_between(bytes | ' ', 'a', 'f');
}

static bool joins_values(char byte)
{
    return byte == '.' || byte == ':' || byte == '-' || byte == '/' || byte == ',' || byte == '_' ||
           byte == '+';
}

static Vector path_bytes(Vector bytes)
{
    return vector_letters(bytes) | vector_between(bytes, '-', '9') | (bytes == '_') |
           (bytes == '@') | (bytes == '+') | (bytes == '~') | (bytes == '%') | (bytes == '\\');
}

static bool is_path_byte(char byte)
{
    return path_bytes((Vector){ (signed char)byte })[0];
}

/* Puts a wildcard in place of what was written from @from on, or lets the last one cover it. */
static void hide(Masker *masker, char *from)
{
    from -= from > masker->start && from[-1] == '-' && !follows_word(masker, from - 1) &&
            from - 1 != masker->value_end;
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

static void note_status(Masker *masker, Slice word, const char *place)
{
    unsigned class = status_class(masker->line, word);
    if (class != STATUS_OTHER)
        masker->statuses =
            hash_mix(masker->statuses, (uint64_t)(place - masker->start) << 8 | class);
}

static void take_word(Masker *masker)
{
    const char *at = masker->at;
    char *word = masker->to;
    unsigned digits = 0, others = 0; /* than hexadecimal letters */
    for (bool goes_on = true; goes_on;) {
        Vector bytes = vector_load(at);
        unsigned run = bits_first(~vector_bits(vector_letters(bytes) | vector_digits(bytes)));
        digits |= bits_before(vector_bits(vector_digits(bytes)), run);
        others |= bits_before(~vector_bits(hex_letters(bytes)), run);
        memcpy(word + (at - masker->at), &bytes, sizeof bytes);
        at += run;
        goes_on = run == VECTOR_BYTES;
        if (is_two_byte_letter(at)) {
            memcpy(word + (at - masker->at), at, 2);
            at += 2;
            others = goes_on = true;
        }
    }

    size_t length = (size_t)(at - masker->at);
    if (digits && length <= 3)
        note_status(masker, (Slice){ masker->at, length }, word);
    masker->at = at;
    masker->to += length;

    /* A part of a hash or a UUID may have no digit by chance. */
    bool continues_value =
        masker->value_end && word == masker->value_end + 1 && (word[-1] == '-' || word[-1] == ':');
    if (digits || (!others && (length >= HASH_LENGTH || (continues_value && length % 2 == 0))) ||
        (length == 3 && g_ascii_isupper(*word) && is_day_or_month(word)))
        hide(masker, word);
}

/* Where the path at @start ends. *@last_slash is the last one that a name follows. */
static const char *path_end(const char *start, const char **last_slash)
{
    *last_slash = start;
    for (const char *at = start;;) {
        Vector bytes = vector_load(at), next = vector_load(at + 1);
        unsigned run = bits_first(~vector_bits(path_bytes(bytes)));
        unsigned slashes = bits_before(vector_bits((bytes == '/') & path_bytes(next)), run);
        if (slashes)
            *last_slash = at + bits_end(slashes) - 1;
        at += run;
        if (is_two_byte_letter(at)) {
            *last_slash = at[-1] == '/' ? at - 1 : *last_slash;
            at += 2;
        } else if (run < VECTOR_BYTES) {
            return at;
        }
    }
}

/* Only the last name of an absolute path or a URL is kept, and none of a temporary file. */
static bool take_folders(Masker *masker)
{
    const char *last_slash, *end = path_end(masker->at, &last_slash);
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
    return to == masker->start ||
           !(follows_word(masker, to) || is_path_byte(to[-1]) || to == masker->value_end) ||
           (to - masker->start >= 2 && to[-2] == '-' && g_ascii_isupper(to[-1]));
}

/* Whether the next word could be the rest of the last value. */
static bool may_continue_value(const Masker *masker)
{
    if (!masker->value_end || masker->to - masker->value_end > 1)
        return false;
    const char *mark = masker->to == masker->value_end ? masker->at : masker->value_end;
    return *mark == '-' || *mark == ':';
}

/* Copies whole words and marks, up to the first that a rule might change. */
static void copy_plain(Masker *masker)
{
    const char *at = masker->at;
    char *to = masker->to;
    for (unsigned stops = 0, length = 1; !stops && length; at += length, to += length) {
        Vector bytes = vector_load(at), next = vector_load(at + 1);
        unsigned letters = vector_bits(vector_letters(bytes));
        unsigned hashes = vector_bits(hex_letters(bytes));
        hashes &= hashes >> 1;
        hashes &= hashes >> 2;
        hashes &= hashes >> (HASH_LENGTH - 4);
        unsigned months = vector_bits(vector_between(bytes, 'A', 'Z') & (next >= 'a')) &
                          ~(letters << 1) & letters >> 2 & ~(letters >> 3);
        stops = hashes | months |
                vector_bits(vector_between(bytes, '/', '9') | (bytes < ' ') |
                            ((bytes == ' ') & (next <= ' ')));
        length = bits_end(bits_before(~letters, bits_first(stops)));
        memcpy(to, &bytes, sizeof bytes);
    }
    masker->at = at;
    masker->to = to;
}

static void take_next(Masker *masker)
{
    if (g_ascii_isalnum(*masker->at) || is_two_byte_letter(masker->at)) {
        take_word(masker);
    } else if (g_ascii_isspace(*masker->at)) {
        while (g_ascii_isspace(*masker->at))
            masker->at++;
        *masker->to++ = ' ';
    } else if (*masker->at != '/' || !starts_path(masker) || !take_folders(masker)) {
        *masker->to++ = *masker->at++;
    }
}

uint64_t mask_line(Slice text, GString *out)
{
    /* The worst case is a wildcard for every other byte. A padded copy of the text lies past that.
     */
    text = slice_trim(text);
    size_t room = text.len * 2 + WILDCARD_LENGTH + VECTOR_BYTES;
    g_string_set_size(out, room + text.len + VECTOR_PADDING);
    text = vector_pad(out->str + room, text);

    Masker masker = { .line = text, .at = text.data, .start = out->str, .to = out->str };
    for (const char *end = text.data + text.len; masker.at < end;) {
        if (!may_continue_value(&masker))
            copy_plain(&masker);
        if (masker.at < end)
            take_next(&masker);
    }
    g_string_truncate(out, (size_t)(masker.to - out->str));
    return hash_mix(hash_slice(slice_of_string(out)), masker.statuses);
}
