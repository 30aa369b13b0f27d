#include "base/secret_shapes.h"

#include "base/pattern.h"
#include "base/secret_names.h"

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

/* Secrets that are known by their place. In each branch, group 1 is the secret. */
static const char place_source[] =
    "(?|"
    /* In a URL. */
    ":\\\\?/\\\\?/[^/\\s:@]{0,200}+:([^/\\s\"]{1,500})@"
    "|://(?=[A-Za-z_-]{0,200}+\\d)([\\w-]{20,500}+)(?::x-oauth-basic|:)?@"
    "|(?:hooks\\.slack\\.com/\\w++|discord(?:app)?\\.com/api/webhooks|office\\.com/webhookb2)/"
    "([\\w/@-]{20,})"
    "|[?&](?i:sig|signature|x-(?:amz|goog)-signature|key)=([\\w%+/=-]{16,})"
    /* In a header. */
    "|(?i:authorization(?:" QUOTE ")?\\]?\\s*+(?:=>|[:=,])\\s*+\\[?b?(?:" QUOTE ")?"
    "(?:basic|token|bearer|apikey|negotiate|ntlm|bot))\\s++([\\w.+/=~-]{8,})"
    "|\\b(?i:bearer)\\s++(?![a-z]{1,15}\\b[^\\w.+/=~-])([\\w.+/=~-]{8,})"
    "|\\b(?i:cookie):\\s*+([\\w.-]++=[^\"'\\r\\n]{8,})"
    /* In a command or a file of settings. */
    "|\\bcurl\\b.{0,400}?\\s(?:-[a-zA-Z]{0,5}u|--user|--proxy-user)[\\s=]*+[\"']?[^\\s:]{0,100}+:"
    "([^\\s\"']{1,200})"
    "|\\b(?:mysql|mariadb)\\w*+\\s(?:.{0,200}?\\s)?-p[\"']?([^\\s\"']{3,})"
    "|\\b(?:sshpass|(?:docker|podman|az|oc|helm registry) login\\b[^;&|]{0,200}?)"
    "\\s-p\\s*+[\"']?([^\\s\"']{3,})"
    "|\\bredis-cli\\b[^;&|]{0,200}?\\s-a\\s++[\"']?([^\\s\"']{3,})"
    "|\\s-pass(?:in|out)?\\s++pass:([^\\s\"']++)"
    "|\\bmachine\\s++\\S++\\s++login\\s++\\S++\\s++password\\s++(\\S++)"
    "|(?i:password|secret|token|api_?key)%3[Dd]((?:[\\w.~-]|%(?!26)[0-9A-Fa-f]{2}){6,})"
    "|\\b(?i:password|token|secret|api key)(?: is)?\\s[\"']?"
    "(?=[\\w+/-]{0,99}[A-Z])(?=[\\w+/-]{0,99}[a-z])(?=[\\w+/-]{0,99}\\d)([A-Za-z0-9+/=-]{16,})"
    "|;\\s?(?i:pwd)=([^;\\s\"'/]{4,})"
    "|\\b(?i:identified by|with password)\\s++'([^']{4,}+)'"
    ")";

/* The end of a name that may be a secret's, and in group 1 what parts it from its value. */
static const char name_source[] =
    "(?i:pass|pw|secret|token|key|auth|cred|jwt|dsn|webhook|_pat\\b)[\\w-]{0,40}+"
    "((?:" QUOTE ")?\\]?[ \\t]*+(?:=>|:=|=(?!=)|:(?!:))[ \\t]*+|>|" QUOTE ",\\s*+|[ \\t]++)";

struct SecretShapes {
    Pattern *token, *place, *name;
    GString *shown;
    GArray *origins; /* of size_t: where each byte of @shown is in the line */
};

SecretShapes *secret_shapes_new(void)
{
    SecretShapes *shapes = g_new(SecretShapes, 1);
    *shapes = (SecretShapes){ pattern_builtin(token_source), pattern_builtin(place_source),
                              pattern_builtin(name_source), g_string_new(NULL),
                              g_array_new(false, false, sizeof(size_t)) };
    return shapes;
}

void secret_shapes_free(SecretShapes *shapes)
{
    pattern_free(shapes->token);
    pattern_free(shapes->place);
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
        if (is_one_of(text.data[at], "\"'`") || slice_starts(rest, "\\\"") ||
            slice_starts(rest, "\\n") || slice_starts(rest, "</"))
            break;
    }

    Slice value = slice_head(text, at);
    while (value.len && is_one_of(value.data[value.len - 1], ")]}\\") && !has_any(value, "([{"))
        value.len--;
    return value;
}

typedef struct {
    char before; /* the byte before the name, or 0 */
    Slice name, separator, value;
    bool is_quoted;
    bool ends_line;
} Field;

static Field read_field(Slice line, Slice separator)
{
    size_t end = (size_t)(separator.data - line.data), start = end;
    while (start && end - start < LONGEST_NAME && is_one_of(line.data[start - 1], WORD_BYTES "-."))
        start--;

    Field field = { .name = { line.data + start, end - start }, .separator = separator };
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
    field.ends_line = !slice_trim(slice_skip(rest, field.value.len)).len;
    return field;
}

static bool looks_random(Slice value)
{
    return value.len >= LEAST_RANDOM_BYTES && has_any(value, G_CSET_DIGITS) &&
           has_any(value, LETTERS) && !has_any(value, " (");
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
    return value.len < 2 * LEAST_RANDOM_BYTES &&
           (capitals * 4 < value.len || capitals == value.len);
}

static bool is_secret_field(const Field *field)
{
    Slice name = field->name, value = field->value;
    bool is_option = slice_starts(name, "-");
    bool is_assigned = has_any(field->separator, "=:");
    bool is_element = slice_is(field->separator, ">") && field->before == '<';
    bool is_pair = has_any(field->separator, ",") && field->is_quoted && looks_random(value);
    if (!(is_option || is_assigned || is_element || is_pair) || !value.len ||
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

void secret_shapes_find(SecretShapes *shapes, Slice line, GArray *spans)
{
    bool is_stripped = strip_unseen(shapes, line);
    Slice shown = is_stripped ? slice_of_string(shapes->shown) : line;
    unsigned first = spans->len;
    find_matches(shapes->token, shown, spans);
    find_matches(shapes->place, shown, spans);
    find_fields(shapes->name, shown, spans);

    for (unsigned i = first; is_stripped && i < spans->len; i++) {
        SecretSpan *span = &g_array_index(spans, SecretSpan, i);
        span->start = g_array_index(shapes->origins, size_t, span->start);
        span->end = g_array_index(shapes->origins, size_t, span->end - 1) + 1;
    }
}
