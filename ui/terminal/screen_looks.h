/* A theme as curses attributes, within what the terminal can show. Only for an open screen. */
#pragma once

#include "ui/terminal/theme.h"

#include <curses.h>

typedef struct {
    attr_t usual[ROLE_COUNT], selected[ROLE_COUNT];
} Looks;

/* Starts colours, and says how many there are: 0 if there are too few, or the user wants none. */
int looks_start_colours(void);

/* Defines the colour pairs too. With no @colours, the theme is the plain one in any case. */
Looks looks_of_theme(const Theme *theme, int colours);
