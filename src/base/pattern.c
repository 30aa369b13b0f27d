#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Stops catastrophic backtracking in milliseconds, and is far above what a sane pattern needs. */
#define MATCH_LIMIT 1000000

/* PCRE2's default of 32 KB overflows on a line of 4 KB. */
#define JIT_STACK_MIN ((size_t)32 << 10)
#define JIT_STACK_MAX ((size_t)1 << 20)

struct Pattern {
    char *source;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    const char *subject;
    bool ran_away;
};

static bool has_capital(const char *source)
{
    for (const char *at = source; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (g_ascii_isupper(*at))
            return true;
    }
    return false;
}

Pattern *pattern_new(const char *source, PatternCase letter_case, GError **error)
{
    bool caseless = letter_case == PATTERN_SMART_CASE && !has_capital(source);
    int reason;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                      PCRE2_NEVER_UTF | (caseless ? PCRE2_CASELESS : 0), &reason, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(reason, message, sizeof message);
        error_set(error, ERROR_USAGE,
                  "bad regular expression '%s': %s at offset %zu; "
                  "put \\ before punctuation that is meant literally",
                  source, (char *)message, offset);
        return NULL;
    }

    /* Where JIT is not available, matching falls back to the interpreter. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

    Pattern *pattern = g_new0(Pattern, 1);
    pattern->source = g_strdup(source);
    pattern->code = code;
    pattern->match = pcre2_match_data_create_from_pattern(code, NULL);
    pattern->context = pcre2_match_context_create(NULL);
    pattern->stack = pcre2_jit_stack_create(JIT_STACK_MIN, JIT_STACK_MAX, NULL);
    pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    pcre2_set_match_limit(pattern->context, MATCH_LIMIT);
    return pattern;
}

Pattern *pattern_builtin(const char *source)
{
    g_autoptr(GError) error = NULL;
    Pattern *pattern = pattern_new(source, PATTERN_EXACT_CASE, &error);
    g_assert_no_error(error);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    g_free(pattern->source);
    g_free(pattern);
}

const char *pattern_source(const Pattern *pattern)
{
    return pattern->source;
}

bool pattern_find(Pattern *pattern, Slice subject, size_t from)
{
    if (from > subject.len)
        return false;

    pattern->subject = subject.len ? subject.data : "";
    int found = pcre2_match(pattern->code, (PCRE2_SPTR)pattern->subject, subject.len, from, 0,
                            pattern->match, pattern->context);
    pattern->ran_away |= found < PCRE2_ERROR_NOMATCH;
    return found >= 0;
}

bool pattern_check(const Pattern *pattern, GError **error)
{
    return !pattern->ran_away ||
           error_set(error, ERROR_FAILED,
                     "the regular expression '%s' backtracks too much; avoid nested repeats",
                     pattern->source);
}

Slice pattern_group(const Pattern *pattern, unsigned group)
{
    if (group >= pcre2_get_ovector_count(pattern->match))
        return (Slice){ NULL, 0 };

    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match) + (size_t)2 * group;
    if (ends[0] == PCRE2_UNSET)
        return (Slice){ NULL, 0 };
    return (Slice){ pattern->subject + ends[0], ends[1] - ends[0] };
}

Slice pattern_capture(const Pattern *pattern)
{
    Slice first = pattern_group(pattern, 1);
    return first.data ? first : pattern_group(pattern, 0);
}

void pattern_replace(Pattern *pattern, Slice subject, const char *replacement, GString *out)
{
    size_t copied = 0;
    for (size_t from = 0; from < subject.len && pattern_find(pattern, subject, from);) {
        Slice whole = pattern_group(pattern, 0);
        Slice capture = pattern_capture(pattern);
        size_t start = (size_t)(capture.data - subject.data);
        if (capture.len && start >= copied) {
            slice_append(out, slice_skip(slice_head(subject, start), copied));
            g_string_append(out, replacement);
            copied = start + capture.len;
        }
        from = MAX((size_t)(whole.data - subject.data) + whole.len, from + 1);
    }
    slice_append(out, slice_skip(subject, copied));
}
