/*
 * Every hook here is at a function that no compiler inlines: it is virtual, or is called through a
 * pointer, or calls setjmp(). So it is found without -g, with its arguments where the ABI says.
 */
#include "tracer/frameworks.h"

#include "binary/symbol_name.h"
#include "tracer/cxx_frameworks.h"
#include "tracer/hits.h"
#include "tracer/named_cases.h"

#include <string.h>

/* A case that jumps more often is using that for its own ends. */
#define MOST_JUMPS 20

#define MOST_NAME_BYTES 1024

/* No program is loaded below this, so a smaller number is no pointer. */
#define LEAST_ADDRESS 0x200000

/* In Unity's state, the jmp_buf comes within this. */
#define MOST_UNITY_BYTES 256

static void begin_named(Hit *hit, Framework framework, uint64_t name_address)
{
    g_autofree char *name =
        space_read_text(hit->thread->tracee->space, name_address, MOST_NAME_BYTES);
    hits_begin_case_at_entry(hit, framework, name);
}

static TrapFate on_check(Hit *hit)
{
    hits_begin_case_at_entry(hit, FRAMEWORK_CHECK, NULL);
    return TRAP_KEEP;
}

static TrapFate on_googletest(Hit *hit)
{
    hits_begin_case_at_entry(hit, FRAMEWORK_GOOGLETEST, NULL);
    return TRAP_KEEP;
}

/* (name, test, setup, teardown, ...), with one of the three. A teardown stays in its case. */
static TrapFate on_cmocka(Hit *hit)
{
    const struct user_regs_struct *arguments = &hit->thread->registers;
    if (arguments->rsi)
        begin_named(hit, FRAMEWORK_CMOCKA, arguments->rdi);
    else if (arguments->rdx)
        hits_begin_case_at_entry(hit, FRAMEWORK_CMOCKA, NULL);
    return TRAP_KEEP;
}

/* (test, name, line) */
static TrapFate on_unity(Hit *hit)
{
    begin_named(hit, FRAMEWORK_UNITY, hit->thread->registers.rsi);
    return TRAP_KEEP;
}

/* (setup, test, teardown, name, ...) */
static TrapFate on_unity_fixture(Hit *hit)
{
    g_autofree char *name =
        space_read_text(hit->thread->tracee->space, hit->thread->registers.rcx, MOST_NAME_BYTES);
    hits_begin_case_at_entry(hit, FRAMEWORK_UNITY, g_str_has_prefix(name, "TEST(") ? name : NULL);
    return TRAP_KEEP;
}

/* A copy of either that has lost its constant arguments. The case is named at its setjmp(). */
static TrapFate on_unity_copy(Hit *hit)
{
    hits_begin_case_at_entry(hit, FRAMEWORK_UNITY, NULL);
    return TRAP_KEEP;
}

typedef struct {
    Binary *binary;
    bool has_unity;
    GHashTable *check_tests; /* the set of each NAME_fn whose NAME_ttest START_TEST has defined */
} Search;

/* Without what C++ or link-time optimisation adds to the name of a static function or object. */
static char *plain_name_of(const char *symbol)
{
    if (g_str_has_prefix(symbol, "_ZL")) {
        char *name;
        size_t length = g_ascii_strtoull(symbol + strlen("_ZL"), &name, 10);
        return g_strndup(name, length < strlen(name) ? length : strlen(name));
    }
    return g_strndup(symbol, strcspn(symbol, "."));
}

static void note_symbol(const char *symbol, uint64_t address G_GNUC_UNUSED, bool is_function,
                        void *data)
{
    Search *search = data;
    search->has_unity |= g_str_equal(symbol, "Unity") || g_str_equal(symbol, "UnityConcludeTest");
    g_autofree char *name = !is_function && strstr(symbol, "_ttest") ? plain_name_of(symbol) : NULL;
    if (name && g_str_has_suffix(name, "_ttest")) {
        name[strlen(name) - strlen("_ttest")] = '\0';
        g_hash_table_add(search->check_tests, g_strconcat(name, "_fn", NULL));
    }
}

