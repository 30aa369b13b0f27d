#include "record/stored_command.h"

#include "base/secrets.h"
#include "tests/unit/unit.h"

static char *environment[] = { "B_TOKEN=made up'1", "A_TOKEN=made up'1", "HOME=/home/me", NULL };

static char *stored(const char *typed)
{
    g_auto(GStrv) parsed = NULL;
    ck_assert(g_shell_parse_argv(typed, NULL, &parsed, NULL));
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (char **word = parsed; *word; word++)
        g_ptr_array_add(words, *word);
    return stored_command_from_words(words, environment);
}

TEST(a_command_is_kept_without_its_secrets)
{
    const TextCase cases[] = {
        { "make check ''", "make check ''" },
        { "up \"made up'1\"", "up \"$A_TOKEN\"" },
        { "sh -c \"up made up'1 -v\"", "sh -c 'up '\"$A_TOKEN\"' -v'" },
        { "up --password word -v", "up --password '********' -v" },
        { "env 'DB_PASSWORD=two words' make", "env 'DB_PASSWORD=********' make" },
        { "sh -c 'A_KEY=made-up make'", "sh -c 'A_KEY=******** make'" },
        { "mysql -u me -pmade-up", "mysql -u me '-p********'" },
        { "up --auth basic --token-file a1/b2.txt", "up --auth basic --token-file a1/b2.txt" },
        { "pytest tests/token.py::test_1 -k token", "pytest tests/token.py::test_1 -k token" },
        { "sh -c 'up --token $TOKEN'", "sh -c 'up --token $TOKEN'" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(stored(c->given), c->expected);
}

/* An export must keep it too, or its green runs would be no baselines. */
TEST(any_words_come_back_from_the_kept_command_and_masking_leaves_it_alone)
{
    const char *const pieces[] = { "made up'1",    "'",  "\"", "\\", " ", "$HOME",
                                   "\"$A_TOKEN\"", "\n", "x",  "#" };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(SecretMasker) masker = secret_masker_new();
    for (int round = 0; round < 100; round++) {
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        for (int i = 0; i < 3; i++) {
            GString *word = g_string_new(NULL);
            for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
                g_string_append(word, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
            g_ptr_array_add(words, g_string_free(word, false));
        }

        g_autofree char *command = stored_command_from_words(words, environment);
        ck_assert_ptr_null(strstr(command, "made up"));
        assert_new_str_eq(secret_masker_text(masker, command), command);
        g_auto(GStrv) back = stored_command_to_words(command, environment, NULL);
        ck_assert_uint_eq(g_strv_length(back), words->len);
        for (unsigned i = 0; i < words->len; i++)
            ck_assert_str_eq(back[i], words->pdata[i]);
    }
}

TEST(what_must_be_supplied_is_named)
{
    const TextCase cases[] = {
        { "up \"$C_TOKEN\" \"$A_TOKEN\" \"$D_KEY\"", "set C_TOKEN, D_KEY in the environment" },
        { "up --password '********'", "the secret in place of ********" },
        { "up 'unclosed", "damaged" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(stored_command_to_words(c->given, environment, &error));
        ck_assert_ptr_nonnull(strstr(error->message, c->expected));
    }
}
