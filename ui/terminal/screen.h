/*
 * What the terminal shows. Only this and the keyboard speak to curses. It belongs to the main
 * thread, and there is one at a time.
 */
#pragma once

#include "ui/terminal/keyboard.h"
#include "ui/terminal/row.h"

typedef struct Screen Screen;

typedef struct {
    int width, height;
} Size;

/* Whether there is a terminal to read, and TERM does not say that it cannot move its cursor. */
bool screen_can_open(void);

Screen *screen_open(const Theme *theme, GError **error);
void screen_close(Screen *screen);

/* Takes effect with the next frame. Without colours, the theme is the plain one in any case. */
void screen_set_theme(Screen *screen, const Theme *theme);

Keyboard *screen_keyboard(const Screen *screen);

/* The terminal that keys come from. */
int screen_descriptor(const Screen *screen);

/* What the terminal is taken for, which is not TERM if that is unknown. */
const char *screen_type(void);

/* Between these two the terminal is as it was found, for another program to use. */
void screen_leave(Screen *screen);
void screen_return(Screen *screen);

/* Gives up on a terminal that takes no output, so that no write blocks. Safe in a handler. */
void screen_abandon(void);

/* Sends one of xterm's extensions that draws nothing; false on a terminal that might print it. */
bool screen_send(const Screen *screen, const char *sequence);

/* The terminal's size at this moment; 0 by 0 if it does not tell. */
Size screen_size(void);

/* A frame is drawn whole between these two, and curses sends only what differs from the last. */
Size screen_begin(Screen *screen);
void screen_show(Screen *screen);

/* Draws @row, which must fit, from column @x; as selected, and @selected cells wide, unless 0. */
void screen_put(Screen *screen, int y, int x, const Row *row, int selected);

/* Lines to the right of a cell, and down from it. Where they meet, they are joined. */
void screen_rule(Screen *screen, int y, int x, int width);
void screen_divider(Screen *screen, int y, int x, int height);

/* Shows the cursor there in this frame. */
void screen_place_cursor(Screen *screen, int y, int x);

/* Makes the next frame repaint every cell. */
void screen_forget(Screen *screen);
