#include "tracer/cxx_frameworks.h"

#include "tracer/hits.h"

#include <string.h>

#define MOST_NAME_BYTES 4096

/* In doctest 2.4: TestCaseData::m_name, and CurrentTestCaseStats::failure_flags. */
#define DOCTEST_NAME_OFFSET 32
#define DOCTEST_FLAGS_OFFSET 16

/* ShouldHaveFailedAndDid, FailedExactlyNumTimes and CouldHaveFailedAndDid. */
#define DOCTEST_EXPECTED_FAILURES (64 | 256 | 512)

#define CATCH2_RUN "_ZN5Catch10RunContext7runTestERKNS_8TestCaseE"
#define CATCH3_RUN "_ZN5Catch10RunContext7runTestERKNS_14TestCaseHandleE"
#define CATCH3_SKIP "_ZN5Catch25throw_test_skip_exceptionEv"

/* A function of version 2 that takes a std::string, whose kind the rest of its symbol tells. */
#define CATCH2_TRIM "_ZN5Catch4trimERK"
#define STRING_OF_LIBSTDCXX "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
#define STRING_OF_LIBCXX "NSt3__112basic_stringIcNS0_11char_traitsIcEENS0_9allocatorIcEEEE"
#define STRING_OF_OLD_LIBSTDCXX "Ss"

/*
 * Where TestCaseStats counts the cases. In version 2 that is behind three strings. In version 3 it
 * is behind a pointer and the counts of assertions, of which there were three before skips came.
 */
#define CATCH2_CASES_OFFSET(string_bytes) (112 + 3 * (string_bytes))
#define CATCH3_CASES_OFFSET(counts) (8 + 8 * (counts))

/* 0 if it cannot be read. */
static uint64_t word_at(const Hit *hit, uint64_t address)
{
    uint64_t word;
    return space_read(hit->thread->tracee->space, address, &word, sizeof word) ? word : 0;
}

static void begin_case(Hit *hit, Framework framework, uint64_t name_address)
{
    g_autofree char *name =
        space_read_text(hit->thread->tracee->space, name_address, MOST_NAME_BYTES);
    hits_begin_case_at_entry(hit, framework, g_strstrip(name));
}

static void judge_case(Hit *hit, Framework framework, TestOutcome outcome)
{
    OpenEpisode *episode = hit->thread->tracee->episode;
    if (!episode || episode->framework != framework)
        return;
    episode->is_over = true;
    hits_judge_case(hit->thread->tracee->tracer, episode, outcome);
}

/* doctest tells each of its reporters of a case. */

/* (this, const TestCaseData &) */
static TrapFate on_doctest_start(Hit *hit)
{
    const OpenEpisode *episode = hit->thread->tracee->episode;
    if (!episode || episode->framework != FRAMEWORK_DOCTEST || episode->is_over)
        begin_case(hit, FRAMEWORK_DOCTEST,
                   word_at(hit, hit->thread->registers.rsi + DOCTEST_NAME_OFFSET));
    return TRAP_KEEP;
}

/* (this, const CurrentTestCaseStats &) */
static TrapFate on_doctest_end(Hit *hit)
{
    uint32_t flags = (uint32_t)word_at(hit, hit->thread->registers.rsi + DOCTEST_FLAGS_OFFSET);
    TestOutcome outcome = flags ? TEST_FAILED : TEST_PASSED;
    judge_case(hit, FRAMEWORK_DOCTEST, flags & DOCTEST_EXPECTED_FAILURES ? TEST_SKIPPED : outcome);
    return TRAP_KEEP;
}

/* Catch2 runs a case in one function, and then tells its reporter the sums. */

/*
 * The characters of the std::string at @address. libstdc++ begins it with their address. libc++
 * begins a long one with an odd capacity, and a short one with a byte for its length.
 */
static uint64_t characters_of(const Hit *hit, uint64_t address)
{
    uint64_t first = word_at(hit, address);
    char byte;
    if (first & 1)
        return word_at(hit, address + 2 * sizeof first);
    return space_read(hit->thread->tracee->space, first, &byte, 1) ? first : address + 1;
}

/* (result, this, const TestCase &), which begins with its name. */
static TrapFate on_catch2_run(Hit *hit)
{
    begin_case(hit, FRAMEWORK_CATCH, characters_of(hit, hit->thread->registers.rdx));
    return TRAP_KEEP;
}

