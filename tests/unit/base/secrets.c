#include "base/secrets.h"

#include "tests/unit/unit.h"

static char *masked(const char *text)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    return secret_masker_text(masker, text);
}

TEST(a_secret_is_hidden_and_its_surroundings_kept)
{
    const TextCase cases[] = {
        { "using ghp_xxxxxxxxxxxxxxxxxxxx now", "using ******** now" },
        { "key AKIAXXXXXXXXXXXXXXXX.", "key ********." },
        { "https://me:made-up@example.com/x", "https://me:********@example.com/x" },
        { "Authorization: Bearer made.up.value", "Authorization: Bearer ********" },
        { "DB_PASSWORD=made-up make", "DB_PASSWORD=******** make" },
        { "{\"api_key\": \"made up\"}", "{\"api_key\": \"********\"}" },
        { "login --token made-up -v", "login --token ******** -v" },
        { "gh\033[1mp_xxxxxxxxxx\033[0mxxxxxxxxxx.", "********\033[1m\033[0m." },
        { "\\u001b[1mpassword\\u001b[0m=made-up", "\\u001b[1mpassword\\u001b[0m=********" },
        { "password  = made-up", "password  = ********" },
        { "{'Authorization': 'Basic bWFkZTp1cA=='}", "{'Authorization': 'Basic ********'}" },
        { "{\\\"password\\\":\\\"made up\\\"}", "{\\\"password\\\":\\\"********\\\"}" },
        { "DB_PASS=made-up secretKey: made-up", "DB_PASS=******** secretKey: ********" },
        { "<password>made-up</password>", "<password>********</password>" },
        { "['--api-key', 'made-up']", "['--api-key', '********']" },
        { "/x?access_token=made-up&page=2", "/x?access_token=********&page=2" },
        { "https://me:made@up@example.com/", "https://me:********@example.com/" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(masked(c->given), c->expected);
}

TEST(ordinary_lines_are_left_alone)
{
    const char *const lines[] = {
        "error: unexpected token ';'",
        "Token::parse failed",
        "commit 0123456789abcdef0123456789abcdef01234567",
        "https://example.com:8080/path",
        "PASS: test_parse_2",
        "src/token.c:12:3: error: unexpected token: identifier",
        "token = next_token(text)",
        "password: str = None",
        "Cache key: linux-1234567890ab, max_tokens=100000000",
        "curl -u 'me:'\"$A_TOKEN\" --token=\"$A_TOKEN\" --password '********'",
    };
    for (EACH(line, lines))
        assert_new_str_eq(masked(*line), *line);
}

TEST(a_private_key_is_hidden_up_to_its_end)
{
    assert_new_str_eq(masked("-----BEGIN PRIVATE KEY-----\nAAAABBBBCCCCDDDD\n"
                             "-----END PRIVATE KEY-----\nAAAABBBBCCCCDDDD\n"),
                      "-----BEGIN PRIVATE KEY-----\n********\n"
                      "-----END PRIVATE KEY-----\nAAAABBBBCCCCDDDD\n");
}

TEST(a_name_is_a_secrets_by_its_words)
{
    const char *const secret[] = { "GH_TOKEN",  "PGPASSWORD",           "MYSQL_PWD",
                                   "apiKey",    "SECRET_KEY_BASE",      "SLACK_WEBHOOK_URL",
                                   "--db-pass", "AWS_SECRET_ACCESS_KEY" };
    const char *const open[] = { "PWD",         "SSH_AUTH_SOCK", "TOKENIZERS_PARALLELISM",
                                 "PUBLIC_KEY",  "A_TOKEN_FILE",  "GIT_AUTHOR_NAME",
                                 "SSH_ASKPASS", "--no-password", "" };
    for (EACH(name, secret))
        ck_assert_msg(secrets_is_secret_name(*name), "%s", *name);
    for (EACH(name, open))
        ck_assert_msg(!secrets_is_secret_name(*name), "%s", *name);
}
