#include "tracer/frameworks.h"

#include "tracer/hits.h"

#include <string.h>

/* A case that jumps more often is using that for its own ends. */
#define MOST_JUMPS 20

static TrapFate begin_case(Hit *hit, Framework framework)
{
    hits_begin_case(hit, framework, NULL);
    return TRAP_KEEP;
}

static TrapFate on_check(Hit *hit)
{
    return begin_case(hit, FRAMEWORK_CHECK);
}

static TrapFate on_cmocka(Hit *hit)
{
    return begin_case(hit, FRAMEWORK_CMOCKA);
}

static TrapFate on_googletest(Hit *hit)
{
    return begin_case(hit, FRAMEWORK_GOOGLETEST);
}

static TrapFate on_unity(Hit *hit)
{
    return begin_case(hit, FRAMEWORK_UNITY);
}

static const Hook check = { TRAIT_RECORDED, on_check }, cmocka = { TRAIT_RECORDED, on_cmocka };
static const Hook googletest = { TRAIT_RECORDED, on_googletest };
static const Hook unity = { TRAIT_RECORDED, on_unity };

typedef struct {
    Binary *binary;
    bool has_unity;
    GHashTable *check_tests; /* the set of each NAME_fn whose NAME_ttest START_TEST has defined */
} Search;

static void note_symbol(const char *symbol, uint64_t address G_GNUC_UNUSED, bool is_function,
                        void *data)
{
    Search *search = data;
    if (!is_function && g_str_has_suffix(symbol, "_ttest"))
        g_hash_table_add(
            search->check_tests,
            g_strdup_printf("%.*s_fn", (int)(strlen(symbol) - strlen("_ttest")), symbol));
    search->has_unity |= g_str_equal(symbol, "UnityConcludeTest");
    if (g_str_has_prefix(symbol, "_ZN7doctest"))
        search->binary->traits |= TRAIT_BREAKS_INTO_DEBUGGER;
}

static const Hook *hook_for(const Search *search, const char *symbol)
{
    if (g_hash_table_contains(search->check_tests, symbol))
        return &check;
    if (g_str_equal(symbol, "UnityDefaultTestRun") || g_str_equal(symbol, "UnityTestRunner") ||
        (search->has_unity && g_str_equal(symbol, "run_test")))
        return &unity;
    if (g_str_has_prefix(symbol, "_ZN7testing8internal") &&
        g_str_has_suffix(symbol, "10CreateTestEv"))
        return &googletest;
    return g_str_equal(symbol, "cmocka_run_one_tests") ? &cmocka : NULL;
}

static void hook_symbol(const char *symbol, uint64_t address, bool is_function, void *data)
{
    const Search *search = data;
    const Hook *hook = is_function ? hook_for(search, symbol) : NULL;
    if (hook)
        binary_add_hook(search->binary, address, hook);
}

void frameworks_add_hooks(Tracer *tracer G_GNUC_UNUSED, Binary *binary)
{
    g_autoptr(GHashTable) check_tests =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = { binary, .check_tests = check_tests };
    image_each_symbol(binary->image, note_symbol, &search);
    image_each_symbol(binary->image, hook_symbol, &search);

    /* These also have the copies that were inlined or cloned. */
    const GArray *sites = image_sites(binary->image);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        hook_symbol(site->scope->function->symbol, site->address, true, &search);
    }
}

/* Check and cmocka jump out of a case that fails. */
static TrapFate on_jump(Hit *hit)
{
    OpenEpisode *episode = hit->thread->tracee->episode;
    if (!episode ||
        (episode->framework != FRAMEWORK_CHECK && episode->framework != FRAMEWORK_CMOCKA))
        return TRAP_LIFT;
    hits_note_stack(hit->thread, STACK_AT_JUMP);
    return ++episode->jumps < MOST_JUMPS ? TRAP_KEEP : TRAP_LIFT;
}

void frameworks_add_library_hooks(Binary *library)
{
    static const Hook jump = { TRAIT_RECORDED, on_jump };
    static const char *const names[] = { "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        binary_add_hook(library, image_symbol(library->image, names[i]), &jump);
}
