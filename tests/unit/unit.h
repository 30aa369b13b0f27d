/* What unit tests share. Each file mirrors a source file, and each test names a behaviour. */
#pragma once

#include "base/input.h"

#include <check.h>

void unit_register(const char *file, const TTest *const *test);

/* Defines a Check test, and adds it to the suite of its file. */
#define TEST(name)                                                                                 \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        unit_register(__FILE__, &name);                                                            \
    }                                                                                              \
    START_TEST(name)

#define assert_slice_eq(slice, expected)                                                           \
    do {                                                                                           \
        g_autofree char *actual_text = slice_dup(slice);                                           \
        ck_assert_str_eq(actual_text, expected);                                                   \
    } while (0)

#define assert_error_has(error, words)                                                             \
    ck_assert_msg((error) && strstr((error)->message, words), "expected '%s' in the error '%s'",   \
                  words, (error) ? (error)->message : "(none)")

/* An input called "sample" that holds @bytes. */
Input *unit_input(Slice bytes);
