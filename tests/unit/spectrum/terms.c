#include "spectrum/stacks_file.h"
#include "spectrum/suspects.h"
#include "tests/unit/unit.h"

#include <math.h>

#define FAIL "test\tfail\tt\n"
#define PASS "test\tpass\tt\n"
#define FIRST_HITS "# recorded first-hits\n"
#define HITS "# recorded hits\n"
#define CLOSE 1e-12

static Suspects *rank(const char *stacks)
{
    g_autoptr(Input) input = unit_input(slice_of(stacks));
    Spectrum *spectrum = spectrum_new();
    ck_assert(stacks_file_read(spectrum, input, NULL, NULL));
    g_autoptr(Spectrum) taken = spectrum;
    return suspects_rank_for(taken, formula_find("auto"), NULL, NULL);
}

static void assert_term(const char *stacks, const char *function, TermKind term, double expected)
{
    g_autoptr(Suspects) suspects = rank(stacks);
    size_t place = 0;
    while (!g_str_equal(suspect_function(suspects_at(suspects, place)), function))
        ck_assert_uint_lt(++place, suspects->ranked->len);
    ck_assert_double_eq_tol(suspects_at(suspects, place)->values.of[term], expected, CLOSE);
}

TEST(an_edge_is_a_call_or_the_lack_of_one)
{
    const char *stacks = FAIL "p:a;p:b\np:a;p:c\n" PASS "p:a;p:b\n" PASS "p:c;p:b\n";
    assert_term(stacks, "a", TERM_EDGE, 1);
    assert_term(stacks, "b", TERM_EDGE, 1 / sqrt(3));
    assert_term(stacks, "c", TERM_EDGE, 1);
}

TEST(a_context_tells_an_edge_by_its_caller)
{
    const char *stacks = FAIL "p:a;p:f;p:g\n" PASS "p:b;p:f;p:g\n";
    assert_term(stacks, "f", TERM_EDGE, 1 / sqrt(2));
    assert_term(stacks, "f", TERM_CONTEXT, 1);
    assert_term(stacks, "g", TERM_CONTEXT, 1 / sqrt(2));
}

TEST(size_counts_the_distinct_callees_of_all_tests)
{
    const char *stacks = PASS "p:f;p:h\np:f;p:g\n" FAIL "p:f;p:g\np:f\n";
    assert_term(stacks, "f", TERM_SIZE, exp(-1.0 / 3));
    assert_term(stacks, "g", TERM_SIZE, exp(-1));
}

TEST(a_crash_counts_most_at_its_innermost_frame)
{
    const char *stacks = FAIL "p:a\ncrash\tp:g;p:f;p:g\n";
    assert_term(stacks, "g", TERM_CRASH, exp(1));
    assert_term(stacks, "f", TERM_CRASH, exp(0.5));
    assert_term(stacks, "a", TERM_CRASH, 1);
    assert_term(stacks, "f", TERM_EDGE, 1);
}

static char *term_names(const char *stacks)
{
    g_autoptr(Suspects) suspects = rank(stacks);
    Term terms[TERM_COUNT];
    GString *names = g_string_new(NULL);
    for (size_t i = 0, count = suspects_terms(suspects, suspects_at(suspects, 0), terms); i < count;
         i++)
        g_string_append_printf(names, "%s ", terms[i].name);
    return g_string_free(names, false);
}

TEST(the_failing_test_that_knows_least_decides_the_terms)
{
    const char *of_stacks = "context edge name size crash ";
    assert_new_str_eq(term_names(FAIL "p:a\n"), of_stacks);
    assert_new_str_eq(term_names(FAIL "p:a\n" HITS PASS "p:b\n" FAIL), of_stacks);
    assert_new_str_eq(term_names(FAIL "p:a\n" HITS FAIL "p:b\n"), "hits name crash ");
    assert_new_str_eq(term_names(HITS FAIL "p:a\n# exit\tp:a\n"), "hits name crash exit ");
}

TEST(the_order_counts_only_where_no_passing_test_tells_anything)
{
    assert_new_str_eq(term_names(FIRST_HITS FAIL "p:a\np:b\n" PASS "p:a\n"),
                      "context edge name size crash ");
    assert_new_str_eq(term_names(FIRST_HITS FAIL "p:a\np:b\n" PASS "p:c\n"),
                      "context edge name size crash last ");
}

TEST(the_last_first_hit_counts_most_and_a_function_takes_one_place)
{
    const char *stacks = FIRST_HITS FAIL "p:m;p:a\np:m;p:f;p:f;p:g\n";
    assert_term(stacks, "g", TERM_LAST, exp(1));
    assert_term(stacks, "f", TERM_LAST, exp(1.0 / 2));
    assert_term(stacks, "m", TERM_LAST, exp(1.0 / 3));
    assert_term(stacks, "a", TERM_LAST, exp(1.0 / 4));
}

TEST(an_exit_counts_most_at_its_innermost_frame)
{
    const char *stacks = FAIL "p:a\n# exit\tp:f;p:g\n";
    assert_term(stacks, "g", TERM_EXIT, exp(1));
    assert_term(stacks, "f", TERM_EXIT, exp(0.5));
    assert_term(stacks, "a", TERM_EXIT, 1);
}

TEST(hits_count_each_test_once)
{
    const char *stacks = HITS FAIL "p:a\np:b\ncrash\tp:a;p:a\n" FAIL "p:a\n" PASS "p:a\n";
    assert_term(stacks, "a", TERM_HITS, 2 / sqrt(6));
    assert_term(stacks, "b", TERM_HITS, 1 / sqrt(2));
}

TEST(a_name_counts_by_its_rare_words)
{
    /* Of three functions: a word that one has counts log 4 / log 4, and that two have, half. */
    const char *stacks = "test\tfail\tHTTPKeys/parsing\n"
                         "src/http.c:get_key\nhttp/io.c:parseLine\nio.c:Parser::run(Http)\n";
    assert_term(stacks, "get_key", TERM_NAME, 3);
    assert_term(stacks, "parseLine", TERM_NAME, 1.5);
    assert_term(stacks, "Parser::run(Http)", TERM_NAME, 1.5);
}

static void append_random_test(GString *out, GRand *random, bool failed)
{
    g_string_append(out, failed ? FAIL : PASS);
    for (int stacks = g_rand_int_range(random, 1, 5); stacks > 0; stacks--)
        for (int depth = g_rand_int_range(random, 1, 5); depth > 0; depth--)
            g_string_append_printf(out, "p:f%d%c", g_rand_int_range(random, 0, 9),
                                   depth > 1 ? ';' : '\n');
}

TEST(a_score_is_the_product_of_its_terms_in_any_order_of_tests)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) forward = g_string_new(NULL), backward = g_string_new(NULL);
    for (int i = 0; i < 30; i++) {
        size_t start = forward->len;
        append_random_test(forward, random, i % 10 == 0);
        g_string_prepend(backward, forward->str + start);
    }

    g_autoptr(Suspects) one = rank(forward->str), other = rank(backward->str);
    for (unsigned place = 0; place < one->ranked->len; place++) {
        Term terms[TERM_COUNT];
        double product = 1;
        for (size_t i = suspects_terms(one, suspects_at(one, place), terms); i-- > 0;)
            product *= pow(terms[i].value, terms[i].weight);
        ck_assert_str_eq(suspects_at(one, place)->name, suspects_at(other, place)->name);
        ck_assert_double_eq_tol(suspects_at(other, place)->score, product, CLOSE);
    }
}
