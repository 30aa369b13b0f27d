#include "base/secret_shapes.h"

#include "base/pattern.h"
#include "base/secret_names.h"

#include <stdint.h>

#define LEAST_VALUE_BYTES 4
#define LEAST_RANDOM_BYTES 12
#define LONGEST_NAME 100

/* Tokens that announce themselves. One may follow an escape such as \n or %3D. */
static const char token_source[] =
    "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-F]{2}))"
    /* None is shorter, and this spares most words the list. */
    "(?=[\\w.~:+/=-]{19})(?:"
    /* Forges and registries. */
    "(?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|ft|imt|oas|soat|ffct|agent)-|AIza)"
    "[\\w-]{16,}+(?:\\.\\w{2}\\.\\w{9}\\b)?"
    "|(?:npm_|hf_|rubygems_|CLOJARS_|AKCp|cmVmd|GR1348941|oy2)[A-Za-z0-9]{20,}"
    "|(?:pypi-Ag|dckr_(?:pat|oat)_|ATATT|ATBB|sha256~)[\\w=-]{24,}"
    /* Clouds. */
    "|(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\\b|LTAI[A-Za-z0-9]{16,}"
    "|(?:ya29\\.|GOCSPX-|do[opr]_v1_|hv[sbr]\\.|fo1_|HRKU-|pscale_(?:pw|tkn|oauth)_)[\\w.-]{24,}"
    "|\\w{14}\\.atlasv1\\.[\\w=-]{40,}|[\\w~.]{3}\\dQ~[\\w~.-]{30,}"
    "|(?:ABSK|ops_eyJ|glc_|sntry[su]_|eyJrIjoi|fm[12][ar]?_)[\\w+/=]{32,}"
    "|dp\\.(?:pt|st|ct|sa)\\.[\\w.-]{30,}|AGE-SECRET-KEY-1[A-Z0-9]{40,}"
    /* Chat, mail, payment and other services. The digit tells a token from a name. */
    "|xox[abeprs][.-][\\w.-]{16,}|xapp-\\d-[\\w-]{16,}|SG\\.[\\w-]{16,}+\\.[\\w-]{16,}"
    "|(?:[sr]k_(?:live|test|prod)_|whsec_|shp(?:at|ca|pa|ss)_|lin_api_|ntn_|gsk_|pplx-|xai-"
    "|r8_|ico-|EAA[A-Z]|dapi|pul-|pnu_|sq[upa]_|nfp_|sbp_|rdme_|api_org_|shippo_(?:live|test)_)"
    "(?=[A-Za-z]{0,99}\\d)[A-Za-z0-9]{20,}"
    "|(?:sk-|sq0(?:atp|csp)-|xkeysib-|PMAK-|NR(?:AK|II|JS)-|glsa_|sgp_|tskey-|duffel_|fio-u-"
    "|dnkey-|FLWSECK(?:_TEST)?-)"
    "(?=[a-z_-]{0,99}[A-Z0-9])[\\w-]{16,}"
    "|dt0c01\\.[\\w.]{60,}|key-[0-9a-f]{32}\\b|SK[0-9a-f]{32}\\b|[0-9a-f]{32}-us\\d\\d?\\b"
    "|(?:bot)?\\K\\d{8,12}:AA[\\w-]{30,}"
    /* A JSON web token, and base64 of the start of a key in PEM. */
    "|eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]{8,}|LS0tLS1CRUdJTi[A-Za-z0-9+/=]{60,}"
    ")";

#define QUOTE "\\\\*+[\"']"

#define ARGUMENT "[\"']?([^\\s\"']{3,})"
#define OTHER_ARGUMENTS "\\b[^;&|]{0,200}?\\s"

/* A secret that is known by its place. */
typedef struct {
    /* Every match holds one of these, in any case: three bytes each, and a space between two. */
    const char *cues;
    const char *source; /* group 1 is the secret */
} Place;

