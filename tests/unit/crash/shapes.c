/* Each case is a log, and its crashes as "kind first-last @cause_line cause | places". */
#include "crash/crash.h"
#include "tests/unit/unit.h"

static void describe(GString *out, const Crash *crash)
{
    g_string_append_printf(out, "%s%s %u-%u @%u %s |", out->len ? "\n" : "", crash->kind,
                           crash->first_line, crash->last_line, crash->cause_line, crash->cause);
    for (unsigned i = 0; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_string_append_printf(out, " %s:%u", place->path, place->line);
        if (place->function)
            g_string_append_printf(out, "(%s)", place->function);
    }
}

static void assert_crashes(const char *log, const char *expected)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    uint32_t number = 0;
    for (Slice rest = slice_of(log); rest.len;)
        crash_scanner_feed(scanner, ++number, slice_cut(&rest, '\n'));
    g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
    g_autoptr(GString) out = g_string_new(NULL);
    for (unsigned i = 0; i < crashes->len; i++)
        describe(out, crashes->pdata[i]);
    ck_assert_str_eq(out->str, expected);
}

TEST(java_root_is_the_last_cause_outside_suppressed)
{
    assert_crashes("start\n"
                   "shop.Refused: no\n"
                   "second line\n"
                   "\tat app//shop.Cart.lambda$pay$0(Cart.java:8)\n"
                   "\tat shop.Main.main(Main.java:3) ~[shop.jar:1.0]\n"
                   "Caused by: java.io.IOException: disk\n"
                   "is full\n"
                   "\tat java.base/java.io.File.make(Native Method)\n"
                   "\tat shop.Disk.save(Disk.java:5)\n"
                   "\t... 2 more\n"
                   "\tSuppressed: java.lang.Error: close\n"
                   "\t\tat shop.Disk.close(Disk.java:9)\n"
                   "\tCaused by: java.lang.Error: decoy\n"
                   "\t\t... 1 more\n"
                   "done",
                   "java 2-14 @6 java.io.IOException: disk | Disk.java:5(shop.Disk.save) "
                   "Cart.java:8(shop.Cart.pay) Main.java:3(shop.Main.main)");
}

TEST(java_cause_may_have_a_line_of_its_own)
{
    assert_crashes("    a.BadException: x\n"
                   "        at a.B.c(B.java:1)\n"
                   "\n"
                   "        Caused by:\n"
                   "        a.WorseException: y\n"
                   "            at a.B.d(B.java:2)",
                   "java 1-6 @5 a.WorseException: y | B.java:2(a.B.d)");
}

TEST(java_thread_dump_is_no_crash)
{
    assert_crashes("\"main\" #1 prio=5\n"
                   "   java.lang.Thread.State: RUNNABLE\n"
                   "\tat a.B.c(B.java:1)\n"
                   "\t- locked <0x1> (a a.B)\n"
                   "\tat a.B.d(B.java:2)",
                   "");
}

TEST(pytest_marked_lines_are_one_block)
{
    assert_crashes("    def test_len():\n"
                   ">       assert len(row()) == 4\n"
                   "E       assert 3 == 4\n"
                   "E\n"
                   "E        +  where 3 = len([1, 2, 3])\n"
                   "\n"
                   "test_m.py:7: AssertionError\n"
                   "____ test_load ____\n"
                   "test_m.py:5: in test_load\n"
                   "    load()\n"
                   "m.py:2: in load\n"
                   "    import p\n"
                   "E     File \"p.py\", line 1\n"
                   "E   SyntaxError: invalid syntax\n"
                   "1 failed",
                   "pytest 2-7 @3 assert 3 == 4 | test_m.py:7\n"
                   "pytest 9-14 @14 SyntaxError: invalid syntax | m.py:2(load) "
                   "test_m.py:5(test_load)");
    assert_crashes("D   debug\nE   a level of some logger\nE   and another", "");
}

TEST(python_root_comes_first_and_its_innermost_frame_last)
{
    assert_crashes("Traceback (most recent call last):\n"
                   "  File \"m.py\", line 9, in <module>\n"
                   "    go()\n"
                   "    ^^^^\n"
                   "  File \"m.py\", line 2, in go\n"
                   "  File \"/usr/lib/python3.11/os.py\", line 7, in walk\n"
                   "shop.Empty: two\n"
                   "lines\n"
                   "\n"
                   "During handling of the above exception, another exception occurred:\n"
                   "\n"
                   "Traceback (most recent call last):\n"
                   "  File \"m.py\", line 11, in <module>\n"
                   "KeyboardInterrupt\n"
                   "done",
                   "python 1-14 @7 shop.Empty: two | m.py:2(go) m.py:9(<module>)");
}

