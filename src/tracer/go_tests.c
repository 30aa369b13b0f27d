/*
 * Go passes arguments in rax, rbx and rcx, and keeps the running goroutine in r14. Each test has a
 * goroutine, and any other goroutine counts for the test whose turn it is.
 *
 * A parallel test cannot be held in its thread, since the garbage collector would wait for it. It
 * is made to call time.Sleep() instead, and to come back to the same trap. So is a subtest that
 * starts while another of its parent's runs, as when several goroutines call t.Run().
 */
#include "tracer/go_tests.h"

#include "tracer/hits.h"
#include "tracer/thread.h"
#include "tracer/turns.h"

#include <string.h>

/* The fields of a testing.T move from release to release, but those that we want are among these.
 */
#define TEST_WORDS 48
#define MOST_NAME_BYTES 4096

/* Of the field of a runtime.g that points at its thread. */
#define GOROUTINE_THREAD_OFFSET 48

/* Its status is in one of these words of it, by the release, and has one of these values. */
#define GOROUTINE_FIRST_STATUS_WORD 16
#define GOROUTINE_LAST_STATUS_WORD 22
#define GOROUTINE_RUNNABLE 1
#define GOROUTINE_RUNNING 2

#define NAP_NANOSECONDS 1000000

/* Each test's goroutine starts in the first, which calls the second before the test. */
#define RUNNER "testing.tRunner"
#define RUNNER_FIRST_CALL "testing.callerName"

typedef struct {
    uint64_t address, parent; /* of its testing.T, and of its parent's or 0 */
    uint64_t goroutine;
    char *name; /* NULL for the root of all tests */
    OpenEpisode *episode;
    TestOutcome outcome;
    unsigned subtests; /* those that have begun, and have neither ended nor paused */
    bool is_parallel, is_napping;
    bool is_queued;   /* it has begun, but has had no turn */
    uint64_t held[2]; /* what rax and rbx had before it napped */
} GoTest;

struct GoTests {
    GHashTable *by_address, *by_goroutine; /* those that have not ended; the first owns them */
    unsigned napping;
    bool are_concurrent;    /* two may reach one hook at once */
    uint64_t sleep;         /* the address of time.Sleep, once it is needed */
    uint64_t queue;         /* that of on_queued()'s trap, likewise */
    unsigned status_offset; /* in a runtime.g; 0 until it is found */
};

static void go_test_free(void *data)
{
    GoTest *test = data;
    g_free(test->name);
    open_episode_unref(test->episode);
    g_free(test);
}

void go_tests_free(GoTests *tests)
{
    g_hash_table_unref(tests->by_goroutine);
    g_hash_table_unref(tests->by_address);
    g_free(tests);
}

static GoTests *tests_of(const Hit *hit)
{
    Tracee *tracee = hit->thread->tracee;
    if (!tracee->go_tests) {
        tracee->go_tests = g_new(GoTests, 1);
        *tracee->go_tests = (GoTests){ g_hash_table_new_full(NULL, NULL, NULL, go_test_free),
                                       g_hash_table_new(NULL, NULL) };
    }
    return tracee->go_tests;
}

static GoTest *test_at(const Hit *hit, uint64_t address)
{
    return g_hash_table_lookup(tests_of(hit)->by_address, GSIZE_TO_POINTER(address));
}

static GoTest *running_test(const Thread *thread)
{
    const GoTests *tests = thread->tracee->go_tests;
    return tests ? g_hash_table_lookup(tests->by_goroutine, GSIZE_TO_POINTER(thread->registers.r14))
                 : NULL;
}

void go_tests_attribute(Thread *thread)
{
    if (!thread->tracee->go_tests)
        return;
    const GoTest *test = running_test(thread);
    g_clear_pointer(&thread->episode, open_episode_unref);
    thread->episode = test ? open_episode_ref(test->episode) : NULL;
}

static TrapFate keep(const Hit *hit)
{
    return tests_of(hit)->are_concurrent ? TRAP_KEEP_FOR_ALL : TRAP_KEEP;
}

/* What the process has at an address. */

static uint64_t word_at(Tracee *tracee, uint64_t address)
{
    uint64_t word = 0;
    return space_read(tracee->space, address, &word, sizeof word) ? word : 0;
}

static uint64_t bias_of(const Hit *hit)
{
    return hit->thread->registers.rip - hit->trap->address;
}

