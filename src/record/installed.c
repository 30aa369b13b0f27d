#include "record/installed.h"

#include "base/folder.h"
#include "base/pattern.h"

#include <sys/stat.h>

#define MOST_BYTES (32 << 20)
#define DEFAULT_PATH "/bin:/usr/bin"

char *installed_read(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    char *text = NULL;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        status.st_size <= MOST_BYTES)
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

char *installed_extract(const char *folder, const char *name, const char *pattern)
{
    g_autofree char *text = installed_read(folder, name);
    if (!text)
        return NULL;
    g_autofree char *source = g_strconcat("(?m)", pattern, NULL);
    g_autoptr(Pattern) compiled = pattern_builtin(source);
    return pattern_find(compiled, slice_of(text), 0) ? slice_dup(pattern_group(compiled, 1)) : NULL;
}

bool installed_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *installed_prefix(const char *program)
{
    g_autofree char *bin = g_path_get_dirname(program);
    return g_path_get_dirname(bin);
}

static bool is_program(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

static bool is_compiler_cache(const char *path)
{
    g_autofree char *real = real_path(path);
    return g_str_has_suffix(real, "/ccache") || g_str_has_suffix(real, "/sccache");
}

/* The program that the shim in @home/shims stands for; it need not exist. */
static char *behind_pyenv(const CommandContext *context, const char *home, const char *name)
{
    static const char first_version[] = "^([\\w.+-]+)";
    const char *chosen = g_environ_getenv(context->environment, "PYENV_VERSION");
    g_autofree char *version = chosen ? g_strndup(chosen, strcspn(chosen, ":")) : NULL;
    if (!version)
        version = installed_extract(context->folder, ".python-version", first_version);
    if (!version)
        version = installed_extract(context->root, ".python-version", first_version);
    if (!version)
        version = installed_extract(home, "version", first_version);
    return g_build_filename(home, "versions", version ? version : "system", "bin", name, NULL);
}

static char *find_in(const CommandContext *context, const char *entry, const char *name)
{
    g_autofree char *folder = g_canonicalize_filename(entry, context->folder);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!is_program(path) || is_compiler_cache(path))
        return NULL;
    if (!g_str_has_suffix(folder, "pyenv/shims"))
        return g_steal_pointer(&path);

    g_autofree char *home = g_path_get_dirname(folder);
    g_autofree char *meant = behind_pyenv(context, home, name);
    return is_program(meant) ? g_steal_pointer(&meant) : NULL;
}

char *installed_find(const CommandContext *context, const char *name)
{
    if (strchr(name, '/')) {
        g_autofree char *path = g_canonicalize_filename(name, context->folder);
        return is_program(path) ? g_steal_pointer(&path) : NULL;
    }

    const char *search = g_environ_getenv(context->environment, "PATH");
    g_auto(GStrv) entries = g_strsplit(search ? search : DEFAULT_PATH, ":", -1);
    char *found = NULL;
    for (char **entry = entries; *entry && !found; entry++)
        found = find_in(context, *entry, name);
    return found;
}