static const Place places[] = {
    /* In a URL. */
    { ":// :\\/ :/\\", ":\\\\?/\\\\?/[^/\\s:@]{0,200}+:([^/\\s\"]{1,500})@" },
    { "://", "://(?=[A-Za-z_-]{0,200}+\\d)([\\w-]{20,500}+)(?::x-oauth-basic|:)?@" },
    { "hoo",
      "(?:hooks\\.slack\\.com/\\w++|discord(?:app)?\\.com/api/webhooks|office\\.com/webhookb2)/"
      "([\\w/@-]{20,})" },
    { "ig= re= ey=", "[?&](?i:sig|signature|x-(?:amz|goog)-signature|key)=([\\w%+/=-]{16,})" },
    { "%3d", "(?i:password|secret|token|api_?key)%3[Dd]((?:[\\w.~-]|%(?!26)[0-9A-Fa-f]{2}){6,})" },

    /* In a header. */
    { "riz", "(?i:authorization(?:" QUOTE ")?\\]?\\s*+(?:=>|[:=,])\\s*+\\[?b?(?:" QUOTE ")?"
             "(?:basic|token|bearer|apikey|negotiate|ntlm|bot))\\s++([\\w.+/=~-]{8,})" },
    { "bea", "\\b(?i:bearer)\\s++(?![a-z]{1,15}\\b[^\\w.+/=~-])([\\w.+/=~-]{8,})" },
    { "kie", "\\b(?i:cookie):\\s*+([\\w.-]++=[^\"'\\r\\n]{8,})" },

    /* In a command. */
    { "cur",
      "\\bcurl\\b.{0,400}?\\s(?:-[a-zA-Z]{0,5}u|--user|--proxy-user)[\\s=]*+[\"']?[^\\s:]{0,100}+:"
      "([^\\s\"']{1,200})" },
    { "mys adb", "\\b(?:mysql|mariadb)\\w*+\\s(?:.{0,200}?\\s)?-p" ARGUMENT },
    { "shp gin", "\\b(?:sshpass\\s|(?:docker|podman|buildah|skopeo|az|oc|helm registry) "
                 "login" OTHER_ARGUMENTS ")-p\\s*+" ARGUMENT },
    { "twi ngo", "\\b(?:twine (?:upload|register)|mongo(?:sh|dump|restore))" OTHER_ARGUMENTS
                 "-p\\s++" ARGUMENT },
    { "qlc", "\\bsqlcmd" OTHER_ARGUMENTS "-P\\s*+" ARGUMENT },
    { "lda", "\\bldap(?:search|add|modify|delete|whoami)" OTHER_ARGUMENTS "-w\\s++" ARGUMENT },
    { "nug", "\\bnuget push" OTHER_ARGUMENTS "-k\\s++" ARGUMENT },
    { "s-c", "\\bredis-cli" OTHER_ARGUMENTS "-a\\s++" ARGUMENT },
    { "gin", "(?:\\b(?:cargo|vault) login\\s++|sonar\\.login=)[\"']?([\\w.][\\w.-]{19,})" },
    { "d-s", "\\becho\\s++" ARGUMENT "[\"']?\\s*+\\|[^;&|]{0,200}?\\s--password-stdin" },
    { "ss:", "\\s-pass(?:in|out)?\\s++pass:([^\\s\"']++)" },
    { "d-m", "::add-mask::([^\\s\"']{4,})" },

    /* In prose, code or a file of settings. */
    { "ssw", "\\bmachine\\s++\\S++\\s++login\\s++\\S++\\s++password\\s++(\\S++)" },
    { "ssw tok ecr key",
      "\\b(?i:password|token|secret|api key)(?: is)?\\s[\"']?"
      "(?=[\\w+/-]{0,99}[A-Z])(?=[\\w+/-]{0,99}[a-z])(?=[\\w+/-]{0,99}\\d)([A-Za-z0-9+/=-]{16,})" },
    { "wd=", ";\\s?(?i:pwd)=([^;\\s\"'/]{4,})" },
    { "ifi ssw", "\\b(?i:identified by|with password)\\s++'([^']{4,}+)'" },
    { "h=(", "\\bauth=\\([\"'][^\"']{0,100}+[\"'],\\s?[\"']([^\"']{4,}+)" },
};

/* A bit for each of the places. */
typedef uint32_t PlaceSet;
G_STATIC_ASSERT(G_N_ELEMENTS(places) <= 32);

#define CUE_BYTES 3
#define CUE_HASH_BITS 14

/* The end of a name that may be a secret's, and in group 1 what parts it from its value. */
static const char name_source[] =
    "(?i:pass|pw|secret|token|key|auth|cred|jwt|dsn|webhook|_pat\\b)[\\w-]{0,40}+"
    /* A type, as in 'key: str = "x"', or the other half of 'name="key" value="x"'. */
    "(: ?&?(?i:str|string) ?= ?(?=[\"'`])|" QUOTE ",? ?(?:" QUOTE ")?value(?:" QUOTE ")?[=:] ?"
    "|(?:" QUOTE ")?\\]?[ \\t]*+(?:=>|[:?]=|=(?!=)|:(?!:))[ \\t]*+|>|" QUOTE ",\\s*+|[ \\t]++)";

