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
