#include "ui/terminal/editor.h"

#include "tests/unit/unit.h"

static void assert_command(const TextCase *c, bool must_wait)
{
    g_auto(GStrv) words = editor_command(c->given, "/a b;c", 12, must_wait, NULL);
    g_autofree char *joined = g_strjoinv("|", words);
    ck_assert_str_eq(joined, c->expected);
}

TEST(each_editor_is_given_the_line_in_its_own_way)
{
    const TextCase cases[] = {
        { "vi", "vi|+12|/a b;c" },
        { "emacs -nw", "emacs|-nw|+12|/a b;c" },
        { "'/my tools/edit' $HOME", "/my tools/edit|$HOME|+12|/a b;c" },
        { "env X=1 /usr/bin/code", "env|X=1|/usr/bin/code|--goto|/a b;c:12" },
        { "hx", "hx|/a b;c:12" },
        { "kate", "kate|--line|12|/a b;c" },
        { "ed", "ed|/a b;c" },
    };
    for (EACH(c, cases))
        assert_command(c, false);
}

TEST(an_editor_with_a_window_waits_while_it_has_a_copy)
{
    assert_command(&(TextCase){ "code", "code|--wait|--goto|/a b;c:12" }, true);
    assert_command(&(TextCase){ "nano", "nano|+12|/a b;c" }, true);
}
