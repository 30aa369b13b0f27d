/* What unit tests share. Each file mirrors a source file, and each test names a behaviour. */
#pragma once

#include "base/input.h"

#include <check.h>

void unit_register(const char *file, const TTest *const *test);

/* Defines a Check test, and adds it to the suite of its file. */
#define TEST(name)                                                                                 \
    static const TTest *(name);                                                                    \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        unit_register(__FILE__, &(name));                                                          \
    }                                                                                              \
    START_TEST(name)

/* The head of a for loop that points @item at each element of the array @table. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares @item.
#define EACH(item, table)                                                                          \
    __typeof__(&(table)[0]) item = (table);                                                        \
    item < (table) + G_N_ELEMENTS(table);                                                          \
    item++
// NOLINTEND(bugprone-macro-parentheses)

/* All the bytes of a string literal, NULs too. */
#define BYTES(literal) ((Slice){ (literal), sizeof(literal) - 1 })

/* A row of a table of cases. */
typedef struct {
    const char *given, *expected;
} TextCase;

/* Compares a string that the caller owns, and frees it. */
#define assert_new_str_eq(text, expected)                                                          \
    do {                                                                                           \
        g_autofree char *actual_text = (text);                                                     \
        ck_assert_str_eq(actual_text, expected);                                                   \
    } while (0)

#define assert_slice_eq(slice, expected) assert_new_str_eq(slice_dup(slice), expected)

#define assert_error_has(error, words)                                                             \
    ck_assert_msg((error) && strstr((error)->message, words), "expected '%s' in the error '%s'",   \
                  words, (error) ? (error)->message : "(none)")

/* An input called "sample" that holds @bytes. */
Input *unit_input(Slice bytes);

/* The strings in @lines, each ended by a line feed. */
char *unit_join_lines(const GPtrArray *lines);
