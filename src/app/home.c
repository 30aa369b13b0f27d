/* GLib's own functions take a relative folder, and with no home they warn and fall back on "/". */
#include "app/home.h"

#include <glib.h>
#include <pwd.h>
#include <stdbool.h>
#include <unistd.h>

#define ACCOUNT_BYTES 16384

static const struct {
    const char *variable, *in_home;
} kinds[] = {
    [HOME_STATE] = { "XDG_STATE_HOME", ".local/state" },
    [HOME_DATA] = { "XDG_DATA_HOME", ".local/share" },
    [HOME_CACHE] = { "XDG_CACHE_HOME", ".cache" },
    [HOME_CONFIG] = { "XDG_CONFIG_HOME", ".config" },
};

static bool is_absolute(const char *path)
{
    return path && g_path_is_absolute(path);
}

static char *find_home(void)
{
    if (is_absolute(g_getenv("HOME")))
        return g_strdup(g_getenv("HOME"));

    g_autofree char *strings = g_malloc(ACCOUNT_BYTES);
    struct passwd account, *found = NULL;
    getpwuid_r(getuid(), &account, strings, ACCOUNT_BYTES, &found);
    return found && is_absolute(found->pw_dir) ? g_strdup(found->pw_dir) : NULL;
}

char *home_folder(HomeKind kind)
{
    const char *chosen = g_getenv(kinds[kind].variable);
    if (is_absolute(chosen))
        return g_build_filename(chosen, "culprit", NULL);
    g_autofree char *home = find_home();
    return home ? g_build_filename(home, kinds[kind].in_home, "culprit", NULL) : NULL;
}
