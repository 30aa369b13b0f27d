#include "logs/segments.h"

#include "logs/log_reader.h"
#include "tests/unit/unit.h"

/* One message for each template of the paper's Tables 2 and 3, by its id. */
static const char *const messages[] = { NULL,     "state", "version",  "image",
                                        "update", "entry", "recovery", "reset" };

/* Each of @logs is a sign, "-" for a failed log and "+" for a passing one, and then its lines. */
#define READ(...) read_logs((const char *[]){ __VA_ARGS__, NULL })

static LogSet *read_logs(const char **logs)
{
    const LogOptions options = { 0 };
    LogReader *reader = log_reader_new(&options);
    for (; *logs; logs++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (const char *id = *logs + 1; *id; id++)
            g_string_append_printf(text, "%s\n", *id == ' ' ? "" : messages[*id - '0']);
        g_autoptr(Input) input = unit_input(slice_of_string(text));
        ck_assert(log_reader_add(reader, input, **logs == '-', true, NULL, NULL));
    }
    return log_reader_finish(reader);
}

static LogSet *papers_example(void)
{
    return READ("+111111123", "-45511611723");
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
        ck_assert_double_eq_tol(susp(set, set->first_failed + line), expected[line], 0.005);
}

TEST(susp_divides_occurrences_by_the_number_of_logs)
{
    g_autoptr(LogSet) alone = READ("-111");
    ck_assert_double_eq(susp(alone, 0), 1);

    g_autoptr(LogSet) set = READ("+12", "+1", "-111");
    ck_assert_double_eq_tol(susp(set, 0), 3 / (3 + 2.0 / 2), 1e-12);
    ck_assert_double_eq(susp(set, 1), 0);
}

TEST(formula_5_gives_the_papers_values_on_its_segments)
{
    g_autoptr(LogSet) set = papers_example();
    ck_assert_double_eq(context_ranking(set, (LineId[]){ 9, 10, 11 }, 3), 0);
    ck_assert_double_eq_tol(context_ranking(set, (LineId[]){ 12, 13, 14, 15, 16 }, 5), 0.51, 0.005);
    ck_assert_double_eq_tol(context_ranking(set, (LineId[]){ 17, 18, 19 }, 3), 0.33, 0.005);
}

TEST(segments_hold_only_failed_logs_and_skip_blank_lines)
{
    /* Each log is shorter than a window, so it gets no vote and stays whole. */
    g_autoptr(LogSet) set = READ("+12", "-1 3", "-4");
    g_autoptr(Segments) segments = segments_cut(set, false, NULL, NULL);
    ck_assert_uint_eq(segments->all->len, 2);
    const Segment *first = &g_array_index(segments->all, Segment, 0);
    ck_assert_uint_eq(first->length, 2);
    ck_assert_uint_eq(segment_lines(segments, first)[0], 2);
    ck_assert_uint_eq(segment_lines(segments, first)[1], 4);
    ck_assert_uint_eq(segment_lines(segments, first + 1)[0], 5);
}
