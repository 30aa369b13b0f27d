#include "ui/panes/bug.h"

#include "tests/unit/unit.h"

/* @text, with brackets around what the words of @terms mark. */
static char *marked(const char *text, const char *terms)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    for (Slice rest = slice_of(terms); rest.len;)
        g_ptr_array_add(list, slice_dup(slice_cut(&rest, ' ')));
    g_autoptr(Row) row = row_new(CHARSET_UTF8);
    row_add(row, ROLE_TEXT, slice_of(text));
    bug_mark_terms(row, list);

    GString *out = g_string_new(NULL);
    for (size_t i = 0, start = 0; i < row->runs->len; i++) {
        RowRun run = g_array_index(row->runs, RowRun, i);
        g_string_append_printf(out, run.role == ROLE_MATCH ? "[%.*s]" : "%.*s",
                               (int)(run.end - start), row->text->str + start);
        start = run.end;
    }
    return g_string_free(out, false);
}

TEST(terms_are_marked_as_words_and_as_parts_of_names)
{
    assert_new_str_eq(marked("Frames in next_frame()", "frame"), "[Frames] in next_[frame]()");
    assert_new_str_eq(marked("readUTFData", "utf"), "read[UTF]Data");
    assert_new_str_eq(marked("readUTFData", "data"), "readUTF[Data]");
    assert_new_str_eq(marked("mainframe framework", "frame"), "mainframe framework");
    assert_new_str_eq(marked("un café", "café"), "un [café]");
}

TEST(a_fetched_patch_loses_its_headers_and_keeps_its_lines)
{
    g_autoptr(GArray) patch = bug_parse_patch(slice_of("diff --git a/x.c b/x.c\n"
                                                       "index 1..2\n"
                                                       "--- a/x.c\n"
                                                       "+++ b/x.c\n"
                                                       "@@ -1,2 +1,2 @@\n"
                                                       " same\n"
                                                       "--- old\n"
                                                       "\\ No newline at end of file\n"
                                                       "+new\n"
                                                       "diff --git a/y.c b/y.c\n"
                                                       "--- a/y.c\n"
                                                       "+++ /dev/null\n"));
    static const struct {
        PatchLineKind kind;
        const char *text;
    } expected[] = { { PATCH_FILE, "x.c" },     { PATCH_HUNK, "@@ -1,2 +1,2 @@" },
                     { PATCH_CONTEXT, "same" }, { PATCH_REMOVED, "-- old" },
                     { PATCH_ADDED, "new" },    { PATCH_FILE, "y.c" } };
    ck_assert_uint_eq(patch->len, G_N_ELEMENTS(expected));
    for (unsigned i = 0; i < patch->len; i++) {
        ck_assert_int_eq(g_array_index(patch, PatchLine, i).kind, expected[i].kind);
        ck_assert_str_eq(g_array_index(patch, PatchLine, i).text, expected[i].text);
    }
}
