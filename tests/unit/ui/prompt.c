#include "ui/prompt.h"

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
