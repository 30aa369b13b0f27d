/*
 * The terminal: the only code that speaks to curses. It belongs to the main thread, and there is
 * one at a time.
 */
#pragma once

#include "ui/row.h"

typedef struct Screen Screen;

typedef struct {
    int width, height;
} Size;

/* A key by the name that the action table uses: "j", "^F", "Enter", "Down". */
typedef struct {
    char name[12];
    bool is_text; /* it types a character: its name, or a space if that is "Space" */
} Key;

/* Whether there is a terminal to read keys from, even if standard input is a pipe. */
bool screen_has_keyboard(void);

Screen *screen_open(const Theme *theme, GError **error);
void screen_close(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_close)

/* Takes effect with the next frame. Without colours, the theme is the plain one in any case. */
void screen_set_theme(Screen *screen, const Theme *theme);

/* The descriptor to poll for keys. */
int screen_keyboard(const Screen *screen);

/* Takes a key that is waiting, if there is one. */
bool screen_read_key(Screen *screen, Key *key);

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
