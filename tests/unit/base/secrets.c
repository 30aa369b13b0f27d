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
        { "ENV DB_PASSWORD made-up", "ENV DB_PASSWORD ********" },
        { "Step 4/9 : ENV A_TOKEN \"made up\"", "Step 4/9 : ENV A_TOKEN \"********\"" },
        { "aws configure set secret_key made-up", "aws configure set secret_key ********" },
        { "#define API_KEY \"made-up-12345\"", "#define API_KEY \"********\"" },
        { "const apiKey = `made-up-12345`;", "const apiKey = `********`;" },
        { "password: str = 'made-up'", "password: str = '********'" },
        { "DB_PASSWORD ?= made-up", "DB_PASSWORD ?= ********" },
        { "<add key=\"ApiKey\" value=\"made-up\"/>", "<add key=\"ApiKey\" value=\"********\"/>" },
        { "{\"name\":\"A_TOKEN\",\"value\":\"made-up\"}",
          "{\"name\":\"A_TOKEN\",\"value\":\"********\"}" },
        { "ghp_xxxxxxxx\033]8;;http://x/\033\\xxxxxxxxxxxx.", "********." },
        { "\033]8;;http://x/?token=made-up\033\\here",
          "\033]8;;http://x/?token=********\033\\here" },
        { "https://me:made@up@example.com/", "https://me:********@example.com/" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(masked(c->given), c->expected);
}

TEST(each_place_is_found_by_its_cues)
{
    /* What comes before the secret, and what after. */
    const char *const places[][2] = {
        { "https:\\/\\/me:", "@example.com" },
        { "https://", "@example.com" },
        { "hooks.slack.com/services/", "" },
        { "discord.com/api/webhooks/", "" },
        { "office.com/webhookb2/", "" },
        { "/x?SIG=", "" },
        { "/x?a=1&X-Amz-Signature=", "" },
        { "/x?key=", "" },
        { "a%26token%3D", "%26b" },
        { "AUTHORIZATION: Basic ", "" },
        { "sent Bearer ", "" },
        { "curl -su me:", " x" },
        { "mysql -u me -p", "" },
        { "mariadb -p", "" },
        { "sshpass -p ", " ssh" },
        { "buildah login -u me -p ", " x" },
        { "twine upload -u me -p ", " dist/*" },
        { "mongosh -p ", "" },
        { "sqlcmd -U sa -P ", "" },
        { "ldapsearch -w ", "" },
        { "dotnet nuget push a.nupkg -k ", "" },
        { "redis-cli -a ", "" },
        { "cargo login ", "" },
        { "mvn -Dsonar.login=", "" },
        { "echo ", " | docker login --password-stdin" },
        { "openssl rsa -passin pass:", "" },
        { "::add-mask::", "" },
        { "machine a login b password ", "" },
        { "the token is ", "" },
        { "the API key ", "" },
        { "the secret ", "" },
        { "Server=a;Pwd=", ";" },
        { "IDENTIFIED BY '", "'" },
        { "WITH PASSWORD '", "'" },
        { "get(url, auth=('me', '", "'))" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *given =
            g_strjoin("MadeUp0MadeUp1MadeUp2", places[i][0], places[i][1], NULL);
        g_autofree char *expected = g_strjoin("********", places[i][0], places[i][1], NULL);
        assert_new_str_eq(masked(given), expected);
    }
    assert_new_str_eq(masked("Cookie: id=made-up-1"), "Cookie: ********");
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
        "A_TOKEN=`cat token1.txt` make; expected token: `identifier`",
        "ENV A_TOKEN $A_TOKEN",
        "#define TOKEN_LAST 1000000000",
        "twine upload dist/* && mkdir -p build",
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
