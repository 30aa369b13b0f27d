#include "szz/words.h"

#include "git/oid.h"

/* Lyu et al. take no fewer, because a shorter hash is too often ambiguous. */
#define LEAST_HASH_DIGITS 7

/* A quote or bracket that stays open for longer than any subject was never meant to close. */
#define LONGEST_QUOTE 300

#define LONGEST_KNOWN_WORD 15

static const struct {
    Role role;
    const char *words;
} vocabulary[] = {
    { ROLE_FILLER, "commit commits changeset revision rev sha hash id patch change the a an my our "
                   "and recent recently previous earlier back" },
    { ROLE_FIX, "fix fixes fixed fixing bugfix bugfixes hotfix solve solves solved solving "
                "resolves repair repairs" },
    { ROLE_BUG, "bug bugs bugfix bugfixes issue issues problem problems error errors misfeature "
                "regression regressions crash crashes segfault leak leaks deadlock race failure "
                "failures breakage broken caused regressed mistake typo warning warnings" },
    { ROLE_INTRODUCE,
      "introduce introduces introduced introducing reintroduced caused broken regressed" },
    { ROLE_LINK, "by in of with from since after" },
    { ROLE_SINCE, "from since after" },
    { ROLE_REVERT, "revert reverts reverted reverting" },
    { ROLE_HEDGE, "attempt attempts attempted attempting test tests tested testing" },
    { ROLE_NOT, "not doesn't didn't won't" },
    { ROLE_STOP, "was been seem seems seemed solved fixed try tries tried trying by" },
    { ROLE_CLAUSE, "so but because" },
    { ROLE_COSMETIC, "typo typos spelling misspelling grammar wording whitespace indentation "
                     "style comment comments" },
};

static void *index_vocabulary(void *unused G_GNUC_UNUSED)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        for (Slice rest = slice_of(vocabulary[i].words); rest.len;) {
            char *word = slice_dup(slice_cut(&rest, ' '));
            unsigned roles = GPOINTER_TO_UINT(g_hash_table_lookup(index, word));
            g_hash_table_insert(index, word, GUINT_TO_POINTER(roles | vocabulary[i].role));
        }
    }
    return index;
}

static unsigned roles_in_vocabulary(Slice text)
{
    static GOnce indexed = G_ONCE_INIT;
    char lower[LONGEST_KNOWN_WORD + 1] = "";
    if (text.len > LONGEST_KNOWN_WORD)
        return 0;
    for (size_t i = 0; i < text.len; i++)
        lower[i] = g_ascii_tolower(text.data[i]);
    return GPOINTER_TO_UINT(g_hash_table_lookup(g_once(&indexed, index_vocabulary, NULL), lower));
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool contains(Slice text, const char *part)
{
    return g_strstr_len(text.data, (gssize)text.len, part) != NULL;
}

static bool is_hash(Slice text)
{
    if (text.len < LEAST_HASH_DIGITS || text.len > OID_HEX_SIZE)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (!g_ascii_isxdigit(text.data[i]))
            return false;
    return true;
}

/* The letters, digits and @joiners that start @text, up to the last letter or digit. */
static Slice take_run(Slice text, const char *joiners)
{
    size_t length = 1;
    for (size_t i = 1; i < text.len; i++) {
        if (g_ascii_isalnum(text.data[i]))
            length = i + 1;
        else if (!is_one_of(text.data[i], joiners))
            break;
    }
    return slice_head(text, length);
}

/* The pages of GitHub, GitLab, Bitbucket, cgit and gitweb all end with their commit's hash. */
static Word read_url(Slice url)
{
    Slice fragment = url, page = slice_cut(&fragment, '#');
    size_t start = page.len;
    while (start && !is_one_of(page.data[start - 1], "/="))
        start--;

    Slice last = slice_skip(page, start);
    bool shows_commit = contains(page, "/commit/") || contains(page, "/commits/") ||
                        contains(page, "/commit?") || contains(page, "a=commit");
    return shows_commit && is_hash(last) ? (Word){ last, ROLE_HASH } : (Word){ url, ROLE_ISSUE };
}

/* Joined words stay whole, so that no hash is found in a path, a UUID or "RHEL-1234567". */
static Word take_word(Slice *rest)
{
    bool is_url = slice_starts(*rest, "http://") || slice_starts(*rest, "https://");
    Slice text = take_run(*rest, is_url ? "-_.'/#@:?=&;%+~" : "-_.'/#@");
    *rest = slice_skip(*rest, text.len);
    if (is_url)
        return read_url(text);
    if (is_hash(text))
        return (Word){ text, ROLE_HASH };
    return (Word){ text, contains(text, "#") ? ROLE_ISSUE : roles_in_vocabulary(text) };
}

static bool starts_blank_line(Slice text)
{
    size_t i = 1;
    if (!slice_starts(text, "\n"))
        return false;
    while (i < text.len && is_one_of(text.data[i], " \t\r"))
        i++;
    return slice_starts(slice_skip(text, i), "\n");
}

/* The length of what @open and @close enclose at the start of @text, with them; or else 0. */
static size_t enclosed_length(Slice text, char open, char close)
{
    if (!text.len || text.data[0] != open)
        return 0;

    unsigned depth = 1;
    for (size_t i = 1; i < MIN(text.len, LONGEST_QUOTE); i++) {
        if (starts_blank_line(slice_skip(text, i)))
            break;
        if (text.data[i] != close)
            depth += text.data[i] == open;
        else if (--depth == 0)
            return i + 1;
    }
    return 0;
}

static Slice skip_subject(Slice rest)
{
    Slice next = slice_trim_start(rest);
    size_t length = enclosed_length(next, '(', ')');
    return length ? slice_skip(next, length) : rest;
}

/* The role of the punctuation that starts @text, or 0. */
static unsigned role_of_mark(Slice text)
{
    bool ends_word = text.len == 1 || g_ascii_isspace(text.data[1]);
    if (starts_blank_line(text) || (ends_word && is_one_of(text.data[0], ".!?")))
        return ROLE_END;
    if (text.data[0] == ':')
        return ROLE_COLON;
    if (text.data[0] != '\n')
        return 0;

    Slice line = slice_trim_start(text);
    return slice_starts(line, "- ") || slice_starts(line, "* ") ? ROLE_BULLET : 0;
}

bool word_next(Slice *rest, Word *word)
{
    while (rest->len) {
        if (g_ascii_isalnum(rest->data[0]) || rest->data[0] == '#') {
            *word = take_word(rest);
            if (word->roles & ROLE_HASH)
                *rest = skip_subject(*rest);
            return true;
        }

        size_t quoted = enclosed_length(*rest, '"', '"');
        *word = (Word){ slice_head(*rest, 1), role_of_mark(*rest) };
        *rest = slice_skip(*rest, quoted ? quoted : 1);
        if (word->roles)
            return true;
    }
    return false;
}
