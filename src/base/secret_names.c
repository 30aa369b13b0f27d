#include "base/secret_names.h"

#define LEAST_SECRET_BYTES 6
#define LONGEST_SHORT_WORD 8
#define LONGEST_SHORT_NUMBER 7

/* Each list has a space at both ends of each word. */
static const char secret_words[] = " pass pw pwd auth authorization credential credentials creds "
                                   "secrets pat jwt bearer cookie dsn webhook sshpass dbpass "
                                   "storepass keypass mnemonic ";

/* A name that ends in one of these tells about a secret, and does not hold it. */
static const char describing_words[] =
    " file files path dir directory folder sock socket url uri endpoint host port server domain "
    "name names user username email id ids type kind mode method scheme provider helper backend "
    "store format prefix length len size count limit max min rate timeout ttl expiry expires "
    "lifetime enabled disabled required policy env var variable command cmd stdin fd prompt region "
    "arn scope scopes audience issuer algorithm version index through field ";

/* These deny or count what follows, wherever they stand. */
static const char denying_words[] = " no ask max num ";

/* What comes before "key" when that is no secret. */
static const char open_keys[] =
    " public pub publishable cache primary foreign sort partition unique lookup map hash index "
    "idempotency object row group project issue translation config restore host routing dict "
    "duplicate missing unknown invalid hot short meta by ";

static const char keywords[] =
    " true false none null nil yes no on off undefined required optional missing invalid empty "
    "unset enabled disabled default string str bool int hidden masked redacted filtered "
    "development production localhost ";

static bool is_among(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* In lower case, and without digits: "apiKey2" and "API_KEY" both give "api" and "key". */
static GPtrArray *words_of(Slice name)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t start = 0, end; start < name.len; start = MAX(end, start + 1)) {
        for (end = start; end < name.len && g_ascii_isalpha(name.data[end]); end++)
            if (end > start && g_ascii_isupper(name.data[end]) &&
                g_ascii_islower(name.data[end - 1]))
                break;
        if (end > start)
            g_ptr_array_add(words, g_ascii_strdown(name.data + start, (gssize)(end - start)));
    }
    return words;
}

static bool is_password_word(const char *word)
{
    return g_str_has_suffix(word, "password") || g_str_has_suffix(word, "passwd") ||
           g_str_has_suffix(word, "passphrase") || g_str_has_suffix(word, "passcode");
}

/* @before is NULL for a name's first word. */
static bool is_secret_word(const char *word, const char *before)
{
    static const char *const endings[] = { "secret",    "token",      "apikey", "accesskey",
                                           "secretkey", "privatekey", "authkey" };
    if (g_str_equal(word, "key") || g_str_equal(word, "keys"))
        return before && !is_among(before, open_keys);
    if (g_str_equal(word, "pwd"))
        return before != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(word, endings[i]))
            return true;
    return is_password_word(word) || is_among(word, secret_words);
}

SecretName secret_name_rank(Slice name)
{
    g_autoptr(GPtrArray) words = words_of(name);
    SecretName rank = SECRET_NAME_NONE;
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = words->pdata[i], *before = i ? words->pdata[i - 1] : NULL;
        bool is_last = i + 1 == words->len;
        if (is_secret_word(word, before) && !(before && is_among(before, denying_words))) {
            if (!is_last)
                rank = SECRET_NAME_MENTIONS;
            else
                rank = is_password_word(word) ? SECRET_NAME_PASSWORD : SECRET_NAME_ENDS;
        } else if (is_last && is_among(word, describing_words)) {
            /* A webhook's address and Vault's "secret ID" are themselves the secret. */
            bool is_itself = !g_strcmp0(before, "webhook") ||
                             (!g_strcmp0(before, "secret") && g_str_equal(word, "id"));
            return is_itself ? rank : SECRET_NAME_NONE;
        }
    }
    return rank;
}

bool secret_value_is_keyword(Slice value)
{
    g_autofree char *lower = g_ascii_strdown(value.len ? value.data : "", (gssize)value.len);
    return !strchr(lower, ' ') && is_among(lower, keywords);
}

/* A key in base64 may start with a slash too, but has capitals and names no file. */
static bool is_path(const char *text)
{
    if (g_str_has_prefix(text, "./") || g_str_has_prefix(text, "../") ||
        g_str_has_prefix(text, "~/"))
        return true;
    if (*text != '/')
        return false;

    g_autofree char *folder = g_path_get_dirname(text);
    return !text[strspn(text, G_CSET_a_2_z G_CSET_DIGITS "/._-")] ||
           g_file_test(folder[1] ? folder : text, G_FILE_TEST_EXISTS);
}

bool secret_value_is_ordinary(Slice value)
{
    g_autofree char *text = slice_dup(value);
    size_t length = strlen(text);
    if (length < LEAST_SECRET_BYTES || !text[strspn(text, "*")])
        return true;

    bool is_word = !text[strspn(text, G_CSET_A_2_Z)] ||
                   (g_ascii_isalpha(*text) && !text[1 + strspn(text + 1, G_CSET_a_2_z)]);
    bool is_number = !text[strspn(text, G_CSET_DIGITS ".")];
    return (is_word && length <= LONGEST_SHORT_WORD) ||
           (is_number && length <= LONGEST_SHORT_NUMBER) || secret_value_is_keyword(value) ||
           is_path(text);
}
