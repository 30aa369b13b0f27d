#include "git/config.h"

#include "git/internal.h"

#include <pwd.h>

#define PREFIX "%(prefix)/"

typedef struct {
    git_repository *handle;
    const char *key;
    GPtrArray *values;
} Search;

/* Set once, before any thread starts, as libgit2's own options are. */
static char **git_environment;

void repo_use_environment(char **environment)
{
    g_assert(!git_environment);
    git_environment = environment;
}

const char *config_variable(const char *name)
{
    return g_environ_getenv(git_environment, name);
}

/* The section and the name have no case, but a subsection between them has. */
static bool is_key(const char *given, const char *key)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    g_assert(first);
    return g_ascii_strcasecmp(given, key) == 0 &&
           strncmp(given + (first - key), first, (size_t)(last - first)) == 0;
}

static void take(Search *search, const char *key, const char *value)
{
    if (!is_key(key, search->key))
        return;
    if (value && *value)
        g_ptr_array_add(search->values, g_strdup(value));
    else
        g_ptr_array_set_size(search->values, 0);
}

static int take_entry(const git_config_entry *entry, void *search)
{
    take(search, entry->name, entry->value);
    return 0;
}

/* With the files that it includes. */
static void read_file(Search *search, const char *path)
{
    g_autoptr(git_config) config = NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) && git_config_new(&config) == 0 &&
        git_config_add_file_ondisk(config, path, GIT_CONFIG_LEVEL_APP, search->handle, false) == 0)
        git_config_foreach(config, take_entry, search);
}

static void read_file_in(Search *search, const char *folder, const char *name)
{
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    read_file(search, path);
}

static bool is_true(const char *text)
{
    int value = 0;
    return text && git_config_parse_bool(&value, text) == 0 && value;
}

static void read_system(Search *search)
{
    g_auto(git_buf) usual = { 0 };
    if (is_true(config_variable("GIT_CONFIG_NOSYSTEM")))
        return;
    if (config_variable("GIT_CONFIG_SYSTEM"))
        read_file(search, config_variable("GIT_CONFIG_SYSTEM"));
    else if (git_config_find_system(&usual) == 0)
        read_file(search, usual.ptr);
}

static void read_global(Search *search)
{
    const char *xdg = config_variable("XDG_CONFIG_HOME");
    if (config_variable("GIT_CONFIG_GLOBAL")) {
        read_file(search, config_variable("GIT_CONFIG_GLOBAL"));
        return;
    }
    if (xdg && *xdg)
        read_file_in(search, xdg, "git/config");
    else
        read_file_in(search, config_variable("HOME"), ".config/git/config");
    read_file_in(search, config_variable("HOME"), ".gitconfig");
}

static void read_repository(Search *search)
{
    g_autoptr(git_config) config = NULL;
    int has_own = 0;
    read_file_in(search, git_repository_commondir(search->handle), "config");
    if (git_repository_config(&config, search->handle) == 0 &&
        git_config_get_bool(&has_own, config, "extensions.worktreeConfig") == 0 && has_own)
        read_file_in(search, git_repository_path(search->handle), "config.worktree");
}

static void take_passed(Search *search, const char *key, const char *value)
{
    take(search, key, value);
    g_autofree char *path = value && is_key(key, "include.path") ? config_expand_path(value) : NULL;
    if (path && g_path_is_absolute(path))
        read_file(search, path);
}

static void read_counted(Search *search)
{
    const char *text = config_variable("GIT_CONFIG_COUNT");
    guint64 count = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &count, NULL))
        return;
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *key = g_strdup_printf("GIT_CONFIG_KEY_%u", i);
        g_autofree char *value = g_strdup_printf("GIT_CONFIG_VALUE_%u", i);
        if (!config_variable(key) || !config_variable(value))
            return;
        take_passed(search, config_variable(key), config_variable(value));
    }
}

/* git -c leaves a list of 'key'='value', or of 'key=value', quoted as for a shell. */
static void read_parameters(Search *search)
{
    const char *text = config_variable("GIT_CONFIG_PARAMETERS");
    g_auto(GStrv) words = NULL;
    if (!text || !g_shell_parse_argv(text, NULL, &words, NULL))
        return;
    for (char **word = words; *word; word++) {
        char *value = strchr(*word, '=');
        if (value)
            *value++ = '\0';
        take_passed(search, *word, value);
    }
}

GPtrArray *config_list(git_repository *handle, const char *key)
{
    Search search = { handle, key, g_ptr_array_new_with_free_func(g_free) };
    read_system(&search);
    read_global(&search);
    if (handle)
        read_repository(&search);
    read_counted(&search);
    read_parameters(&search);
    return search.values;
}

char *config_last(git_repository *handle, const char *key)
{
    g_autoptr(GPtrArray) values = config_list(handle, key);
    return values->len ? g_strdup(values->pdata[values->len - 1]) : NULL;
}

static char *under_prefix(const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *found = g_find_program_in_path("git");
    g_autofree char *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return NULL;

    /* git puts its folder of helpers, PREFIX/lib/git-core, first in the PATH of what it starts. */
    g_autofree char *folder = g_path_get_dirname(program);
    const char *up = g_str_has_suffix(folder, "/git-core") ? "../.." : "..";
    g_autofree char *prefix = g_canonicalize_filename(up, folder);
    return g_build_filename(prefix, path, NULL);
}

char *config_expand_path(const char *value)
{
    if (g_str_has_prefix(value, PREFIX))
        return under_prefix(value + strlen(PREFIX));
    if (*value != '~')
        return g_strdup(value);

    const char *rest = value + strcspn(value, "/");
    g_autofree char *user = g_strndup(value + 1, (size_t)(rest - value - 1));
    if (!*user)
        return config_variable("HOME") ? g_strconcat(config_variable("HOME"), rest, NULL) : NULL;

    struct passwd entry, *found = NULL;
    char strings[4096];
    getpwnam_r(user, &entry, strings, sizeof strings, &found);
    return found ? g_strconcat(found->pw_dir, rest, NULL) : NULL;
}