struct SecretShapes {
    Pattern *token, *name;
    Pattern *places[G_N_ELEMENTS(places)]; /* each is compiled when its cue is first seen */
    PlaceSet cued[1 << CUE_HASH_BITS];     /* by the hash of a cue */
    GString *shown;
    GArray *origins; /* of size_t: where each byte of @shown is in the line */
};

/* Of the bytes at @cue, whatever their case. */
static uint32_t hash_cue(const char *cue)
{
    const uint8_t *bytes = (const uint8_t *)cue;
    uint32_t folded = (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | 0x202020;
    return folded * 2654435761u >> (32 - CUE_HASH_BITS);
}

SecretShapes *secret_shapes_new(void)
{
    SecretShapes *shapes = g_new0(SecretShapes, 1);
    shapes->token = pattern_builtin(token_source);
    shapes->name = pattern_builtin(name_source);
    shapes->shown = g_string_new(NULL);
    shapes->origins = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        size_t length = strlen(places[i].cues);
        g_assert(length % (CUE_BYTES + 1) == CUE_BYTES);
        for (size_t at = 0; at < length; at += CUE_BYTES + 1)
            shapes->cued[hash_cue(places[i].cues + at)] |= (PlaceSet)1 << i;
    }
    return shapes;
}

void secret_shapes_free(SecretShapes *shapes)
{
    pattern_free(shapes->token);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        g_clear_pointer(&shapes->places[i], pattern_free);
    pattern_free(shapes->name);
    g_string_free(shapes->shown, true);
    g_array_unref(shapes->origins);
    g_free(shapes);
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static size_t count_leading(Slice text, const char *set)
{
    size_t count = 0;
    while (count < text.len && is_one_of(text.data[count], set))
        count++;
    return count;
}

static bool has_any(Slice text, const char *set)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_one_of(text.data[i], set))
            return true;
    return false;
}

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z
#define WORD_BYTES LETTERS G_CSET_DIGITS "_"

/* A mask, or a reference such as "$NAME", stays: masking twice must change nothing. */
static bool is_placeholder(Slice value)
{
    value = slice_skip(value, count_leading(value, "\\\"'"));
    if (slice_starts(value, "***") || slice_starts(value, "${") || slice_starts(value, "$(") ||
        slice_starts(value, "{{") || slice_starts(value, "[MASKED]"))
        return true;
    if (slice_starts(value, "<"))
        return value.data[value.len - 1] == '>';
    if (!slice_starts(value, "$"))
        return false;

    value = slice_skip(value, 1);
    Slice name = slice_head(value, count_leading(value, WORD_BYTES));
    return (name.len == value.len || is_one_of(value.data[name.len], "\\\"'")) &&
           (has_any(name, "_") || !has_any(name, G_CSET_a_2_z) || !has_any(name, G_CSET_DIGITS));
}

bool secret_shapes_is_argument(Slice name, Slice value)
{
    SecretName rank = secret_name_rank(name);
    if (rank == SECRET_NAME_NONE || value.len < LEAST_VALUE_BYTES || is_placeholder(value))
        return false;
    return rank == SECRET_NAME_PASSWORD ? !secret_value_is_keyword(value)
                                        : !secret_value_is_ordinary(value);
}

static void add_span(GArray *spans, Slice line, Slice secret)
{
    size_t start = (size_t)(secret.data - line.data);
    secret_spans_add(spans, start, start + secret.len);
}

static void find_matches(Pattern *pattern, Slice line, GArray *spans)
{
    for (size_t from = 0; pattern_find(pattern, line, from);) {
        Slice secret = pattern_capture(pattern);
        if (!is_placeholder(secret))
            add_span(spans, line, secret);
        from = (size_t)(secret.data - line.data) + secret.len;
    }
}

/* Most lines have no cue, and trying every place on them would take half of all the time. */
static void find_places(SecretShapes *shapes, Slice line, GArray *spans)
{
    PlaceSet cued = 0;
    for (size_t at = 0; at + CUE_BYTES <= line.len; at++)
        cued |= shapes->cued[hash_cue(line.data + at)];

    for (size_t i = 0; cued; i++, cued >>= 1) {
        if (!(cued & 1))
            continue;
        if (!shapes->places[i])
            shapes->places[i] = pattern_builtin(places[i].source);
        find_matches(shapes->places[i], line, spans);
    }
}

