#include "ui/terminal/prompt.h"

#include "tests/unit/unit.h"

/* Presses @keys, which are named as in the action table, and returns the state after the last. */
static PromptState press(Prompt *prompt, const char *keys)
{
    PromptState state = PROMPT_EDITING;
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++) {
        Key key = { .is_text = g_utf8_strlen(*name, -1) == 1 || g_str_equal(*name, "Space") };
        g_strlcpy(key.name, *name, sizeof key.name);
        state = prompt_key(prompt, &key);
    }
    return state;
}

TEST(keys_edit_whole_characters_as_in_a_shell)
{
    const TextCase cases[] = {
        { "a Space b", "a b" },
        { "a é Backspace", "a" },
        { "é 日 Left x", "éx日" },
        { "é b Home Delete", "b" },
        { "a ^A Left Backspace ^E Right Delete b", "ab" },
        { "a Space b c Space ^W", "a " },
        { "a b c Left ^U", "c" },
        { "a b c Left Left ^K ^A ^Y", "bca" },
        { "a e \u0301 Left x", "axe\u0301" },
        { "e \u0301 b Home Delete", "b" },
        { "a F1", "a" },
    };
    for (EACH(c, cases)) {
        Prompt prompt;
        prompt_open(&prompt, "/");
        ck_assert_int_eq(press(&prompt, c->given), PROMPT_EDITING);
        ck_assert_str_eq(prompt.text->str, c->expected);
        prompt_close(&prompt);
    }
}

TEST(enter_accepts_and_escape_or_erasing_past_the_start_cancels)
{
    Prompt prompt;
    prompt_open(&prompt, "/");
    ck_assert_int_eq(press(&prompt, "Backspace"), PROMPT_CANCELLED);
    ck_assert_int_eq(press(&prompt, "a Esc"), PROMPT_CANCELLED);
    ck_assert_int_eq(press(&prompt, "Enter"), PROMPT_ENTERED);
    prompt_close(&prompt);
}

TEST(a_long_line_scrolls_to_keep_the_cursor_in_view)
{
    g_autoptr(Row) row = row_new(CHARSET_UTF8);
    Prompt prompt;
    prompt_open(&prompt, "/");
    press(&prompt, "a b c d e 日 f");
    ck_assert_int_eq(prompt_format(&prompt, 7, row), 5);
    ck_assert_str_eq(row->text->str, "/e日f");
    prompt_close(&prompt);
}

TEST(up_and_down_walk_the_history_and_come_back_to_the_draft)
{
    const TextCase cases[] = { { "a Up", "new" },
                               { "Up Up Up", "old" },
                               { "a Up Up Down Down Down", "a" } };
    g_autoptr(json_t) history = json_pack("[s, s]", "old", "new");
    for (EACH(c, cases)) {
        Prompt prompt;
        prompt_open(&prompt, ":");
        prompt.history = history;
        press(&prompt, c->given);
        ck_assert_str_eq(prompt.text->str, c->expected);
        prompt_close(&prompt);
    }
}

static void complete(Prompt *prompt, const char *one, const char *other)
{
    GPtrArray *choices = g_ptr_array_new();
    g_ptr_array_add(choices, (char *)one);
    g_ptr_array_add(choices, (char *)other);
    prompt_complete(prompt, 0, choices);
}

TEST(what_choices_have_in_common_splits_no_character_and_no_escape)
{
    const char *const cases[][3] = { { "ab", "ac", "a" },
                                     { "aé", "aè", "a" },
                                     { "a\\ b", "a\\'", "a" },
                                     { "\\\\a", "\\\\b", "\\\\" } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Prompt prompt;
        prompt_open(&prompt, ":");
        complete(&prompt, cases[i][0], cases[i][1]);
        ck_assert_str_eq(prompt.text->str, cases[i][2]);
        prompt_close(&prompt);
    }
}

TEST(tab_goes_round_the_choices_and_leaves_what_follows_the_cursor)
{
    Prompt prompt;
    prompt_open(&prompt, ":");
    ck_assert_int_eq(press(&prompt, "d z Left Tab"), PROMPT_WANTS_CHOICES);
    complete(&prompt, "d/a ", "d/b ");
    press(&prompt, "Tab Tab Tab Shift-Tab");
    ck_assert_str_eq(prompt.text->str, "d/b z");
    g_autofree char *shown = prompt_describe_choices(&prompt, 80);
    g_autofree char *narrow = prompt_describe_choices(&prompt, 1);
    ck_assert_str_eq(shown, "a  [b]");
    ck_assert_str_eq(narrow, "[b]");
    ck_assert_int_eq(press(&prompt, "x Tab"), PROMPT_WANTS_CHOICES);
    prompt_close(&prompt);
}