/* The function whose code has the address that is stored at @pointer; or NULL. */
static const Function *function_via(const Hit *hit, uint64_t pointer)
{
    uint64_t code = word_at(hit->thread->tracee, pointer);
    const Scope *scope = image_scope_at(hit->binary->image, code - bias_of(hit));
    while (scope && scope->outer)
        scope = scope->outer;
    return scope ? scope->function : NULL;
}

/* The last string among @words that starts as a test's name does; or NULL. */
static char *find_name(Space *space, const uint64_t words[TEST_WORDS])
{
    for (unsigned i = TEST_WORDS - 1; i > 0; i--) {
        if (words[i] < strlen("Test") || words[i] > MOST_NAME_BYTES)
            continue;
        g_autofree char *text = space_read_text(space, words[i - 1], words[i]);
        if (g_str_has_prefix(text, "Test") || g_str_has_prefix(text, "Fuzz"))
            return g_steal_pointer(&text);
    }
    return NULL;
}

/* Beginnings and ends. */

static void take_turn(const Hit *hit, const GoTest *test)
{
    turns_take(hit->thread->tracee, test->episode, test->name, test->goroutine);
}

static void forget_test(const Hit *hit, const GoTest *test)
{
    GoTests *tests = tests_of(hit);
    turns_give_up(hit->thread->tracee, test->episode);
    if (g_hash_table_lookup(tests->by_goroutine, GSIZE_TO_POINTER(test->goroutine)) == test)
        g_hash_table_remove(tests->by_goroutine, GSIZE_TO_POINTER(test->goroutine));
    g_hash_table_remove(tests->by_address, GSIZE_TO_POINTER(test->address));
}

static bool can_queue(const Hit *hit)
{
    GoTests *tests = tests_of(hit);
    if (!tests->queue)
        tests->queue = image_go_return(hit->binary->image, RUNNER, RUNNER_FIRST_CALL);
    return tests->queue;
}

/* @name may be NULL. @closure is the test's function. */
static void begin_test(const Hit *hit, uint64_t address, uint64_t parent, const char *name,
                       uint64_t closure)
{
    GoTests *tests = tests_of(hit);
    if (test_at(hit, address))
        forget_test(hit, test_at(hit, address));

    GoTest *test = g_new(GoTest, 1);
    *test = (GoTest){ address,
                      parent,
                      hit->thread->registers.r14,
                      g_strdup(name),
                      open_episode_new(0, FRAMEWORK_GO),
                      .outcome = TEST_PASSED };
    test->episode->marked = function_via(hit, closure);
    if (!test->episode->marked) {
        go_test_free(test);
        return;
    }
    g_hash_table_insert(tests->by_address, GSIZE_TO_POINTER(address), test);
    g_hash_table_insert(tests->by_goroutine, GSIZE_TO_POINTER(test->goroutine), test);

    GoTest *above = test_at(hit, parent);
    test->is_queued = above && above->subtests++ && can_queue(hit);
    if (!test->is_queued)
        take_turn(hit, test);
}

/* What runs next is another subtest, the parent's own code or, failing that, no test's. */
static void return_to_parent(const Hit *hit, const GoTest *test)
{
    Tracee *tracee = hit->thread->tracee;
    GoTest *parent = test_at(hit, test->parent);
    turns_give_up(tracee, test->episode);
    if (parent) {
        parent->subtests -= parent->subtests > 0;
        if (!parent->subtests)
            take_turn(hit, parent);
        return;
    }
    OpenEpisode *between = open_episode_new(0, FRAMEWORK_GO);
    between->marked = test->episode->marked;
    turns_take(tracee, between, NULL, 0);
    turns_give_up(tracee, between);
    open_episode_unref(between);
}

static void end_test(const Hit *hit, const GoTest *test)
{
    hits_judge_case(hit->thread->tracee->tracer, test->episode, test->outcome);
    if (!test->is_parallel)
        return_to_parent(hit, test);
    forget_test(hit, test);
}

/* The goroutine of a hit is running, and no field before its status is ever so small a number. */
static void find_status(const Hit *hit)
{
    GoTests *tests = tests_of(hit);
    for (unsigned word = GOROUTINE_FIRST_STATUS_WORD;
         !tests->status_offset && word <= GOROUTINE_LAST_STATUS_WORD; word++) {
        unsigned offset = word * sizeof(uint64_t);
        if (word_at(hit->thread->tracee, hit->thread->registers.r14 + offset) == GOROUTINE_RUNNING)
            tests->status_offset = offset;
    }
}