/* Up to the quote that is escaped as often as the opening one, or else to the line's end. */
static Slice read_quoted(Slice text, size_t backslashes)
{
    char quote = text.data[backslashes];
    Slice value = slice_skip(text, backslashes + 1);
    for (size_t at = 0, run = 0; at < value.len; at++) {
        if (value.data[at] == quote && run % (2 * backslashes + 2) == backslashes)
            return slice_head(value, at - backslashes);
        run = value.data[at] == '\\' ? run + 1 : 0;
    }
    return value;
}

/* A comma, semicolon or ampersand ends it, unless the same word simply goes on. */
static Slice read_bare(Slice text)
{
    size_t at = 0;
    for (; at < text.len && !g_ascii_isspace(text.data[at]); at++) {
        Slice rest = slice_skip(text, at), after = slice_skip(rest, 1);
        size_t word = 0;
        if (is_one_of(text.data[at], ",;&")) {
            word = count_leading(after, WORD_BYTES "-");
            if (!word || (word < after.len && is_one_of(after.data[word], "=:")))
                break;
        }
        if (is_one_of(text.data[at], "\"'`\a") || slice_starts(rest, "\033\\") ||
            slice_starts(rest, "\\\"") || slice_starts(rest, "\\n") || slice_starts(rest, "</"))
            break;
    }

    Slice value = slice_head(text, at);
    while (value.len && is_one_of(value.data[value.len - 1], ")]}\\") && !has_any(value, "([{"))
        value.len--;
    return value;
}

typedef struct {
    Slice lead;  /* the line up to the name */
    char before; /* its last byte, or 0 */
    Slice name, separator, value;
    bool is_quoted;
    bool ends_line;
} Field;

static bool looks_random(Slice value)
{
    return value.len >= LEAST_RANDOM_BYTES && has_any(value, G_CSET_DIGITS) &&
           has_any(value, LETTERS) && !has_any(value, " (");
}

/* Backticks also hold a shell's command and a compiler's quote, so only a random word counts. */
static Slice read_backticked(Slice text)
{
    Slice value = read_quoted(text, 0);
    return looks_random(value) ? value : slice_head(value, 0);
}

static Field read_field(Slice line, Slice separator)
{
    size_t end = (size_t)(separator.data - line.data), start = end;
    while (start && end - start < LONGEST_NAME && is_one_of(line.data[start - 1], WORD_BYTES "-."))
        start--;

    Field field = { .lead = slice_head(line, start),
                    .name = { line.data + start, end - start },
                    .separator = separator };
    if (start)
        field.before = line.data[start - 1];
    Slice rest = slice_skip(line, end + separator.len);
    if (slice_starts(rest, "Some(\""))
        rest = slice_skip(rest, strlen("Some("));
    if (slice_starts(rest, "b'") || slice_starts(rest, "u'"))
        rest = slice_skip(rest, 1);
    size_t backslashes = count_leading(rest, "\\");
    field.is_quoted = backslashes < rest.len && is_one_of(rest.data[backslashes], "\"'");
    field.value = field.is_quoted ? read_quoted(rest, backslashes) : read_bare(rest);
    if (slice_starts(rest, "`")) {
        field.is_quoted = true;
        field.value = read_backticked(rest);
    }
    field.ends_line = !slice_trim(slice_skip(rest, field.value.len)).len;
    return field;
}

static bool ends_in_words(Slice text, const char *words)
{
    if (text.len < strlen(words))
        return false;
    size_t start = text.len - strlen(words);
    return slice_is(slice_skip(text, start), words) &&
           (!start || !is_one_of(text.data[start - 1], WORD_BYTES));
}

/* As in "ENV NAME value", where only a space stands for the equals sign. */
static bool is_set_by_command(const Field *field)
{
    static const char *const commands[] = { "ENV ",    "setenv ",     "set -gx ",
                                            "set -x ", "config set ", "configure set " };
    if (slice_trim(field->separator).len)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (ends_in_words(field->lead, commands[i]))
            return true;
    return field->is_quoted && looks_random(field->value) && ends_in_words(field->lead, "#define ");
}

