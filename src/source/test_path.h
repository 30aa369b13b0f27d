/* Tells a project's tests from its product, by the names of their files. */
#pragma once

#include <stdbool.h>

typedef enum {
    TEST_SIGN_NONE,
    TEST_SIGN_NAME, /* the weakest: hit_test.c may be the product's */
    TEST_SIGN_FOLDER,
    TEST_SIGN_FRAMEWORK, /* a framework's own file, or what its rules make a test */
} TestSign;

/* "test", "test_parse", "parse-tests" or "ParseTest", but not "testing", "latest" or "contest". */
bool name_is_test(const char *name);

/* What marks @path, from the project's root, as a test, a helper of one or a framework. */
TestSign path_test_sign(const char *path);

static inline bool path_is_test(const char *path)
{
    return path_test_sign(path) != TEST_SIGN_NONE;
}
