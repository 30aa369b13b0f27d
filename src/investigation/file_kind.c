#include "investigation/file_kind.h"

#include "source/language.h"
#include "source/test_path.h"

static const char *const build_names[] = {
    "*Makefile*", "*.mk",           "configure.ac",       "*.m4",    "CMakeLists.txt",
    "*.cmake",    "meson.build",    "meson_options.txt",  "pom.xml", "*.gradle*",
    "Cargo.toml", "Cargo.lock",     "package*.json",      "go.mod",  "setup.py",
    "setup.cfg",  "pyproject.toml", "*requirements*.txt", "tox.ini", NULL,
};

static const char *const prose_names[] = {
    "*.md",          "*.rst",          "*.adoc",   "*.1",         "*.3",
    "README*",       "NEWS*",          "NOTES*",   "TODO*",       "CHANGE*",
    "ChangeLog*",    "HISTORY*",       "AUTHORS*", "CONTRIBUT*",  "LICEN*",
    "COPYING*",      ".gitignore",     ".mailmap", ".travis.yml", ".editorconfig",
    ".pre-commit-*", ".readthedocs.*", NULL,
};

static const char *const prose_folders[] = { "doc/*", "docs/*", ".github/*", NULL };

static bool matches_any(const char *const *patterns, const char *text)
{
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, text))
            return true;
    return false;
}

FileKind file_kind_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (matches_any(build_names, name))
        return FILE_BUILD;
    if (path_is_test(path))
        return FILE_TEST;
    if (language_find(path, slice_of(""))->blocks != BLOCKS_NONE)
        return FILE_SOURCE;
    return matches_any(prose_names, name) || matches_any(prose_folders, path) ? FILE_PROSE
                                                                              : FILE_OTHER;
}