/* (result, this, const TestCaseHandle &), which begins with a pointer to the same. */
static TrapFate on_catch3_run(Hit *hit)
{
    begin_case(hit, FRAMEWORK_CATCH, characters_of(hit, word_at(hit, hit->thread->registers.rdx)));
    return TRAP_KEEP;
}

typedef struct {
    Hook hook;
    uint64_t cases_offset;
} EndHook;

/* (this, const TestCaseStats &), which counts one case as passed, as failed or as neither. */
static TrapFate on_catch_end(Hit *hit)
{
    uint64_t counts = hit->thread->registers.rsi + ((const EndHook *)hit->trap->hook)->cases_offset;
    TestOutcome outcome = word_at(hit, counts) ? TEST_PASSED : TEST_SKIPPED;
    judge_case(hit, FRAMEWORK_CATCH, word_at(hit, counts + sizeof counts) ? TEST_FAILED : outcome);
    return TRAP_KEEP;
}

static const Hook *catch_end_hook(Image *image)
{
    static const EndHook three = { { TRAIT_RECORDED, on_catch_end }, CATCH3_CASES_OFFSET(4) };
    static const EndHook early_three = { { TRAIT_RECORDED, on_catch_end }, CATCH3_CASES_OFFSET(3) };
    static const EndHook gnu = { { TRAIT_RECORDED, on_catch_end }, CATCH2_CASES_OFFSET(32) };
    static const EndHook old_gnu = { { TRAIT_RECORDED, on_catch_end }, CATCH2_CASES_OFFSET(8) };
    static const EndHook llvm = { { TRAIT_RECORDED, on_catch_end }, CATCH2_CASES_OFFSET(24) };

    if (image_symbol(image, CATCH3_RUN))
        return image_symbol(image, CATCH3_SKIP) ? &three.hook : &early_three.hook;
    if (image_symbol(image, CATCH2_TRIM STRING_OF_LIBSTDCXX))
        return &gnu.hook;
    if (image_symbol(image, CATCH2_TRIM STRING_OF_OLD_LIBSTDCXX))
        return &old_gnu.hook;
    return image_symbol(image, CATCH2_TRIM STRING_OF_LIBCXX) ? &llvm.hook : NULL;
}

const Hook *cxx_frameworks_hook(Binary *binary, const char *symbol)
{
    static const Hook doctest_start = { TRAIT_RECORDED, on_doctest_start };
    static const Hook doctest_end = { TRAIT_RECORDED, on_doctest_end };
    static const Hook catch2_run = { TRAIT_RECORDED, on_catch2_run };
    static const Hook catch3_run = { TRAIT_RECORDED, on_catch3_run };

    /* Only their own reporters: the empty methods of a listener may be folded into one. */
    if (g_str_has_prefix(symbol, "_ZN7doctest")) {
        if (g_str_has_suffix(symbol, "Reporter15test_case_startERKNS_12TestCaseDataE"))
            return &doctest_start;
        if (g_str_has_suffix(symbol, "Reporter13test_case_endERKNS_20CurrentTestCaseStatsE"))
            return &doctest_end;
    }
    if (g_str_equal(symbol, CATCH2_RUN))
        return &catch2_run;
    if (g_str_equal(symbol, CATCH3_RUN))
        return &catch3_run;
    if (g_str_has_prefix(symbol, "_ZN5Catch") && strstr(symbol, "Reporter") &&
        g_str_has_suffix(symbol, "13testCaseEndedERKNS_13TestCaseStatsE"))
        return catch_end_hook(binary->image);
    return NULL;
}

/* The first is the function that both frameworks ask; a stripped program has only what it reads. */
static bool looks_for_debugger(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
    size_t size = bytes ? g_mapped_file_get_length(file) : 0;
    return size && (memmem(bytes, size, "isDebuggerActive", strlen("isDebuggerActive")) ||
                    memmem(bytes, size, "TracerPid:", strlen("TracerPid:")));
}

bool cxx_frameworks_break_into_debugger(const Thread *thread)
{
    Space *space = thread->tracee->space;
    if (!space_module_at(space, thread->registers.rip))
        space_scan(space, thread->id);
    const Module *module = space_module_at(space, thread->registers.rip);
    Binary *binary = module ? module->binary : NULL;
    if (!binary)
        return false;

    g_autofree char *path = g_strdup_printf("/proc/%d/root%s", thread->id, binary->path);
    if (!(binary->traits & TRAIT_BREAKS_INTO_DEBUGGER) && looks_for_debugger(path))
        binary->traits |= TRAIT_BREAKS_INTO_DEBUGGER;
    return binary->traits & TRAIT_BREAKS_INTO_DEBUGGER;
}
