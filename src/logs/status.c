#include "logs/status.h"

#include "crash/take.h"

/* The most bytes between a number and the word that it belongs to, as in `"code": "0"`. */
#define MAX_GAP 4

/* A request's method or protocol is looked for this far into a line. */
#define REQUEST_BYTES 512

#define NAME(text)                                                                                 \
    {                                                                                              \
        (text), sizeof(text) - 1                                                                   \
    }

/* These come before their number, perhaps as the end of a name such as exitCode. */
static const Slice code_names[] = {
    NAME("code"),    NAME("status"),   NAME("exit"),      NAME("exited"), NAME("returned"),
    NAME("returns"), NAME("response"), NAME("responded"), NAME("errno"),  NAME("http"),
};

/* The same, but too short to be told at the end of a name. */
static const Slice short_code_names[] = { NAME("rc"), NAME("ret"), NAME("err") };

/* These come before or after their count. */
static const Slice failure_names[] = {
    NAME("fail"),  NAME("failed"), NAME("failing"), NAME("failure"), NAME("failures"),
    NAME("error"), NAME("errors"), NAME("errored"), NAME("crashed"), NAME("problems"),
};

static bool ends_in_name(Slice word, const Slice *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (word.len < names[i].len)
            continue;
        const char *end = word.data + word.len - names[i].len;
        if ((*end | ' ') == names[i].data[0] &&
            g_ascii_strncasecmp(end, names[i].data, names[i].len) == 0)
            return true;
    }
    return false;
}

#define ENDS_IN(word, names) ends_in_name(word, names, G_N_ELEMENTS(names))

static bool is_gap(char byte)
{
    return byte == ' ' || byte == ':' || byte == '=' || byte == '"' || byte == '\'' || byte == '(';
}

/* Takes the last word off @before, if only a gap follows it. */
static Slice take_word_before(Slice *before)
{
    for (int gap = 0; gap < MAX_GAP && before->len && is_gap(before->data[before->len - 1]); gap++)
        before->len--;
    size_t end = before->len;
    while (before->len && g_ascii_isalpha(before->data[before->len - 1]))
        before->len--;
    return (Slice){ before->data + before->len, end - before->len };
}

/* Takes a space and the word after it off @after. */
static Slice take_word_after(Slice *after)
{
    size_t length = 0;
    if (take(after, " "))
        while (length < after->len && g_ascii_isalpha(after->data[length]))
            length++;
    Slice word = slice_head(*after, length);
    *after = slice_skip(*after, length);
    return word;
}

static bool is_code(Slice before)
{
    Slice name = take_word_before(&before);
    if (slice_is(name, "with") || slice_is(name, "is") || slice_is(name, "was"))
        name = take_word_before(&before);
    return ENDS_IN(name, code_names) || (name.len <= 3 && ENDS_IN(name, short_code_names));
}

/* "failures: 0", "0 failed", "0 tests failed" */
static bool counts_failures(Slice before, Slice after)
{
    Slice name = take_word_before(&before);
    Slice next = take_word_after(&after), second = take_word_after(&after);
    return ENDS_IN(name, failure_names) || ENDS_IN(next, failure_names) ||
           ENDS_IN(second, failure_names);
}

/* As in an access log: after the request, or after a mark, and with no unit. */
static bool answers_request(Slice line, Slice before, Slice after)
{
    if (!take_last(&before, " ") || !before.len)
        return false;
    Slice field = after_last(before, " ");
    bool follows_mark = is_any(field, WORDS("-", "->", "=>", "|"));
    if (!follows_mark && !memchr(field.data, '/', field.len))
        return false;

    /* What follows the status, as in `200 - 512`, is a size or a time. */
    before.len -= field.len;
    if (follows_mark && is_made_of(after_last(slice_trim(before), " "), DIGITS))
        return false;
    return !is_any(take_word_after(&after), WORDS("ms", "us", "s", "B", "kB", "KB", "bytes")) &&
           contains_any(slice_head(line, REQUEST_BYTES),
                        WORDS("HTTP", "GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD "));
}

/* As in 0.5, 0:12 or 200-300. */
static bool goes_on(Slice after)
{
    return after.len > 1 && after.data[0] != ' ' && g_ascii_isdigit(after.data[1]);
}

unsigned status_class(Slice line, Slice word)
{
    bool is_zero = slice_is(word, "0");
    bool fits_http = word.len == 3 && word.data[0] >= '1' && word.data[0] <= '5' &&
                     g_ascii_isdigit(word.data[1]) && g_ascii_isdigit(word.data[2]);
    Slice before = slice_head(line, (size_t)(word.data - line.data));
    Slice after = slice_skip(line, before.len + word.len);
    if (!(is_zero || fits_http) || goes_on(after) || ends_with(before, "."))
        return STATUS_OTHER;

    if (is_zero)
        return is_code(before) || counts_failures(before, after) ? STATUS_ZERO : STATUS_OTHER;
    if (is_code(before) || answers_request(line, before, after))
        return (unsigned)(word.data[0] - '0');
    return STATUS_OTHER;
}
