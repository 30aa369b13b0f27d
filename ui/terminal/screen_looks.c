#include "ui/terminal/screen_looks.h"

#include <term.h>

/* A bit of terminfo's ncv. The Linux console has it, and its dark grey is lost on its black. */
#define DIM_IS_A_COLOUR 16

int looks_start_colours(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() != OK || COLORS < 8)
        return 0;
    use_default_colors();

    /* Past 256, a terminal takes a colour's number for its red, green and blue. */
    return COLORS > 256 ? 8 : COLORS;
}

static attr_t look_of(const Style *style, int pair)
{
    static const attr_t emphases[EMPHASIS_COUNT] = { A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE };
    attr_t look = A_NORMAL;
    for (Emphasis emphasis = 0; emphasis < EMPHASIS_COUNT; emphasis++)
        look |= style->has[emphasis] ? emphases[emphasis] : 0;
    if (no_color_video > 0 && no_color_video & DIM_IS_A_COLOUR)
        look &= ~A_DIM;

    if ((style->foreground || style->background) &&
        init_pair((short)pair, (short)(style->foreground - 1), (short)(style->background - 1)) ==
            OK)
        look |= (attr_t)COLOR_PAIR(pair);
    return look;
}

/* A selection that is only a background goes behind each role's own colour. */
static Style style_when_selected(const Style *style, const Style *selected, const Style *text)
{
    if (selected->background == text->background || selected->foreground != text->foreground ||
        selected->has[EMPHASIS_REVERSE])
        return *selected;

    Style mixed = *style;
    mixed.background =
        style->background == text->background ? selected->background : style->background;
    for (Emphasis emphasis = 0; emphasis < EMPHASIS_COUNT; emphasis++)
        mixed.has[emphasis] |= selected->has[emphasis];
    return mixed;
}

Looks looks_of_theme(const Theme *theme, int colours)
{
    theme = colours ? theme : theme_plain();
    Style text = theme_style(theme, ROLE_TEXT, colours);
    Style selected = theme_style(theme, ROLE_SELECTED, colours);
    Looks looks;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Style style = theme_style(theme, role, colours);
        Style mixed = role == ROLE_MATCH ? style : style_when_selected(&style, &selected, &text);
        looks.usual[role] = look_of(&style, 1 + (int)role);
        looks.selected[role] = look_of(&mixed, 1 + ROLE_COUNT + (int)role);
    }
    return looks;
}
