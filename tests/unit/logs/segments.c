#include "logs/segments.h"

#include "tests/unit/unit.h"

/* One message for each template of the paper's Tables 2 and 3, by its id. */
static const char *const messages[] = { NULL,     "state", "version",  "image",
                                        "update", "entry", "recovery", "reset" };

static void add_log(LogSet *set, bool failed, const char *ids)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *id = ids; *id; id++)
        g_string_append_printf(text, "%s\n", *id == ' ' ? "" : messages[*id - '0']);
    g_autoptr(Input) input = unit_input(slice_of_string(text));
    ck_assert(log_set_add(set, input, failed, &(LogOptions){ 0 }, NULL, NULL));
}

static LogSet *papers_example(void)
{
    LogSet *set = log_set_new();
    add_log(set, true, "45511611723");
    add_log(set, false, "111111123");
    return set;
}

static double susp(const LogSet *set, LineId line)
{
    return log_set_susp(set, log_set_template(set, line));
}

TEST(susp_is_that_of_the_papers_table_3)
{
    const double expected[] = { 1, 1, 1, 0.36, 0.36, 1, 0.36, 0.36, 1, 0.5, 0.5 };
    g_autoptr(LogSet) set = papers_example();
    for (LineId line = 0; line < G_N_ELEMENTS(expected); line++)
        ck_assert_double_eq_tol(susp(set, line), expected[line], 0.005);
}

TEST(susp_divides_occurrences_by_the_number_of_logs)
{
    g_autoptr(LogSet) set = log_set_new();
    add_log(set, true, "111");
    ck_assert_double_eq(susp(set, 0), 1);

    add_log(set, false, "12");
    add_log(set, false, "1");
    ck_assert_double_eq_tol(susp(set, 0), 3 / (3 + 2.0 / 2), 1e-12);
    ck_assert_double_eq(susp(set, 4), 0);
}

TEST(formula_5_gives_the_papers_values_on_its_segments)
{
    g_autoptr(LogSet) set = papers_example();
    ck_assert_double_eq(context_ranking(set, (LineId[]){ 0, 1, 2 }, 3), 0);
    ck_assert_double_eq_tol(context_ranking(set, (LineId[]){ 3, 4, 5, 6, 7 }, 5), 0.51, 0.005);
    ck_assert_double_eq_tol(context_ranking(set, (LineId[]){ 8, 9, 10 }, 3), 0.33, 0.005);
}

TEST(segments_hold_only_failed_logs_and_skip_blank_lines)
{
    /* Each log is shorter than a window, so it gets no vote and stays whole. */
    g_autoptr(LogSet) set = log_set_new();
    add_log(set, false, "12");
    add_log(set, true, "1 3");
    add_log(set, true, "4");
    g_autoptr(Segments) segments = segments_cut(set, NULL, NULL);

    ck_assert_uint_eq(segments->all->len, 2);
    const Segment *first = &g_array_index(segments->all, Segment, 0);
    ck_assert_uint_eq(first->length, 2);
    ck_assert_uint_eq(segment_lines(segments, first)[0], 2);
    ck_assert_uint_eq(segment_lines(segments, first)[1], 4);
    ck_assert_uint_eq(segment_lines(segments, first + 1)[0], 5);
}