/* As in "token = next_token(text)", "password=self.password" and "unexpected token: identifier". */
static bool is_code_or_prose(const Field *field, SecretName rank)
{
    Slice value = field->value;
    size_t head = count_leading(value, LETTERS "_.:->*&!");
    if (head < value.len)
        return is_one_of(value.data[head], "([{<") &&
               (!head || value.len == head + 1 || !has_any(value, G_CSET_DIGITS) ||
                is_one_of(value.data[value.len - 1], ")]>"));
    if (slice_starts(value, "self.") || slice_starts(value, "this."))
        return true;
    if (slice_is(field->separator, "="))
        return false;
    if (has_any(value, "_.:"))
        return true;
    bool is_qualified = has_any(slice_skip(field->name, 1), G_CSET_A_2_Z "_-");
    if (field->ends_line && (rank == SECRET_NAME_PASSWORD || is_qualified))
        return false;

    /* Random letters have capitals all through, and go on for longer than words do. */
    size_t capitals = 0;
    for (size_t i = 0; i < value.len; i++)
        capitals += g_ascii_isupper(value.data[i]);
    return value.len < (size_t)2 * LEAST_RANDOM_BYTES &&
           (capitals * 4 < value.len || capitals == value.len);
}

static bool is_secret_field(const Field *field)
{
    Slice name = field->name, value = field->value;
    bool is_argument = slice_starts(name, "-") || is_set_by_command(field);
    bool is_assigned = has_any(field->separator, "=:");
    bool is_element = slice_is(field->separator, ">") && field->before == '<';
    bool is_pair = has_any(field->separator, ",") && field->is_quoted && looks_random(value);
    if (!(is_argument || is_assigned || is_element || is_pair) || !value.len ||
        value.data[0] == ' ' || !secret_shapes_is_argument(name, value))
        return false;
    if (!is_assigned)
        return is_element || value.data[0] != '-';

    /* A test or its result, and a file's name before a line number. */
    if (has_any(field->separator, ":") &&
        ((field->before == '/' && !field->is_quoted) ||
         (slice_starts(name, "test") && slice_is(field->separator, ":")) ||
         slice_is(name, "PASS") || slice_is(name, "Pass") || slice_is(name, "pass")))
        return false;
    /* Its first word is mostly a scheme. */
    if (slice_is_nocase(name, "authorization"))
        return looks_random(value);

    SecretName rank = secret_name_rank(name);
    if (rank == SECRET_NAME_MENTIONS && !slice_is(field->separator, "="))
        return looks_random(value);
    return field->is_quoted || !is_code_or_prose(field, rank);
}

static void find_fields(Pattern *name, Slice line, GArray *spans)
{
    for (size_t from = 0; pattern_find(name, line, from);) {
        Slice separator = pattern_group(name, 1);
        Field field = read_field(line, separator);
        Slice passed = separator;
        if (is_secret_field(&field)) {
            add_span(spans, line, field.value);
            passed = field.value;
        }
        from = (size_t)(passed.data - line.data) + passed.len;
    }
}

/* Fills shapes->shown and shapes->origins, unless all of @line surely shows. */
static bool strip_unseen(SecretShapes *shapes, Slice line)
{
    if (!secret_unseen_may_be_in(line))
        return false;

    g_string_truncate(shapes->shown, 0);
    g_array_set_size(shapes->origins, 0);
    for (size_t at = 0; at < line.len;) {
        size_t unseen = secret_unseen_length(slice_skip(line, at));
        if (!unseen) {
            g_string_append_c(shapes->shown, line.data[at]);
            g_array_append_val(shapes->origins, at);
        }
        at += MAX(unseen, 1);
    }
    return true;
}

static void find_all(SecretShapes *shapes, Slice text, GArray *spans)
{
    find_matches(shapes->token, text, spans);
    find_places(shapes, text, spans);
    find_fields(shapes->name, text, spans);
}

void secret_shapes_find(SecretShapes *shapes, Slice line, GArray *spans)
{
    bool is_stripped = strip_unseen(shapes, line);
    Slice shown = is_stripped ? slice_of_string(shapes->shown) : line;

    /* A link's address does not show, but it is in what is shared. */
    if (is_stripped && memmem(line.data, line.len, "\033]", 2))
        find_all(shapes, line, spans);

    unsigned first = spans->len;
    find_all(shapes, shown, spans);

    for (unsigned i = first; is_stripped && i < spans->len; i++) {
        SecretSpan *span = &g_array_index(spans, SecretSpan, i);
        span->start = g_array_index(shapes->origins, size_t, span->start);
        span->end = g_array_index(shapes->origins, size_t, span->end - 1) + 1;
    }
}
