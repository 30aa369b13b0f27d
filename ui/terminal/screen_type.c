#include "ui/terminal/screen_type.h"

#include <curses.h>
#include <glib.h>
#include <term.h>
#include <unistd.h>

/* Nearly every terminal in use understands this much. */
#define FALLBACK_TYPE "vt100"

typedef enum {
    TYPE_UNKNOWN,
    TYPE_UNFIT,
    TYPE_FIT,
} Fitness;

static const char *const emulators[] = {
    "alacritty", "contour", "foot", "ghostty", "gnome", "iTerm", "iTerm2", "kitty",
    "konsole",   "mintty",  "ms",   "putty",   "rio",   "rxvt",  "screen", "st",
    "tmux",      "vscode",  "vte",  "wezterm", "xterm", NULL,
};

static const char *own_type(void)
{
    const char *type = g_getenv("TERM");
    return type ? type : "";
}

static Fitness fitness_of(const char *type)
{
    int found = 0;
    if (setupterm(type, STDOUT_FILENO, &found) != OK)
        return found == 1 ? TYPE_UNFIT : TYPE_UNKNOWN;

    Fitness fitness = cursor_address ? TYPE_FIT : TYPE_UNFIT;
    del_curterm(cur_term);
    return fitness;
}

bool screen_type_is_fit(void)
{
    return fitness_of(own_type()) != TYPE_UNFIT;
}

/* By terminfo's convention, xterm-kitty and screen.xterm are variants of what they start with. */
char *screen_type_choose(void)
{
    g_autofree char *type = g_strdup(own_type());
    for (size_t end = strlen(type); end > 0; end--) {
        if (type[end] && !strchr("-.", type[end]))
            continue;
        type[end] = '\0';
        if (fitness_of(type) == TYPE_FIT)
            return g_steal_pointer(&type);
    }
    return g_strdup(FALLBACK_TYPE);
}

bool screen_type_is_emulator(void)
{
    const char *type = own_type();
    g_autofree char *family = g_strndup(type, strcspn(type, "-."));
    return g_strv_contains(emulators, family) && !strstr(type, ".linux");
}
