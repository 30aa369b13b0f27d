#include "base/secrets.h"

#include "base/pattern.h"

#define MASK "********"

/* In each branch, group 1 is the secret. */
static const char secret_source[] =
    "(?|"
    /* Tokens that announce themselves: GitHub, GitLab, Slack, AWS, Google, npm, sk-, JWT. */
    "\\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|sk-|AIza)[\\w-]{16,})"
    "|\\b((?:AKIA|ASIA)[A-Z0-9]{16})\\b"
    "|\\b(eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]{8,})"
    /* The password in a URL, and the value of an authorization header. */
    "|://[^/\\s:@]{0,200}+:([^/\\s@]{1,500}+)@"
    "|(?i:\\b(?:bearer|authorization:\\s*(?:basic|token)))\\s+([\\w.+/=~-]{8,})"
    /* A value under a telling name. */
    "|(?i:password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)"
    "(?:_\\w{1,20}+)?[\"']?\\s?[=:]\\s?(?|\"([^\"]{4,}+)\"|'([^']{4,}+)'|([^\\s\"',;&:]{4,}))"
    "|--(?:password|token)\\s+([^\\s-]\\S{3,})"
    "|\\bcurl\\b.{0,200}?\\s(?:-u|--user)\\s*[\"']?[^\\s:]{1,100}+:([^\\s\"']{1,200})"
    "|\\b(?:mysql|mariadb)\\w*+.{0,200}?\\s-p(\\S{3,})"
    ")";

/* Shorter values would hide ordinary words. */
#define LEAST_KNOWN_BYTES 8

/* Of interned strings. It is filled before there are threads, and then only read. */
static GSList *known;

void secrets_know(const char *value)
{
    if (value && strlen(value) >= LEAST_KNOWN_BYTES)
        known = g_slist_prepend(known, (char *)g_intern_string(value));
}

static void mask_known(GString *text, size_t from)
{
    for (const GSList *item = known; item; item = item->next) {
        size_t size = strlen(item->data);
        const char *found;
        for (size_t at = from; (found = memmem(text->str + at, text->len - at, item->data, size));
             at += strlen(MASK)) {
            at = (size_t)(found - text->str);
            g_string_erase(text, (gssize)at, (gssize)size);
            g_string_insert(text, (gssize)at, MASK);
        }
    }
}

struct SecretMasker {
    Pattern *secret;
    Pattern *key_edge;
    Pattern *key_body;
    bool in_private_key;
};

SecretMasker *secret_masker_new(void)
{
    SecretMasker *masker = g_new0(SecretMasker, 1);
    masker->secret = pattern_builtin(secret_source);
    masker->key_edge = pattern_builtin("-----(BEGIN|END) [A-Z ]*PRIVATE KEY");
    masker->key_body = pattern_builtin("[A-Za-z0-9+/=]{16,}");
    return masker;
}

void secret_masker_free(SecretMasker *masker)
{
    pattern_free(masker->secret);
    pattern_free(masker->key_edge);
    pattern_free(masker->key_body);
    g_free(masker);
}

void secret_masker_line(SecretMasker *masker, Slice line, GString *out)
{
    bool has_key = masker->in_private_key;
    for (size_t from = 0; pattern_find(masker->key_edge, line, from);) {
        Slice edge = pattern_group(masker->key_edge, 1);
        masker->in_private_key = slice_is(edge, "BEGIN");
        has_key = true;
        from = (size_t)(edge.data - line.data);
    }

    g_autoptr(GString) keyless = has_key ? g_string_new(NULL) : NULL;
    if (keyless) {
        pattern_replace(masker->key_body, line, MASK, keyless);
        line = slice_of_string(keyless);
    }
    size_t start = out->len;
    pattern_replace(masker->secret, line, MASK, out);
    mask_known(out, start);
}

char *secret_masker_text(SecretMasker *masker, const char *text)
{
    GString *out = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    masker->in_private_key = false;
    for (char **line = lines; *line; line++) {
        secret_masker_line(masker, slice_of(*line), out);
        if (line[1])
            g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

/* PEM's lines have 64 characters, and the longest common hash that is no secret has as many. */
#define KEY_LINE 64

char *secret_masker_quote(SecretMasker *masker, const char *text)
{
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=");
    bool is_key = !text[length] && length >= KEY_LINE && strpbrk(text, G_CSET_A_2_Z);
    return is_key ? g_strdup("********") : secret_masker_text(masker, text);
}
