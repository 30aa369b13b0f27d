#include "logs/mask.h"

#include "tests/unit/unit.h"

static uint64_t hash_of(const char *line)
{
    g_autoptr(GString) masked = g_string_new(NULL);
    return mask_line(slice_of(line), masked);
}

static char *masked_text(const char *line)
{
    GString *masked = g_string_new(NULL);
    mask_line(slice_of(line), masked);
    return g_string_free(masked, false);
}

TEST(a_sentence_with_no_spaces_keeps_its_words)
{
    const TextCase cases[] = {
        { "订单27保存失败", "订单<*>保存失败" },
        { "3件のテストが失敗しました", "<*>件のテストが失敗しました" },
        { "无法打开/tmp/x余额不足", "无法打开<*>余额不足" },
        { "文件 /a/b不存在，请检查输入/输出", "文件 <*>/b不存在，请检查输入/输出" },
        { "took 12µs in /home/zoë/café.c", "took <*> in <*>/café.c" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(masked_text(c->given), c->expected);
}

TEST(a_status_of_another_class_is_a_difference)
{
    const char *const pairs[][2] = {
        { "HTTP 200", "HTTP 500" },
        { "\"GET /a HTTP/1.1\" 200 512", "\"GET /a HTTP/1.1\" 404 512" },
        { "GET /api/cart -> 200 (3 ms)", "GET /api/cart -> 503 (3 ms)" },
        { "| 200 | 1ms | GET \"/a\"", "| 500 | 1ms | GET \"/a\"" },
        { "done statusCode=204", "done statusCode=401" },
        { "exit code 0", "exit code 1" },
        { "worker exited with 0.", "worker exited with -11." },
        { "rc=0", "rc=137" },
        { "12 passed, 0 failed", "9 passed, 3 failed" },
        { "0 tests failed", "200 tests failed" },
        { "Failures: 0, Errors: 2", "Failures: 2, Errors: 0" },
    };
    for (EACH(pair, pairs))
        ck_assert_msg(hash_of((*pair)[0]) != hash_of((*pair)[1]), "%s", (*pair)[1]);
}

TEST(other_numbers_are_no_difference)
{
    const char *const pairs[][2] = {
        { "HTTP 200", "HTTP 204" },
        { "\"GET /a HTTP/1.1\" 200 312", "\"GET /a HTTP/1.1\" 200 0" },
        { "GET /a 200 - 312", "GET /a 200 - 512" },
        { "GET /a 250 ms", "GET /a 480 ms" },
        { "exit code 1", "exit code 2" },
        { "12 passed, 0 failed", "0 passed, 0 failed" },
        { "150 failed", "250 failed" },
        { "error 0.25", "error 1.25" },
        { "read 0 rows", "read 500 rows" },
    };
    for (EACH(pair, pairs))
        ck_assert_msg(hash_of((*pair)[0]) == hash_of((*pair)[1]), "%s", (*pair)[1]);
}

/* The plain definition of masking, a character at a time. */

typedef struct {
    GString *out;
    size_t value_end; /* 0 for none */
} Plain;

static size_t letter_length(const char *at)
{
    return g_ascii_isalnum(*at) ? 1 : 2 * ((*at & 0xe0) == 0xc0);
}

static size_t path_letter_length(const char *at)
{
    return *at && strchr("/.-_@+~%\\", *at) ? 1 : letter_length(at);
}

static const char *before(const Plain *plain, size_t place)
{
    return place ? g_utf8_prev_char(plain->out->str + place) : "";
}

static void plain_hide(Plain *plain)
{
    GString *out = plain->out;
    if (*before(plain, out->len) == '-' && !letter_length(before(plain, out->len - 1)) &&
        !(plain->value_end && plain->value_end == out->len - 1))
        g_string_truncate(out, out->len - 1);
    if (plain->value_end && out->len == plain->value_end + 1 &&
        strchr(".:-/,_+", out->str[plain->value_end]))
        g_string_truncate(out, plain->value_end);
    else
        plain->value_end = g_string_append(out, WILDCARD)->len;
}

static const char *plain_word(Plain *plain, const char *at)
{
    size_t length = 0;
    while (letter_length(at + length))
        length += letter_length(at + length);
    g_autofree char *word = g_strndup(at, length);
    bool continues = plain->value_end && plain->out->len == plain->value_end + 1 &&
                     strchr("-:", plain->out->str[plain->value_end]);
    bool is_hex = strspn(word, "abcdefABCDEF") == length;
    if (strpbrk(word, G_CSET_DIGITS) ||
        (is_hex && (length >= 7 || (continues && length % 2 == 0))) || g_str_equal(word, "Mon") ||
        g_str_equal(word, "Dec"))
        plain_hide(plain);
    else
        g_string_append(plain->out, word);
    return at + length;
}

static const char *plain_slash(Plain *plain, const char *at)
{
    const char *end = at, *last = at, *previous = before(plain, plain->out->len);
    for (; path_letter_length(end); end += path_letter_length(end))
        last = *end == '/' && path_letter_length(end + 1) ? end : last;
    bool follows_name =
        path_letter_length(previous) || (plain->value_end && plain->value_end == plain->out->len);
    bool follows_flag = g_ascii_isupper(*previous) && *before(plain, plain->out->len - 1) == '-';
    if (last == at || (follows_name && !follows_flag)) {
        g_string_append_c(plain->out, '/');
        return at + 1;
    }

    plain->value_end = 0;
    plain_hide(plain);
    if (last == at + 4 && g_str_has_prefix(at, "/tmp"))
        return end;
    g_string_append_c(plain->out, '/');
    return last + 1;
}

static char *plain_mask(const char *at)
{
    Plain plain = { g_string_new(NULL) };
    while (*at) {
        if (letter_length(at)) {
            at = plain_word(&plain, at);
        } else if (*at == '/') {
            at = plain_slash(&plain, at);
        } else if (g_ascii_isspace(*at)) {
            at += strspn(at, " \t");
            g_string_append_c(plain.out, ' ');
        } else {
            g_string_append_c(plain.out, *at++);
        }
    }
    return g_string_free(plain.out, false);
}

TEST(vectors_give_what_the_plain_definition_does)
{
    static const char *const pieces[] = {
        " ",    " ",   " ",    "  ",   "\t",   "/",     "/",
        "/tmp", "-",   "-I",   ":",    ".",    "_",     "(",
        "\\",   "7",   "0",    "é",    "失",   "Mon",   "Dec",
        "The",  "x",   "g",    "a",    "F",    "be",    "face",
        "@",    "`{[", "\x7f", "word", "long", "words", "quitealongwordindeed",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 40); count > 0; count--)
            g_string_append(line, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *actual = masked_text(line->str);
        g_autofree char *expected = plain_mask(g_strstrip(line->str));
        if (!g_str_equal(actual, expected))
            ck_abort_msg("'%s' gave '%s', not '%s'", line->str, actual, expected);
    }
}
