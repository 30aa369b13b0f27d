#include "tracer/cxx_frameworks.h"

#include "tracer/hits.h"

#include <string.h>

#define MOST_NAME_BYTES 4096

/* In doctest 2.4: TestCaseData::m_name, and CurrentTestCaseStats::failure_flags. */
#define DOCTEST_NAME_OFFSET 32
#define DOCTEST_FLAGS_OFFSET 16

/* ShouldHaveFailedAndDid, FailedExactlyNumTimes and CouldHaveFailedAndDid. */
#define DOCTEST_EXPECTED_FAILURES (64 | 256 | 512)

/* Totals::testCases. From 3.0 to 3.2 there is neither an error code nor a count of skips before. */
#define CATCH_CASES_OFFSET 32
#define EARLY_CATCH3_CASES_OFFSET 24

#define CATCH2_RUN "_ZN5Catch10RunContext7runTestERKNS_8TestCaseE"
#define CATCH3_RUN "_ZN5Catch10RunContext7runTestERKNS_14TestCaseHandleE"
#define CATCH3_SKIP "_ZN5Catch25throw_test_skip_exceptionEv"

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

/* A later outcome replaces an earlier one. */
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

/*
 * Catch2 runs a case in one function, and then sums it up for whichever reporter there is. Version
 * 3 also sums up each pass through the case's sections.
 */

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

static TrapFate on_catch_pass(Hit *hit)
{
    judge_case(hit, FRAMEWORK_CATCH, TEST_UNKNOWN);
    return TRAP_KEEP;
}

/* (this, const TestCaseInfo &, const Totals &, ...), where one case has passed, failed or neither.
 */
static TrapFate read_totals(Hit *hit, uint64_t offset)
{
    uint64_t counts = hit->thread->registers.rdx + offset;
    TestOutcome outcome = word_at(hit, counts) ? TEST_PASSED : TEST_SKIPPED;
    judge_case(hit, FRAMEWORK_CATCH, word_at(hit, counts + sizeof counts) ? TEST_FAILED : outcome);
    return TRAP_KEEP;
}

static TrapFate on_catch_stats(Hit *hit)
{
    return read_totals(hit, CATCH_CASES_OFFSET);
}

static TrapFate on_early_catch3_stats(Hit *hit)
{
    return read_totals(hit, EARLY_CATCH3_CASES_OFFSET);
}

static bool is_early_catch3(Image *image)
{
    return image_symbol(image, CATCH3_RUN) && !image_symbol(image, CATCH3_SKIP);
}

const Hook *cxx_frameworks_hook(Binary *binary, const char *symbol)
{
    static const Hook doctest_start = { TRAIT_RECORDED, on_doctest_start };
    static const Hook doctest_end = { TRAIT_RECORDED, on_doctest_end };
    static const Hook catch2_run = { TRAIT_RECORDED, on_catch2_run };
    static const Hook catch3_run = { TRAIT_RECORDED, on_catch3_run };
    static const Hook catch_pass = { TRAIT_RECORDED, on_catch_pass };
    static const Hook catch_stats = { TRAIT_RECORDED, on_catch_stats };
    static const Hook early_catch3_stats = { TRAIT_RECORDED, on_early_catch3_stats };

    /* Only its own reporters: the empty methods of a project's may be folded into one. */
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
    if (g_str_has_prefix(symbol, "_ZN5Catch10RunContext14runCurrentTestE"))
        return &catch_pass;
    if (g_str_has_prefix(symbol, "_ZN5Catch13TestCaseStatsC") &&
        strstr(symbol, "ERKNS_12TestCaseInfoERKNS_6TotalsE"))
        return is_early_catch3(binary->image) ? &early_catch3_stats : &catch_stats;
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
