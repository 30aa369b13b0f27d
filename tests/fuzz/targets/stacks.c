/* The stacks file, which the Python and Java probes write too, and the rankings of what it holds.
 */
#include "record/stacks_writer.h"
#include "spectrum/stacks_file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/ranking.h"

static void check_same_stack(const Spectrum *left, uint32_t a, const Spectrum *right, uint32_t b)
{
    for (; a != STACK_ROOT && b != STACK_ROOT;
         a = spectrum_node(left, a)->caller, b = spectrum_node(right, b)->caller)
        g_assert(slice_equal(names_get(left->functions, spectrum_node(left, a)->function),
                             names_get(right->functions, spectrum_node(right, b)->function)));
    g_assert(a == b);
}

static void check_round_trip(const Spectrum *spectrum)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) written = stacks_write(spectrum, &error);
    g_autoptr(Spectrum) again = spectrum_new();
    stacks_file_read(again, written, NULL, &error);
    g_assert_no_error(error);

    g_assert(again->tests->len == spectrum->tests->len);
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i), *copy = spectrum_test(again, i);
        g_assert_cmpstr(test->name, ==, copy->name);
        g_assert(test->failed == copy->failed && test->udcs->len == copy->udcs->len);
        check_same_stack(spectrum, test->crash, again, copy->crash);
        for (unsigned at = 0; at < test->udcs->len; at++)
            check_same_stack(spectrum, g_array_index(test->udcs, uint32_t, at), again,
                             g_array_index(copy->udcs, uint32_t, at));
    }
}

FUZZ(bytes)
{
    g_autoptr(Input) input = fuzz_input("stacks", bytes);
    g_autoptr(Spectrum) spectrum = spectrum_new();
    g_autoptr(GError) error = NULL;
    bool is_read = stacks_file_read(spectrum, input, NULL, &error);
    g_assert(is_read == !error);
    if (is_read) {
        check_rankings(spectrum);
        check_round_trip(spectrum);
    }
}
