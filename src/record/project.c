#include "record/project.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char *const test_folders[] = {
    "t",     "regress", "gtest",  "googletest", "gmock", "googlemock", "cmocka",
    "unity", "cmock",   "catch2", "doctest",    "_deps", NULL,
};

static const char *const frameworks[] = {
    "unity", "unity_fixture", "unity_memory", "cmock",   "cmocka", "catch", "doctest",
    "munit", "minunit",       "greatest",     "acutest", "cutest", "utest", NULL,
};

static bool is_test_word(const char *word)
{
    static const char *const words[] = { "test",      "tests",     "unittest",
                                         "unittests", "testsuite", "testutil",
                                         "testutils", "testlib",   NULL };
    return g_strv_contains(words, word);
}

/* "test", "test_parse", "parse-tests" or "ParseTest", but not "testing", "latest" or "contest". */
static bool has_test_word(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, "-_.0123456789", -1);
    unsigned count = g_strv_length(words);
    while (count > 1 && !*words[count - 1])
        count--;
    return count && (is_test_word(words[0]) || is_test_word(words[count - 1]) ||
                     g_str_has_suffix(name, "Test") || g_str_has_suffix(name, "Tests"));
}

static bool is_named_in(const char *name, const char *const *list)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(list, lower);
}

bool project_is_test_path(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    char **part = parts;
    for (; part[0] && part[1]; part++)
        if (has_test_word(*part) || is_named_in(*part, test_folders))
            return true;

    char *ending = *part ? strrchr(*part, '.') : NULL;
    if (ending)
        *ending = '\0';
    return *part && (has_test_word(*part) || is_named_in(*part, frameworks));
}

static char *relative_to(const char *root, const char *path)
{
    g_autofree char *folder =
        g_str_has_suffix(root, "/") ? g_strdup(root) : g_strconcat(root, "/", NULL);
    return g_str_has_prefix(path, folder) ? g_strdup(path + strlen(folder)) : NULL;
}

/* -ffile-prefix-map leaves paths that start anywhere: take the longest ending that exists. */
static char *find_mapped(const char *root, const char *file)
{
    for (const char *rest = file; rest; rest = strchr(rest + 1, '/')) {
        g_autofree char *joined = g_build_filename(root, rest, NULL);
        g_autofree char *path = g_canonicalize_filename(joined, NULL);
        char *inside = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? relative_to(root, path) : NULL;
        if (inside || !*rest)
            return inside;
    }
    return NULL;
}

char *project_path(const char *root, const char *compiled_in, const char *file)
{
    g_autofree char *whole = g_path_is_absolute(file) || !compiled_in
                                 ? g_strdup(file)
                                 : g_build_filename(compiled_in, file, NULL);
    if (!g_path_is_absolute(whole))
        return find_mapped(root, whole);

    /* A source that the build made and removed again has no real path. */
    char *real = realpath(whole, NULL);
    g_autofree char *path = real ? g_strdup(real) : g_canonicalize_filename(whole, NULL);
    free(real);
    return relative_to(root, path);
}