static const Hook *unity_hook(const Search *search, const char *name, bool has_arguments)
{
    static const Hook plain = { TRAIT_RECORDED, on_unity };
    static const Hook fixture = { TRAIT_RECORDED, on_unity_fixture };
    static const Hook copy = { TRAIT_RECORDED, on_unity_copy };

    bool is_fixture = g_str_equal(name, "UnityTestRunner");
    if (!is_fixture && !g_str_equal(name, "UnityDefaultTestRun") &&
        !(search->has_unity && g_str_equal(name, "run_test")))
        return NULL;
    if (has_arguments)
        return is_fixture ? &fixture : &plain;
    search->binary->traits |= TRAIT_COPIES_UNITY;
    return &copy;
}

/* ".isra" only drops the arguments that are unused, and the hooked functions of C use them all. */
static bool keeps_arguments(const char *symbol)
{
    return !strstr(symbol, ".constprop") &&
           !(strstr(symbol, ".isra") && g_str_has_prefix(symbol, "_Z"));
}

static const Hook *hook_for(const Search *search, const char *symbol)
{
    static const Hook check = { TRAIT_RECORDED, on_check }, cmocka = { TRAIT_RECORDED, on_cmocka };
    static const Hook googletest = { TRAIT_RECORDED, on_googletest };

    g_autofree char *name = plain_name_of(symbol);
    const Hook *unity = unity_hook(search, name, keeps_arguments(symbol));
    if (unity || !keeps_arguments(symbol))
        return unity;
    if (g_hash_table_contains(search->check_tests, name))
        return &check;
    if (g_str_has_prefix(name, "_ZN7testing8internal") && g_str_has_suffix(name, "10CreateTestEv"))
        return &googletest;
    if (g_str_equal(name, "cmocka_run_one_test_or_fixture"))
        return &cmocka;
    return cxx_frameworks_hook(search->binary, name);
}

static void hook_symbol(const char *symbol, uint64_t address, bool is_function, void *data)
{
    const Search *search = data;
    if (!is_function || symbol_is_part(symbol))
        return;
    const Hook *hook = hook_for(search, symbol);
    if (hook)
        binary_add_hook(search->binary, address, hook);
}

static void hook_symbols(Binary *binary)
{
    g_autoptr(GHashTable) check_tests =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = { binary, .check_tests = check_tests };
    image_each_symbol(binary->image, note_symbol, &search);
    image_each_symbol(binary->image, hook_symbol, &search);
}

void frameworks_add_hooks(Tracer *tracer, Binary *binary)
{
    hook_symbols(binary);
    if (tracer->cases)
        named_cases_add_hooks(binary, tracer->cases);
}

void frameworks_add_foreign_hooks(Binary *binary)
{
    if (binary_is_called(binary, "libcmocka.so"))
        binary->traits |= TRAIT_SHARES_CMOCKA;
    if (binary_is_called(binary, "libCatch2") || binary_is_called(binary, "libdoctest") ||
        binary_is_called(binary, "libunity."))
        hook_symbols(binary);
}

/* Jumps. */

/* The address of the object Unity that holds @buffer, in some module on the stack; or 0. */
static uint64_t find_unity_state(const Thread *thread, uint64_t buffer)
{
    Stack stack;
    stack_read(thread, &stack);
    const Module *last = NULL;
    for (unsigned i = 1; i < stack.depth; i++) {
        const Module *module = space_module_at(thread->tracee->space, stack.addresses[i]);
        if (!module || module == last || !module->binary)
            continue;
        last = module;
        uint64_t state = image_symbol(module->binary->image, "Unity");
        if (state && buffer - (state + module->bias) < MOST_UNITY_BYTES)
            return state + module->bias;
    }
    return 0;
}

/*
 * Unity's state has two names, two details unless those are configured away, a line, and then these
 * counts. Where it is configured in some other way they make no sense, and nothing is said.
 */
