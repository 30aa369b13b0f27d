#include "source/changed_words.h"

#include "tests/unit/unit.h"

/* The lines, with each span in brackets or, unless @keeps_spans, left out. */
static GStrv rewrite(GStrv lines, uint32_t removed, bool keeps_spans)
{
    uint32_t count = g_strv_length(lines);
    g_autofree Slice *slices = g_new(Slice, count);
    for (uint32_t i = 0; i < count; i++)
        slices[i] = slice_of(lines[i]);
    g_autoptr(GArray) spans = changed_words(slices, removed, count - removed);

    GStrv out = g_new0(char *, count + 1);
    unsigned next = 0;
    for (uint32_t i = 0; i < count; i++) {
        GString *text = g_string_new(NULL);
        uint32_t done = 0;
        for (; next < spans->len && g_array_index(spans, WordSpan, next).line == i; next++) {
            WordSpan span = g_array_index(spans, WordSpan, next);
            ck_assert(done <= span.start && span.start < span.end && span.end <= slices[i].len);
            g_string_append_len(text, lines[i] + done, span.start - done);
            if (keeps_spans)
                g_string_append_printf(text, "[%.*s]", (int)(span.end - span.start),
                                       lines[i] + span.start);
            done = span.end;
        }
        out[i] = g_string_free(g_string_append(text, lines[i] + done), false);
    }
    ck_assert_uint_eq(next, spans->len);
    return out;
}

static char *marked(const char *text, uint32_t removed)
{
    g_auto(GStrv) lines = g_strsplit(text, "|", -1);
    g_auto(GStrv) out = rewrite(lines, removed, true);
    return g_strjoinv("|", out);
}

TEST(whole_words_are_marked_and_neighbours_join)
{
    const TextCase cases[] = {
        { "if (left > size)|if (left >= size)", "if (left > size)|if (left >[=] size)" },
        { "return f->len;|return f->length;", "return f->[len];|return f->[length];" },
        { "while (left)|while (left && ok)", "while (left)|while (left [&& ok])" },
        { "total = count;|\ttotal  =  count;", "total = count;|\ttotal  =  count;" },
        { "print(café, width)|print(cafè, width)", "print([café], width)|print([cafè], width)" },
        { "open(path);|return -1;", "open(path);|return -1;" },
    };
    for (EACH(c, cases))
        assert_new_str_eq(marked(c->given, 1), c->expected);
}

TEST(a_line_pairs_with_its_likeness_and_not_with_its_place)
{
    assert_new_str_eq(marked("free(buffer, 1);|check();|free(buffer, 2);", 1),
                      "free(buffer, [1]);|check();|free(buffer, [2]);");
    assert_new_str_eq(marked("close(first_file);|close(other_file);|close(other_file, 0);", 2),
                      "close(first_file);|close(other_file);|close(other_file[, 0]);");
}

static char *random_line(GRand *random)
{
    static const char *const words[] = { "a", "len", "frame", "é", "(", ")", "=", "1", "\t" };
    GString *line = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 9); left; left--)
        g_string_append_printf(line, "%s ",
                               words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
    return g_string_free(line, false);
}

static char *without_spaces(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t", -1);
    return g_strjoinv("", pieces);
}

TEST(what_is_left_unmarked_is_the_same_in_both_lines)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    unsigned pairs = 0;
    for (int round = 0; round < 3000; round++) {
        g_autofree char *old = random_line(random), *new = random_line(random);
        char *lines[] = { old, new, NULL };
        g_auto(GStrv) rest = rewrite(lines, 1, false);
        if (g_strv_equal((const char *const *)rest, (const char *const *)lines))
            continue;

        g_autofree char *kept = without_spaces(rest[0]);
        assert_new_str_eq(without_spaces(rest[1]), kept);
        ck_assert(*kept && g_utf8_validate(kept, -1, NULL));
        pairs++;
    }
    ck_assert_uint_gt(pairs, 100);
}