/* tRunner(t, function) and fRunner(f, function) */
static TrapFate on_start(Hit *hit)
{
    Tracee *tracee = hit->thread->tracee;
    const struct user_regs_struct *call = &hit->thread->registers;
    uint64_t words[TEST_WORDS];
    if (!space_read(tracee->space, call->rax, words, sizeof words))
        return keep(hit);

    find_status(hit);
    const GoTest *parent = NULL;
    for (unsigned i = 0; i < TEST_WORDS && !parent; i++)
        parent = words[i] ? test_at(hit, words[i]) : NULL;
    if (parent) {
        tests_of(hit)->are_concurrent |= parent->episode != tracee->episode;
        turns_give_up(tracee, parent->episode);
    }
    g_autofree char *name = find_name(tracee->space, words);
    begin_test(hit, call->rax, parent ? parent->address : 0, name, call->rbx);

    /* Nothing has yet shown whether another goroutine is starting a subtest at this moment. */
    return parent && parent->name ? TRAP_KEEP_FOR_ALL : keep(hit);
}

/* t.report() and f.report(), when the subtests too have ended */
static TrapFate on_report(Hit *hit)
{
    const GoTest *test = test_at(hit, hit->thread->registers.rax);
    if (test)
        end_test(hit, test);
    return keep(hit);
}

/* runExample({name, function, ...}). An example has no T, and goes by its goroutine. */
static TrapFate on_example(Hit *hit)
{
    const struct user_regs_struct *call = &hit->thread->registers;
    Space *space = hit->thread->tracee->space;
    g_autofree char *name = space_read_text(space, call->rax, MIN(call->rbx, MOST_NAME_BYTES));
    begin_test(hit, call->r14, 0, name, call->rcx);
    return TRAP_KEEP;
}

static TrapFate on_example_end(Hit *hit)
{
    GoTest *test = running_test(hit->thread);
    if (test) {
        test->outcome = (uint8_t)hit->thread->registers.rax ? TEST_PASSED : TEST_FAILED;
        end_test(hit, test);
    }
    return TRAP_KEEP;
}

/* Verdicts. */

static TrapFate on_skip(Hit *hit)
{
    GoTest *test = test_at(hit, hit->thread->registers.rax);
    if (test && test->outcome == TEST_PASSED)
        test->outcome = TEST_SKIPPED;
    return keep(hit);
}

/* Fail() calls itself for the parent. One that fails only through its subtests is left out. */
static TrapFate on_fail(Hit *hit)
{
    const struct user_regs_struct *call = &hit->thread->registers;
    const Function *caller = function_via(hit, call->rsp);
    if (caller && g_str_equal(caller->symbol, "testing.(*common).Fail"))
        return on_skip(hit);

    GoTest *test = test_at(hit, call->rax);
    if (test && test->outcome != TEST_FAILED) {
        test->outcome = TEST_FAILED;
        hits_judge_case(hit->thread->tracee->tracer, test->episode, TEST_FAILED);
    }
    return keep(hit);
}

/* Deferred calls run on top of a panic, so the functions that raised it are still on the stack. */
static TrapFate on_fatal(Hit *hit)
{
    const GoTest *test = running_test(hit->thread);
    if (test)
        take_turn(hit, test);
    hits_note_stack(hit->thread, STACK_AT_CRASH);
    return TRAP_LIFT;
}

/* Parallel tests. */

/* t.Parallel() pauses the test until its parent's function has returned. */
static TrapFate on_pause(Hit *hit)
{
    GoTest *test = test_at(hit, hit->thread->registers.rax);
    tests_of(hit)->are_concurrent = true;
    if (test) {
        test->is_parallel = true;
        return_to_parent(hit, test);
    }
    return keep(hit);
}

/* A test gives up its place among the -parallel that may run. */
static TrapFate on_release(Hit *hit)
{
    const GoTest *test = running_test(hit->thread);
    if (test)
        turns_give_up(hit->thread->tracee, test->episode);
    return keep(hit);
}

