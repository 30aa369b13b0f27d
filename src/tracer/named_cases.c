#include "tracer/named_cases.h"

#include "base/pattern.h"
#include "binary/function_name.h"
#include "binary/symbol_name.h"
#include "source/test_path.h"
#include "tracer/hits.h"

#include <string.h>

/* Past so many calls of printf() and its like in one case, the rest run at full speed. */
#define MOST_PRINTS 2000

#define MOST_TEXT_BYTES 256

/* call with a 32-bit distance. */
#define CALL_OPCODE 0xe8
#define CALL_BYTES 5

static bool is_named(const Function *function, char *const *patterns)
{
    if (!function->is_wanted)
        return false;
    FunctionName name = function_name_described(function->symbol, function->name);
    bool matches = false;
    for (; *patterns && !matches; patterns++)
        matches = function_name_matches(&name, *patterns);
    function_name_clear(&name);
    return matches;
}

/* Of @scope and those that it is inlined into, the outermost that is named; or NULL. */
static const Scope *named_scope(const Scope *scope, char *const *patterns)
{
    const Scope *named = NULL;
    for (; scope; scope = scope->outer)
        if (is_named(scope->function, patterns))
            named = scope;
    return named;
}

/* Whether its return address follows a call of @function, which must then have jumped here. */
static bool is_tail_call_of(const Thread *thread, const Stack *stack, const Function *function)
{
    Space *space = thread->tracee->space;
    uint8_t call[CALL_BYTES];
    uint64_t next = stack->depth > 1 ? stack->addresses[1] + 1 : 0;
    if (!next || !space_read(space, next - sizeof call, call, sizeof call) ||
        call[0] != CALL_OPCODE)
        return false;

    int32_t distance;
    memcpy(&distance, call + 1, sizeof distance);
    Stack called = { { next + (uint64_t)(int64_t)distance }, 1 };
    const Scope *scope = stack_scope(thread, &called, 0);
    return scope && scope_outermost(scope)->function == function;
}

static bool is_within_case(const Thread *thread, const Scope *scope)
{
    const OpenEpisode *episode = thread->tracee->episode;
    if (episode && episode->framework != FRAMEWORK_NONE && episode->framework != FRAMEWORK_NAMED)
        return true;

    Stack stack;
    stack_read(thread, &stack);
    for (unsigned i = 1; i < stack.depth; i++)
        if (named_scope(stack_scope(thread, &stack, i), thread->tracee->tracer->cases))
            return true;
    return episode && episode->marked && episode->marked != scope->function &&
           is_tail_call_of(thread, &stack, episode->marked);
}

static TrapFate on_named(Hit *hit)
{
    const Scope *scope = named_scope(hit->trap->scope, hit->thread->tracee->tracer->cases);
    if (!is_within_case(hit->thread, scope))
        hits_begin_case_in(hit, scope, FRAMEWORK_NAMED, NULL);
    return TRAP_KEEP;
}

/* Notes for the address of a function whether a call begins there, or only a part of one. */
static void note_entry(const char *symbol, uint64_t address, bool is_function, void *entries)
{
    if (is_function)
        g_hash_table_insert(entries, GSIZE_TO_POINTER(address),
                            GINT_TO_POINTER(!symbol_is_part(symbol)));
}

/*
 * A site names only the innermost function that begins there. So a copy that is inlined, and has no
 * site of its own, is taken to begin at the first site within it.
 */
void named_cases_add_hooks(Binary *binary, char *const *patterns)
{
    static const Hook hook = { TRAIT_RECORDED, on_named };
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL); /* an address for a Scope */
    image_each_symbol(binary->image, note_entry, entries);

    const GArray *sites = image_sites(binary->image);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        const Scope *named = named_scope(site->scope, patterns);
        void *address = GSIZE_TO_POINTER(site->address);
        if (!named)
            continue;
        if (named->outer ? named == site->scope || !g_hash_table_contains(starts, named)
                         : g_hash_table_lookup(entries, address) != NULL)
            g_hash_table_insert(starts, (void *)named, address);
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, starts);
    for (void *address; g_hash_table_iter_next(&each, NULL, &address);)
        binary_add_hook(binary, GPOINTER_TO_SIZE(address), &hook);
    if (g_hash_table_size(starts))
        binary->traits |= TRAIT_HAS_NAMED_CASES;
}

/* What a case prints. An assertion's macro seldom knows the name of the case that it is in. */

static bool says_failure(const char *text)
{
    if (!strstr(text, "FAIL") && !strstr(text, "not ok"))
        return false;
    g_autoptr(Pattern) failure =
        pattern_builtin("^(?!.*(?:PASS|TODO|(?i:expect\\w* (?:to )?fail)))"
                        ".*(?:(?<![A-Z_])FAIL(?:ED|URE)?(?![A-Z_])|^not ok)");
    return pattern_find(failure, slice_of(text), 0);
}

/* The product may well print such a word in a case that passes. */
static bool is_printed_by_case(const Thread *thread, const Function *marked)
{
    Stack stack;
    stack_read(thread, &stack);
    const Function *printer = NULL;
    for (unsigned i = 1; i < stack.depth; i++) {
        for (const Scope *scope = stack_scope(thread, &stack, i); scope; scope = scope->outer) {
            if (scope->function == marked)
                return !printer ||
                       (printer->path && (g_strcmp0(printer->path, marked->path) == 0 ||
                                          path_test_sign(printer->path) != TEST_SIGN_NONE));
            if (!printer && scope->function->is_wanted)
                printer = scope->function;
        }
    }
    return false;
}

static TrapFate read_print(Hit *hit, uint64_t address)
{
    Tracee *tracee = hit->thread->tracee;
    OpenEpisode *episode = tracee->episode;
    if (!episode || episode->framework != FRAMEWORK_NAMED || ++episode->hook_hits > MOST_PRINTS)
        return TRAP_LIFT;
    g_autofree char *text = space_read_text(tracee->space, address, MOST_TEXT_BYTES);
    if (!says_failure(text) || !is_printed_by_case(hit->thread, episode->marked))
        return TRAP_KEEP;
    hits_judge_case(tracee->tracer, episode, TEST_FAILED);
    return TRAP_LIFT;
}

static TrapFate on_text_first(Hit *hit)
{
    return read_print(hit, hit->thread->registers.rdi);
}

static TrapFate on_text_second(Hit *hit)
{
    return read_print(hit, hit->thread->registers.rsi);
}

static TrapFate on_text_third(Hit *hit)
{
    return read_print(hit, hit->thread->registers.rdx);
}

void named_cases_add_library_hooks(Binary *library)
{
    static const Hook first = { TRAIT_HAS_NAMED_CASES, on_text_first };
    static const Hook second = { TRAIT_HAS_NAMED_CASES, on_text_second };
    static const Hook third = { TRAIT_HAS_NAMED_CASES, on_text_third };
    static const struct {
        const char *name;
        const Hook *hook;
    } printers[] = {
        { "printf", &first },   { "puts", &first },          { "fputs", &first },
        { "fprintf", &second }, { "__printf_chk", &second }, { "__fprintf_chk", &third },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(printers); i++)
        binary_add_hook(library, image_symbol(library->image, printers[i].name), printers[i].hook);
}