TEST(python_group_has_its_first_member_as_root)
{
    assert_crashes("  + Exception Group Traceback (most recent call last):\n"
                   "  |   File \"g.py\", line 5, in <module>\n"
                   "  | ExceptionGroup: both (2 sub-exceptions)\n"
                   "  +-+---------------- 1 ----------------\n"
                   "    | Traceback (most recent call last):\n"
                   "    |   File \"g.py\", line 2, in f\n"
                   "    | OSError: first\n"
                   "    +---------------- 2 ----------------\n"
                   "    | OSError: second\n"
                   "    +------------------------------------",
                   "python 1-10 @7 OSError: first | g.py:2(f)");
}

TEST(python_syntax_error_needs_no_heading)
{
    assert_crashes("  File \"s.py\", line 1\n"
                   "    x = (\n"
                   "        ^\n"
                   "SyntaxError: never closed",
                   "python 1-4 @4 SyntaxError: never closed | s.py:1");
}

TEST(go_panic_keeps_the_first_goroutine)
{
    assert_crashes("panic: no stock [recovered]\n"
                   "\tpanic: again\n"
                   "\n"
                   "goroutine 7 [running]:\n"
                   "panic({0x4b, 0x1})\n"
                   "\t/go/src/runtime/panic.go:770 +0x132\n"
                   "main.(*Cart).Add(...)\n"
                   "\t/s/cart.go:12\n"
                   "\n"
                   "goroutine 1 [chan receive]:\n"
                   "main.main()\n"
                   "\t/s/main.go:4 +0x1d\n"
                   "exit status 2\n"
                   "FAIL",
                   "go 1-13 @1 panic: no stock [recovered] | /s/cart.go:12(main.(*Cart).Add)");
}

TEST(go_fatal_error_is_a_crash)
{
    assert_crashes("fatal error: concurrent map writes\n"
                   "\n"
                   "goroutine 1 [running]:\n"
                   "main.main()\n"
                   "\t/s/main.go:4 +0x1d",
                   "go 1-5 @1 fatal error: concurrent map writes | /s/main.go:4(main.main)");
}

TEST(rust_message_is_on_the_same_line_or_the_next)
{
    assert_crashes("thread 'a' panicked at 'boom', src/a.rs:2:5\n"
                   "thread 'b' panicked at src/b.rs:3:5:\n"
                   "not equal\n"
                   "  left: 1\n"
                   " right: 2\n"
                   "note: run with `RUST_BACKTRACE=1` to display a backtrace\n"
                   "done",
                   "rust 1-1 @1 thread 'a' panicked at 'boom', src/a.rs:2:5 | src/a.rs:2\n"
                   "rust 2-6 @3 not equal | src/b.rs:3");
}

TEST(rust_backtrace_loses_its_hashes)
{
    assert_crashes("thread 'main' panicked at src/a.rs:2:5:\n"
                   "boom\n"
                   "stack backtrace:\n"
                   "   0:     0x55d0 - core::panicking::panic::h0123456789abcdef\n"
                   "               at /rustc/abc/library/core/src/panicking.rs:7:1\n"
                   "   1:     0x55d1 - shop::pay::h0123456789abcdef\n"
                   "               at /s/src/a.rs:2:5",
                   "rust 1-7 @2 boom | /s/src/a.rs:2(shop::pay)");
}

TEST(node_has_an_excerpt_and_nested_causes)
{
    assert_crashes("/s/a.js:3\n"
                   "throw outer\n"
                   "^\n"
                   "\n"
                   "Error: outer\n"
                   "    at /s/a.js:3:1 {\n"
                   "  code: 'OUTER',\n"
                   "  [cause]: TypeError: inner\n"
                   "      at Array.map (<anonymous>)\n"
                   "      at async load (file:///s/b.mjs:4:2)\n"
                   "      at /s/c.js:5:6\n"
                   "      at run (node:internal/main:1:2)\n"
                   "}\n"
                   "\n"
                   "Node.js v20.1.0",
                   "node 1-15 @8 TypeError: inner | /s/b.mjs:4(load) /s/c.js:5");
}

