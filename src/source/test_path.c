#include "source/test_path.h"

#include <glib.h>
#include <string.h>

static const char *const test_folders[] = {
    "t",          "__tests__", "regress", "gtest",  "googletest", "gmock",
    "googlemock", "cmocka",    "unity",   "cmock",  "catch2",     "doctest",
    "_deps",      "testify",   "ginkgo",  "gomega", NULL,
};

static const char *const frameworks[] = {
    "unity",        "unity_fixture",
    "unity_memory", "cmock",
    "cmocka",       "catch",
    "doctest",      "munit",
    "minunit",      "greatest",
    "acutest",      "cutest",
    "utest",        "catch_amalgamated",
    "gtest",        "gtest-all",
    "gtest_main",   "gmock",
    "gmock-all",    "gmock_main",
    "_testmain",    NULL,
};

static bool is_test_word(const char *word)
{
    static const char *const words[] = { "test",      "tests",    "unittest",  "unittests",
                                         "testsuite", "testutil", "testutils", "testlib",
                                         "conftest",  NULL };
    return g_strv_contains(words, word);
}

bool name_is_test(const char *name)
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

    /* A download is unpacked as "Catch2-3.4.0". */
    char *dash = strrchr(lower, '-');
    if (dash && g_ascii_isdigit(dash[1]) && strchr(dash, '.'))
        *dash = '\0';
    return g_strv_contains(list, lower);
}

TestSign path_test_sign(const char *path)
{
    /* g_strsplit() takes quadratic time under ASan, whose strstr() measures all the rest. */
    g_auto(GStrv) parts = g_strsplit_set(path, "/", -1);
    char **part = parts;
    bool is_rust = g_str_has_suffix(path, ".rs");
    for (; part[0] && part[1]; part++) {
        if (name_is_test(*part))
            return TEST_SIGN_FOLDER;
        if (is_named_in(*part, test_folders) || (is_rust && g_str_equal(*part, "benches")))
            return TEST_SIGN_FRAMEWORK;
    }
    if (!*part)
        return TEST_SIGN_NONE;

    char *ending = strrchr(*part, '.');
    if (ending)
        *ending = '\0';
    if (is_named_in(*part, frameworks) || g_str_has_suffix(path, "_test.go") ||
        (is_rust && g_str_equal(*part, "tests")))
        return TEST_SIGN_FRAMEWORK;
    return name_is_test(*part) || g_str_has_suffix(*part, ".spec") ? TEST_SIGN_NAME
                                                                   : TEST_SIGN_NONE;
}
