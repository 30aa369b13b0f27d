/* A theme's file: its encoding, its lines and its colours. */
#include "ui/terminal/theme.h"
#include "tests/fuzz/fuzz.h"

#include "app/config_file.h"

static void check_colours(const Theme *theme, int colour_count)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Style style = theme_style(theme, role, colour_count);
        g_assert(style.foreground >= 0 && style.foreground <= colour_count);
        g_assert(style.background >= 0 && style.background <= colour_count);
    }
}

FUZZ(bytes)
{
    g_autofree char *path = fuzz_file("mine.theme", bytes);
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = config_read(path, mistakes);
    g_assert(text || mistakes->len == 1);

    Theme theme = *theme_plain();
    theme_parse(&theme, path, text ? slice_of_string(text) : bytes, mistakes);
    check_colours(&theme, 8);
    check_colours(&theme, 256);
    for (unsigned i = 0; i < mistakes->len; i++)
        g_assert(strstr(mistakes->pdata[i], "mine.theme"));
}
