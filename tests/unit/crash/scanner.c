#include "crash/crash.h"
#include "tests/unit/unit.h"

#define SEEDS 200
#define LINES 400

static const char *const pieces[] = {
    "",
    "plain é",
    "a.BadException: x",
    "\tat a.B.lambda$c$0(B.java:1)",
    "Caused by: a.C: y",
    "Caused by:",
    "\tSuppressed: a.D",
    "\t... 3 more",
    "/a.js:1",
    "  ^",
    "    at f (/a.js:1:2) {",
    "  [cause]: Error: z",
    "}",
    " ---> A.B: c",
    "   at A.<B>d__1.MoveNext() in a.cs:line 2",
    "Traceback (most recent call last):",
    "  File \"a.py\", line 1",
    "  | E: x",
    "  +-+--- 1 ---",
    "During handling of the above exception",
    "panic: x",
    "goroutine 1 [running]:",
    "\t/a.go:1 +0x1",
    "thread 'a' panicked at a.rs:1:2:",
    "stack backtrace:",
    "   1: a::b",
    "==1==ERROR: AddressSanitizer: x",
    "    #0 0x1 in f a.c:1",
    "SUMMARY: x a.c:1 in f",
    "a.c:1:2: runtime error: x",
    "a: a.c:1: f: Assertion `x' failed.",
    "Program received signal SIGSEGV",
    "#0  f () at a.c:1",
    "BUG: x",
    "Call Trace:",
    " f+0x1/0x2 [m]",
    "a.c: In function ‘f’:",
    "a.c:1:2: error: x",
    "  1 | x",
    "A.java:[1,2] x",
    "error: x",
    " --> a.rs:1:2",
    "ld: a.o: in function `f':",
    "a.c:1: undefined reference to `g'",
};

/* One line in four is cut short, as when a log is. */
static char *random_line(GRand *random)
{
    const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
    int length = (int)g_utf8_strlen(piece, -1);
    if (g_rand_int_range(random, 0, 4) == 0)
        length = g_rand_int_range(random, 0, length + 1);
    return g_strchomp(g_utf8_substring(piece, 0, length));
}

/* Only even numbers are fed, so that a draft which counts lines for itself is caught. */
static void check_crashes(const GPtrArray *crashes, const GPtrArray *lines)
{
    uint32_t end = 0;
    for (unsigned i = 0; i < crashes->len; i++) {
        const Crash *crash = crashes->pdata[i];
        ck_assert(end < crash->first_line && crash->first_line <= crash->cause_line);
        ck_assert(crash->cause_line <= crash->last_line && crash->last_line <= 2 * lines->len);
        ck_assert((crash->first_line | crash->cause_line | crash->last_line) % 2 == 0);
        ck_assert(*crash->cause && strstr(lines->pdata[crash->cause_line / 2 - 1], crash->cause));
        end = crash->last_line;
    }
}

TEST(blocks_are_ordered_disjoint_and_hold_their_cause)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(CrashScanner) scanner = crash_scanner_new();
        while (lines->len < LINES) {
            char *line = random_line(random);
            g_ptr_array_add(lines, line);
            crash_scanner_feed(scanner, 2 * lines->len, slice_of(line));
        }
        g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
        ck_assert_uint_gt(crashes->len, 0);
        check_crashes(crashes, lines);
    }
}

TEST(places_and_crashes_are_limited)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    uint32_t number = 0;
    crash_scanner_feed(scanner, ++number, slice_of("java.lang.StackOverflowError"));
    for (int i = 0; i < 2000; i++)
        crash_scanner_feed(scanner, ++number, slice_of("\tat a.B.c(B.java:1)"));
    for (int i = 0; i < CRASH_MAX_COUNT + 10; i++)
        crash_scanner_feed(scanner, ++number, slice_of("a.c:1:2: error: no"));

    g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
    const Crash *first = crashes->pdata[0];
    ck_assert_uint_eq(crashes->len, CRASH_MAX_COUNT);
    ck_assert_uint_eq(first->last_line, 2001);
    ck_assert_uint_eq(first->places->len, CRASH_MAX_PLACES);
}