static TestOutcome read_unity_outcome(Space *space, uint64_t state)
{
    struct {
        uint64_t tests, failures, ignores, has_failed, is_ignored;
    } counts;
    uint64_t fourth;
    if (!space_read(space, state + 3 * sizeof fourth, &fourth, sizeof fourth))
        return TEST_UNKNOWN;
    size_t words_before = fourth && fourth < LEAST_ADDRESS ? 3 : 5;
    if (!space_read(space, state + words_before * sizeof fourth, &counts, sizeof counts) ||
        counts.failures + counts.ignores >= counts.tests || counts.has_failed > 1 ||
        counts.is_ignored > 1)
        return TEST_UNKNOWN;
    if (counts.is_ignored)
        return TEST_SKIPPED;
    return counts.has_failed ? TEST_FAILED : TEST_UNKNOWN;
}

static void judge_unity_case(Thread *thread, const OpenEpisode *episode)
{
    uint64_t state = find_unity_state(thread, thread->registers.rdi);
    TestOutcome outcome = state ? read_unity_outcome(thread->tracee->space, state) : TEST_UNKNOWN;
    if (outcome != TEST_UNKNOWN)
        hits_judge_case(thread->tracee->tracer, episode, outcome);
}

static void name_unity_case(Thread *thread, const OpenEpisode *episode)
{
    Space *space = thread->tracee->space;
    uint64_t state = find_unity_state(thread, thread->registers.rdi), address;
    if (!state || !space_read(space, state + sizeof address, &address, sizeof address))
        return;
    g_autofree char *name = space_read_text(space, address, MOST_NAME_BYTES);
    hits_name_case(thread->tracee->tracer, episode, name);
}

/* Check, cmocka and Unity jump out of a case that fails. */
static TrapFate on_jump(Hit *hit)
{
    OpenEpisode *episode = hit->thread->tracee->episode;
    Framework framework = episode ? episode->framework : FRAMEWORK_NONE;
    if (framework == FRAMEWORK_UNITY) {
        judge_unity_case(hit->thread, episode);
        return TRAP_KEEP;
    }
    if (framework != FRAMEWORK_CHECK && framework != FRAMEWORK_CMOCKA)
        return TRAP_LIFT;
    hits_note_stack(hit->thread, STACK_AT_JUMP);
    return ++episode->jumps < MOST_JUMPS ? TRAP_KEEP : TRAP_LIFT;
}

/*
 * A shared cmocka has no symbol to stop at, but calls setjmp() before each of the project's
 * functions. That tells a new case from a tail call, whose caller also seems to be cmocka.
 */
static TrapFate on_set_jump(Hit *hit)
{
    Space *space = hit->thread->tracee->space;
    OpenEpisode *episode = hit->thread->tracee->episode;
    if (episode && episode->framework == FRAMEWORK_UNITY) {
        name_unity_case(hit->thread, episode);
        return TRAP_LIFT;
    }

    uint64_t caller;
    if (!episode || !space_read(space, hit->thread->registers.rsp, &caller, sizeof caller))
        return TRAP_KEEP;

    const Module *module = space_module_at(space, caller);
    if (module && module->binary && module->binary->traits & TRAIT_SHARES_CMOCKA) {
        episode->is_over = true;
        space_rearm(space);
        return TRAP_KEEP;
    }
    if (++episode->hook_hits < MOST_JUMPS)
        return TRAP_KEEP;
    episode->is_over = true;
    return TRAP_LIFT;
}

void frameworks_add_library_hooks(Binary *library)
{
    static const Hook jump = { TRAIT_RECORDED, on_jump };
    static const Hook set_jump = { TRAIT_SHARES_CMOCKA | TRAIT_COPIES_UNITY, on_set_jump };
    static const char *const jumps[] = { "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk" };
    static const char *const settings[] = { "__sigsetjmp", "sigsetjmp" };
    for (size_t i = 0; i < G_N_ELEMENTS(jumps); i++)
        binary_add_hook(library, image_symbol(library->image, jumps[i]), &jump);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        binary_add_hook(library, image_symbol(library->image, settings[i]), &set_jump);
    named_cases_add_library_hooks(library);
}