TEST(dotnet_root_is_the_last_arrow_with_the_first_frames)
{
    assert_crashes("Unhandled exception. System.Exception: outer\n"
                   " ---> System.IO.IOException: inner\n"
                   "   at System.IO.File.Open(String path)\n"
                   "   at Shop.Cart.<Save>d__3.MoveNext() in C:\\s\\Cart.cs:line 7\n"
                   "--- End of stack trace from previous location ---\n"
                   "   --- End of inner exception stack trace ---\n"
                   "   at Shop.Program.Main() in C:\\s\\Program.cs:line 2",
                   "dotnet 1-7 @2 System.IO.IOException: inner | C:\\s\\Cart.cs:7(Shop.Cart.Save)");
}

TEST(asan_keeps_the_first_stack_and_the_summary)
{
    assert_crashes("=========\n"
                   "==1==ERROR: AddressSanitizer: double-free on 0x60\n"
                   "    #0 0x7f in __interceptor_free ../libsanitizer/asan/m.cpp:52\n"
                   "    #1 0x56 in drop(int, char) /s/a.cc:4:2\n"
                   "    #2 0x57 in _start (/s/a+0x21)\n"
                   "\n"
                   "freed by thread T0 here:\n"
                   "    #0 0x58 in main /s/a.cc:9\n"
                   "\n"
                   "SUMMARY: AddressSanitizer: double-free\n"
                   "Shadow bytes around the buggy address:\n"
                   "=>0x0c: fa[fd]\n"
                   "  Addressable: 00\n"
                   "==1==ABORTING\n"
                   "done",
                   "asan 1-14 @10 AddressSanitizer: double-free | /s/a.cc:4(drop(int, char))");
}

TEST(ubsan_needs_no_stack)
{
    assert_crashes("u.c:3:9: runtime error: division by zero\n"
                   "done",
                   "ubsan 1-1 @1 u.c:3:9: runtime error: division by zero | u.c:3");
}

TEST(gdb_finds_the_frame_under_abort)
{
    assert_crashes(
        "app: q.c:5: pop: Assertion `n > 0' failed.\n"
        "\n"
        "Program received signal SIGABRT, Aborted.\n"
        "#0  __GI_raise (sig=6) at ../sysdeps/posix/raise.c:26\n"
        "#1  0x7f in abort () from /lib/libc.so.6\n"
        "#2  0x55 in pop (s=0x1 \"x) at no.c:1\") at q.c:5\n"
        "#3  0x56 in main () at m.c:2",
        "assert 1-7 @1 app: q.c:5: pop: Assertion `n > 0' failed. | q.c:5(pop) m.c:2(main)");
}

TEST(gdb_repeats_the_first_frame_of_a_core)
{
    assert_crashes("Program terminated with signal SIGSEGV, Segmentation fault.\n"
                   "#0  f () at a.c:3\n"
                   "(gdb) bt\n"
                   "#0  f () at a.c:3\n"
                   "#1  0x55 in main () at a.c:7",
                   "gdb 1-5 @1 Program terminated with signal SIGSEGV, Segmentation fault. | "
                   "a.c:3(f) a.c:7(main)");
}

TEST(kernel_skips_guessed_frames)
{
    assert_crashes("BUG: kernel NULL pointer dereference, address: 0\n"
                   "Oops: 0002 [#1] SMP\n"
                   "RIP: 0010:cart_add+0x57/0x70 [shop]\n"
                   "RAX: 0000 RBX: 0001\n"
                   "Call Trace:\n"
                   " <TASK>\n"
                   " ? stale+0x1/0x2\n"
                   " vfs_write+0x10/0x20 fs/read_write.c:12\n"
                   " ksys_write+0x1/0x9\n"
                   " </TASK>\n"
                   "---[ end trace 00 ]---\n"
                   "done",
                   "kernel 1-11 @1 BUG: kernel NULL pointer dereference, address: 0 | "
                   "shop:0(cart_add) fs/read_write.c:12(vfs_write) vmlinux:0(ksys_write)");
}