/* On a busy machine one may wait long for a thread, which is not waiting for another test. */
static bool is_busy(Tracee *tracee, uint64_t goroutine)
{
    unsigned status = tracee->go_tests->status_offset;
    return word_at(tracee, goroutine + GOROUTINE_THREAD_OFFSET) != 0 ||
           (status && word_at(tracee, goroutine + status) == GOROUTINE_RUNNABLE);
}

/*
 * The trap is where a call with one argument has returned. So only its results are in registers,
 * the frame has room for Sleep's argument, and the collector knows what the frame holds at this
 * address.
 */
static bool nap(const Hit *hit, uint64_t nanoseconds)
{
    Thread *thread = hit->thread;
    GoTests *tests = tests_of(hit);
    struct user_regs_struct *now = &thread->registers;
    if (!tests->sleep)
        tests->sleep = image_go_entry(hit->binary->image, "time.Sleep");
    uint64_t back = now->rip, top = now->rsp - sizeof back;
    if (!tests->sleep || !space_write(thread->tracee->space, top, &back, sizeof back))
        return false;

    now->rip = tests->sleep + bias_of(hit);
    now->rsp = top;
    now->rax = nanoseconds;
    return thread_write_registers(thread);
}

/* The more tests nap, the longer each does. */
static void take_turn_or_nap(const Hit *hit, GoTest *test)
{
    GoTests *tests = tests_of(hit);
    tests->napping -= test->is_napping;
    test->is_napping = !turns_admit(hit->thread->tracee, is_busy) &&
                       nap(hit, (tests->napping + UINT64_C(1)) * NAP_NANOSECONDS);
    tests->napping += test->is_napping;
    if (!test->is_napping)
        take_turn(hit, test);
}

/* Go would now let the paused test go on. */
static TrapFate on_resume(Hit *hit)
{
    GoTest *test = running_test(hit->thread);
    if (test)
        take_turn_or_nap(hit, test);
    return keep(hit);
}

/* The call has returned a string of the program's own data, which the collector need not know of.
 */
static TrapFate on_queued(Hit *hit)
{
    GoTest *test = running_test(hit->thread);
    if (!test || !test->is_queued)
        return keep(hit);

    struct user_regs_struct *now = &hit->thread->registers;
    if (test->is_napping) {
        now->rax = test->held[0];
        now->rbx = test->held[1];
        thread_write_registers(hit->thread);
    }
    test->held[0] = now->rax;
    test->held[1] = now->rbx;
    take_turn_or_nap(hit, test);
    test->is_queued = test->is_napping;
    return keep(hit);
}

void go_tests_add_hooks(Binary *binary)
{
    /* The hook is at the start of the function or, given a caller, where it returns to that. */
    static const struct {
        Hook hook;
        const char *function, *caller;
    } places[] = {
        { { TRAIT_RECORDED, on_start }, RUNNER },
        { { TRAIT_RECORDED, on_queued }, RUNNER_FIRST_CALL, RUNNER },
        { { TRAIT_RECORDED, on_start }, "testing.fRunner" },
        { { TRAIT_RECORDED, on_report }, "testing.(*T).report" },
        { { TRAIT_RECORDED, on_report }, "testing.(*F).report" },
        { { TRAIT_RECORDED, on_example }, "testing.runExample" },
        { { TRAIT_RECORDED, on_example_end }, "testing.runExample", "testing.runExamples" },
        { { TRAIT_RECORDED, on_fail }, "testing.(*common).Fail" },
        { { TRAIT_RECORDED, on_skip }, "testing.(*common).SkipNow" },
        { { TRAIT_RECORDED, on_fatal }, "runtime.fatalpanic" },
        { { TRAIT_RECORDED, on_fatal }, "runtime.fatalthrow" },
        { { TRAIT_RECORDED, on_pause }, "testing.(*T).Parallel" },
        { { TRAIT_RECORDED, on_release }, "testing.(*testState).release" },
        { { TRAIT_RECORDED, on_release }, "testing.(*testContext).release" },
        { { TRAIT_RECORDED, on_resume },
          "testing.(*testState).waitParallel",
          "testing.(*T).Parallel" },
        { { TRAIT_RECORDED, on_resume },
          "testing.(*testContext).waitParallel",
          "testing.(*T).Parallel" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const char *function = places[i].function, *caller = places[i].caller;
        binary_add_hook(binary,
                        caller ? image_go_return(binary->image, caller, function)
                               : image_symbol(binary->image, function),
                        &places[i].hook);
    }
}
