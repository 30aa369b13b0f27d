#include "spectrum/call_tree.h"

#include "tests/unit/unit.h"

/* Each letter is a frame. */
static uint32_t stack_of(Spectrum *spectrum, const char *letters)
{
    uint32_t stack = STACK_ROOT;
    for (; *letters; letters++)
        stack = spectrum_call(spectrum, stack, (Slice){ letters, 1 });
    return stack;
}

static GArray *tree_through(const Spectrum *spectrum, const char *letter)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (unsigned i = 0; i < spectrum->tests->len; i++)
        g_ptr_array_add(tests, (Test *)spectrum_test(spectrum, i));
    return call_tree_through(spectrum, tests, names_find(spectrum->functions, slice_of(letter)));
}

static char letter_of(const Spectrum *spectrum, const CallFrame *frame)
{
    return names_get(spectrum->functions, frame->function).data[0];
}

TEST(a_crash_comes_first_and_a_test_counts_once)
{
    g_autoptr(Spectrum) spectrum = spectrum_new();
    spectrum_add_test(spectrum, slice_of("one"), true);
    spectrum_add_udcs(spectrum, stack_of(spectrum, "afb"));
    spectrum_add_udcs(spectrum, stack_of(spectrum, "afc"));
    spectrum_add_udcs(spectrum, stack_of(spectrum, "ax"));
    spectrum_add_test(spectrum, slice_of("two"), true);
    spectrum_set_crash(spectrum, stack_of(spectrum, "afd"));

    g_autoptr(GArray) frames = tree_through(spectrum, "f");
    g_autoptr(GString) seen = g_string_new(NULL);
    for (unsigned i = 0; i < frames->len; i++) {
        const CallFrame *frame = &g_array_index(frames, CallFrame, i);
        g_string_append_printf(seen, "%u%c%u%s%s ", frame->depth, letter_of(spectrum, frame),
                               frame->tests, frame->is_on_crash ? "!" : "",
                               frame->is_crash ? frame->test->name : "");
    }
    ck_assert_str_eq(seen->str, "0a2! 1f2! 2d1!two 2b1 2c1 ");
}

TEST(the_frames_are_the_starts_of_the_stacks_that_hold_the_function)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(Spectrum) spectrum = spectrum_new();
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int test = 0; test < 200; test++) {
        char letters[8] = "";
        for (int i = g_rand_int_range(rand, 1, sizeof letters); i-- > 0;)
            letters[i] = (char)g_rand_int_range(rand, 'a', 'e');
        spectrum_add_test(spectrum, slice_of("test"), true);
        spectrum_add_udcs(spectrum, stack_of(spectrum, letters));
        for (size_t length = strchr(letters, 'a') ? strlen(letters) : 0; length > 0; length--)
            g_hash_table_add(starts, g_strndup(letters, length));
    }

    g_autoptr(GArray) frames = tree_through(spectrum, "a");
    g_autoptr(GString) path = g_string_new(NULL);
    for (unsigned i = 0; i < frames->len; i++) {
        const CallFrame *frame = &g_array_index(frames, CallFrame, i);
        g_string_append_c(g_string_truncate(path, frame->depth), letter_of(spectrum, frame));
        ck_assert_msg(g_hash_table_remove(starts, path->str), "%s is no start", path->str);
    }
    ck_assert_uint_eq(g_hash_table_size(starts), 0);
}

TEST(hits_alone_are_no_calls_but_an_exit_stack_is)
{
    g_autoptr(Spectrum) spectrum = spectrum_new();
    spectrum_add_test(spectrum, slice_of("one"), true);
    spectrum_set_kind(spectrum, STACKS_HITS);
    spectrum_add_udcs(spectrum, stack_of(spectrum, "f"));
    spectrum_set_exit(spectrum, stack_of(spectrum, "af"));

    g_autoptr(GArray) frames = tree_through(spectrum, "f");
    ck_assert_uint_eq(frames->len, 2);
    ck_assert(!g_array_index(frames, CallFrame, 0).is_exit);
    ck_assert(g_array_index(frames, CallFrame, 1).is_exit);
}