TEST(gcc_error_has_its_excerpt_and_notes_but_no_warning)
{
    assert_crashes("a.c: In function ‘f’:\n"
                   "a.c:2:3: error: no ‘x’\n"
                   "    2 |   x;\n"
                   "      |   ^\n"
                   "a.c:1:1: note: see here\n"
                   "a.c:4:1: warning: unused\n"
                   "    4 | int y;\n"
                   "a.c:4:1: note: of the warning",
                   "compiler 1-5 @2 a.c:2:3: error: no ‘x’ | a.c:2(f)");
}

TEST(javac_and_maven_errors_have_their_details)
{
    assert_crashes("A.java:3: error: cannot find symbol\n"
                   "    y();\n"
                   "    ^\n"
                   "  symbol:   method y()\n"
                   "/s/B.java:[12,5] cannot find symbol\n"
                   "location: class B\n"
                   "/s/B.java:[14,5] stop() in Thread has been deprecated",
                   "compiler 1-4 @1 A.java:3: error: cannot find symbol | A.java:3\n"
                   "compiler 5-6 @5 /s/B.java:[12,5] cannot find symbol | /s/B.java:12");
}

TEST(rustc_error_is_told_from_a_warning)
{
    assert_crashes("warning: unused\n"
                   " --> a.rs:1:1\n"
                   "  |\n"
                   "\n"
                   "error[E0308]: mismatched types\n"
                   " --> a.rs:2:9\n"
                   "  |\n"
                   "2 | let x: i32 = \"\";\n"
                   "  = note: expected i32\n"
                   "\n"
                   "error: aborting due to 1 previous error",
                   "compiler 5-9 @5 error[E0308]: mismatched types | a.rs:2");
}

TEST(go_tsc_and_msvc_errors_are_found)
{
    assert_crashes("./a.go:4:2: too many arguments\n"
                   "\thave (int)\n"
                   "a.ts(12,5): error TS2322: no\n"
                   "C:\\s\\a.cpp(7): fatal error C1083: no\n"
                   "b.ts:1:2 - error TS1005: no",
                   "compiler 1-2 @1 ./a.go:4:2: too many arguments | ./a.go:4\n"
                   "compiler 3-3 @3 a.ts(12,5): error TS2322: no | a.ts:12\n"
                   "compiler 4-4 @4 C:\\s\\a.cpp(7): fatal error C1083: no | C:\\s\\a.cpp:7\n"
                   "compiler 5-5 @5 b.ts:1:2 - error TS1005: no | b.ts:1");
}

TEST(linker_cause_is_the_first_symbol)
{
    assert_crashes("/usr/bin/ld: /tmp/ccAbCdEf.o: in function `main':\n"
                   "/s/m.c:3: undefined reference to `pay'\n"
                   "/usr/bin/ld: /s/m.c:4: undefined reference to `ship'\n"
                   "collect2: error: ld returned 1 exit status\n"
                   "make: *** [Makefile:2: m] Error 1",
                   "linker 1-4 @2 undefined reference to `pay' | /s/m.c:3(main)");
}

TEST(ordinary_output_has_no_crash)
{
    assert_crashes("gcc -Werror -c error.c\n"
                   "BUG: fix the parser\n"
                   "    cart_test.go:12: retrying\n"
                   "  at 2024-05-01 12:30:00\n"
                   "at least one test (of 3)\n"
                   "#0 0.123 fetching (1 of 2)\n"
                   "12:30:01: error: retrying\n"
                   "/usr/bin/ld: warning: cannot find entry symbol\n"
                   "a.cpp(3): warning C4996: old\n"
                   "panic: only a word\n"
                   "Tests run: 3, Errors: 0",
                   "");
}

TEST(frames_are_known_without_their_draft)
{
    static const char *const frames[] = {
        "\tat a.B.c(B.java:1)",      "    at /s/a.js:1:2",
        "   at A.B.C(Int32 n)",      "  File \"a.py\", line 1, in f",
        "main.f(0x1, 0x2)",          "\t/s/a.go:1 +0x1d",
        "   1: shop::pay",           "    #1 0x56 in f a.c:4",
        "#1  0x55 in f () at a.c:2", " ? f+0x1/0x2 [m]",
    };
    static const char *const others[] = { "", "at noon (or so)", "  1: first", "#1 DONE 0.1s" };
    for (EACH(line, frames))
        ck_assert_msg(crash_line_is_frame(slice_of(*line)), "%s", *line);
    for (EACH(line, others))
        ck_assert_msg(!crash_line_is_frame(slice_of(*line)), "%s", *line);
}
