#include "similar/passage.h"

#include "tests/unit/unit.h"

TEST(a_hunk_is_its_old_code_whatever_the_names_layout_and_comments)
{
    g_autoptr(GPtrArray) passages =
        passages_of_patch(slice_of("--- a/a.c\n+++ b/a.c\n"
                                   "@@ -1,2 +1,2 @@ f\n if (size > 1)\n-\tput(\"a\");\n+\treturn;\n"
                                   "@@ -9 +9,0 @@\n-if(n>64) /* big */ say(\"b\");\n"
                                   "@@ -20 +19,0 @@\n-while(n>64) say(\"b\");\n"));
    ck_assert_uint_eq(passages->len, 3);
    const GArray *first = passages->pdata[0], *same = passages->pdata[1],
                 *other = passages->pdata[2];
    ck_assert_uint_eq(first->len, 11);
    ck_assert_uint_eq(same->len, 11);
    ck_assert_mem_eq(first->data, same->data, 11 * sizeof(uint16_t));
    ck_assert_mem_ne(first->data, other->data, sizeof(uint16_t));
}

TEST(tests_documents_and_new_files_are_left_out)
{
    g_autoptr(GPtrArray) passages =
        passages_of_patch(slice_of("--- a/tests/a.c\n+++ b/tests/a.c\n@@ -1 +1 @@\n-f();\n+g();\n"
                                   "--- a/NEWS\n+++ b/NEWS\n@@ -1 +1 @@\n-f();\n+g();\n"
                                   "--- /dev/null\n+++ b/b.c\n@@ -0,0 +1 @@\n+g();\n"));
    ck_assert_uint_eq(passages->len, 0);
}

TEST(a_removed_line_is_not_taken_for_a_heading)
{
    g_autoptr(GPtrArray) passages = passages_of_patch(
        slice_of("--- \"a/caf\\303\\251.c\"\n@@ -1 +0,0 @@\n--- count;\n@@ -5,9 +4 @@\n-f();"));
    ck_assert_uint_eq(passages->len, 2);
}
