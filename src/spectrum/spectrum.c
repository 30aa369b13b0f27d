#include "spectrum/spectrum.h"

#include "base/count.h"
#include "base/limits.h"

static void test_clear(void *data)
{
    Test *test = data;
    g_free(test->name);
    g_array_unref(test->udcs);
    g_array_unref(test->lines);
}

static uint32_t add_node(Spectrum *spectrum, StackNode node)
{
    g_array_append_val(spectrum->nodes, node);
    g_array_set_size(spectrum->last_test, spectrum->nodes->len);
    return spectrum->nodes->len - 1;
}

Spectrum *spectrum_new(void)
{
    Spectrum *spectrum = g_atomic_rc_box_new0(Spectrum);
    spectrum->functions = names_new();
    spectrum->nodes = g_array_new(false, false, sizeof(StackNode));
    spectrum->tests = g_array_new(false, false, sizeof(Test));
    g_array_set_clear_func(spectrum->tests, test_clear);
    spectrum->lines = g_array_new(false, false, sizeof(CoveredLine));
    spectrum->node_ids = idmap_new();
    spectrum->line_ids = idmap_new();
    spectrum->last_test = g_array_new(false, true, sizeof(uint32_t));
    add_node(spectrum, (StackNode){ ID_NONE, ID_NONE });
    return spectrum;
}

static void spectrum_clear(void *data)
{
    Spectrum *spectrum = data;
    names_free(spectrum->functions);
    g_array_unref(spectrum->nodes);
    g_array_unref(spectrum->tests);
    g_array_unref(spectrum->lines);
    idmap_free(spectrum->node_ids);
    idmap_free(spectrum->line_ids);
    g_array_unref(spectrum->last_test);
}

Spectrum *spectrum_ref(Spectrum *spectrum)
{
    return g_atomic_rc_box_acquire(spectrum);
}

void spectrum_free(Spectrum *spectrum)
{
    g_atomic_rc_box_release_full(spectrum, spectrum_clear);
}

uint32_t spectrum_call(Spectrum *spectrum, uint32_t caller, Slice frame)
{
    uint32_t function = names_add(spectrum->functions, frame);
    uint64_t key = (uint64_t)caller << 32 | function;
    uint32_t stack = idmap_get(spectrum->node_ids, key);
    if (stack == ID_NONE) {
        stack = add_node(spectrum, (StackNode){ caller, function });
        idmap_set(spectrum->node_ids, key, stack);
    }
    return stack;
}

uint32_t spectrum_line(Spectrum *spectrum, Slice frame, uint32_t number)
{
    CoveredLine covered = { spectrum_call(spectrum, STACK_ROOT, frame), number };
    uint64_t key = (uint64_t)covered.stack << 32 | number;
    uint32_t line = idmap_get(spectrum->line_ids, key);
    if (line == ID_NONE) {
        line = spectrum->lines->len;
        g_array_append_val(spectrum->lines, covered);
        idmap_set(spectrum->line_ids, key, line);
    }
    return line;
}

void spectrum_add_test(Spectrum *spectrum, Slice name, bool failed)
{
    Test test = {
        .name = slice_dup(name),
        .failed = failed,
        .kind = STACKS_ALL,
        .udcs = g_array_new(false, false, sizeof(uint32_t)),
        .crash = STACK_ROOT,
        .exit = STACK_ROOT,
        .lines = g_array_new(false, false, sizeof(uint32_t)),
    };
    g_array_append_val(spectrum->tests, test);
    spectrum->failed += failed;
    spectrum->passed += !failed;
}

static Test *newest_test(Spectrum *spectrum)
{
    g_assert(spectrum->tests->len > 0);
    return &g_array_index(spectrum->tests, Test, spectrum->tests->len - 1);
}

void spectrum_set_kind(Spectrum *spectrum, StacksKind kind)
{
    newest_test(spectrum)->kind = kind;
}

void spectrum_add_udcs(Spectrum *spectrum, uint32_t stack)
{
    uint32_t *last_test = &g_array_index(spectrum->last_test, uint32_t, stack);
    if (*last_test != spectrum->tests->len) {
        *last_test = spectrum->tests->len;
        g_array_append_val(newest_test(spectrum)->udcs, stack);
    }
}

void spectrum_set_crash(Spectrum *spectrum, uint32_t stack)
{
    newest_test(spectrum)->crash = stack;
}

void spectrum_set_exit(Spectrum *spectrum, uint32_t stack)
{
    newest_test(spectrum)->exit = stack;
}

void spectrum_add_line(Spectrum *spectrum, uint32_t line)
{
    CoveredLine *covered = &g_array_index(spectrum->lines, CoveredLine, line);
    if (covered->last_test == spectrum->tests->len)
        return;

    covered->last_test = spectrum->tests->len;
    spectrum_set_kind(spectrum, STACKS_HITS);
    spectrum_add_udcs(spectrum, covered->stack);
    if (newest_test(spectrum)->failed)
        g_array_append_val(newest_test(spectrum)->lines, line);
    else
        covered->ep++;
}

const char *stacks_kind_name(StacksKind kind)
{
    static const char *const names[] = {
        [STACKS_ALL] = "stacks",
        [STACKS_FIRST_HITS] = "first-hits",
        [STACKS_HITS] = "hits",
    };
    g_assert(kind < G_N_ELEMENTS(names));
    return names[kind];
}

bool spectrum_test_runs(const Spectrum *spectrum, const Test *test, uint32_t function)
{
    for (unsigned i = 0; i < test->udcs->len; i++)
        for (uint32_t at = g_array_index(test->udcs, uint32_t, i); at != STACK_ROOT;
             at = spectrum_node(spectrum, at)->caller)
            if (spectrum_node(spectrum, at)->function == function)
                return true;
    return false;
}

bool bounds_check(const Spectrum *spectrum, size_t waiting, GError **error)
{
    if (spectrum->tests->len + waiting > LIMIT_TESTS)
        return error_set(error, ERROR_FAILED,
                         "there are more than %s tests; give a part of the suite",
                         count_text(LIMIT_TESTS).text);
    return spectrum->nodes->len - 1 <= LIMIT_STACKS ||
           error_set(error, ERROR_FAILED,
                     "there are more than %s different stacks; give a part of the suite",
                     count_text(LIMIT_STACKS).text);
}
