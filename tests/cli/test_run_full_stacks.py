"""culprit run --full-stacks: every stack of C and C++, from hooks that never leave the copy."""
import ctypes
import random
import shutil
import unittest

from support.common_stacks import CommonStacks
from support.native import AREA, PERIMETER, NativeCase, Test, program, read_stacks

HOOK = b"__cyg_profile_func_enter"
HAS_LANDLOCK = ctypes.CDLL(None).syscall(444, 0, 0, 1) >= 2

MAKEFILE = [
    "CFLAGS = -g -Isrc",
    "check: tests/t ; tests/t",
    "tests/t: tests/t.o src/shape.o",
    "install: tests/t ; mkdir -p $(prefix) && cat tests/t >$(prefix)/t",
]


class HookedCase(NativeCase):
    def setUp(self):
        super().setUp()
        self.repo()

    def record(self, script, *options, **how):
        return super().record(script, "--full-stacks", *options, **how)


class Stacks(CommonStacks, HookedCase):
    def test_random_programs_give_the_stacks_that_their_calls_imply(self):
        """f(n) calls its callees unless n is 0, so a stack may be the start of another."""
        builds = ["gcc", "gcc -O2", "clang", "clang -O2", "gcc -O3 -flto", "gcc -O1 -no-pie -g0"]
        for seed, build in enumerate(builds):
            chance = random.Random(seed)
            callees = [chance.choices(range(8), k=chance.randrange(4)) for _ in range(8)]
            starts = [(chance.randrange(8), chance.randrange(6)) for _ in range(10)]

            def deepest(stack, function, budget):
                stack = f"{stack};f{function}"
                below = [deepest(stack, c, budget - 1) for c in callees[function] if budget]
                return set().union(*below) or {stack}

            source = "".join(f"static void f{i}(int);" for i in range(8))
            for i, called in enumerate(callees):
                calls = "".join(f"f{callee}(n - 1);" for callee in called)
                source += f"\nstatic void f{i}(int n) {{ if (n) {{ {calls} }} }}"
            source += "\nint main(void) {" + "".join(f"f{f}({n});" for f, n in starts) + "}\n"
            with self.subTest(build):
                expected = set().union(*(deepest("main", f, n) for f, n in starts))
                self.assertEqual(self.product(source, build), expected)

    def test_threads_keep_their_own_stacks(self):
        work = """
        static void *work(void *odd)
        {
            for (int i = 0; i < 20000; i++) odd ? area(i, i) : perimeter(i, i);
            return 0;
        }"""
        body = """
        pthread_t all[100];
        for (long i = 0; i < 100; i++) pthread_create(&all[i], 0, work, (void *)(i % 2));
        for (int i = 0; i < 100; i++) pthread_join(all[i], 0);"""
        test = self.only(body, before=work, libraries="-pthread", status=0)
        self.assertEqual(test, Test("pass", AREA | PERIMETER))

    def test_endless_recursion_has_a_stack_of_bounded_depth(self):
        source = "int dive(int n) { return dive(n + 1) + 1; }\nint main(void) { return dive(0); }\n"
        [stack] = self.product(source, status=139)
        self.assertEqual(stack, ";".join(["main"] + ["dive"] * 199))

    def test_a_limit_on_file_size_does_not_kill_the_test(self):
        self.write("tests/t.c", program("area(1, 1)"))
        script = "cc -Isrc tests/t.c src/shape.c && ulimit -f 0 && ./a.out"
        self.assertEqual(self.record(script, status=0), {})

    def test_a_call_after_an_exception_that_ran_no_exit_hook(self):
        source = """
        void deep() { throw 1; }
        void mid() { deep(); }
        void after() { volatile char room[512]; room[0] = 0; }
        int main() { try { mid(); } catch (int) {} after(); }
        """
        for build in ("clang++", "clang++ -O2 -fno-inline"):
            stacks = self.product(source, build, "p.cc")
            self.assertEqual({stack for stack in stacks if "after" in stack}, {"main;after"})

    def test_a_coroutine_is_the_caller_again_when_it_is_resumed(self):
        source = """
        #include <ucontext.h>
        static ucontext_t home, away;
        static char room[65536];
        void after(void) {}
        void done(void) {}
        void rest(void) { swapcontext(&away, &home); }
        void task(void) { rest(); after(); rest(); }
        void resume(void) { swapcontext(&home, &away); done(); }
        int main(void)
        {
            getcontext(&away);
            away.uc_stack = (stack_t){ .ss_sp = room, .ss_size = sizeof room };
            makecontext(&away, task, 0);
            resume();
            resume();
        }
        """
        ends = {"task;rest", "task;after", "done"}
        self.assertEqual(self.product(source), {f"main;resume;{end}" for end in ends})

    def test_a_sanitizer_may_ask_the_program_for_its_options(self):
        for cc, name, kind in (("clang", "asan", "address"), ("gcc", "tsan", "thread")):
            source = f'const char *__{name}_default_options() {{ return ""; }} int main() {{}}'
            self.assertEqual(self.product(source, f"{cc} -fsanitize={kind}"), {"main"})

    def test_a_source_in_a_response_file_with_a_precompiled_header(self):
        self.write("src/a b.cc", "volatile int v; void work() { v = 1; }\nint main() { work(); }\n")
        self.write("outer", "-O2 -include-pch h.pch @inner")
        self.write("inner", "'src/a b.cc'\n-o p\n")
        script = "clang++ -O2 -x c++-header src/shape.h -o h.pch && clang++ @outer && ./p"
        [test] = self.record(script, status=0).values()
        self.assertEqual(test.stacks, {"src/a b.cc:main;src/a b.cc:work"})


class BuiltTree(HookedCase):
    def setUp(self):
        super().setUp()
        self.write("tests/t.c", program("area(2, 3) == 4"))
        self.write("Makefile", MAKEFILE)

    def stacks_of(self, *command):
        output = self.home / "out.stacks"
        self.run_culprit("run", "--full-stacks", "--output", output, "--", *command)
        self.assertEqual(self.files_with_hooks(), [])
        return [test.stacks for test in read_stacks(output).values()]

    def files_with_hooks(self):
        files = {*self.home.rglob("*"), *self.folder.rglob("*")}
        return [path for path in files if path.is_file() and HOOK in path.read_bytes()]

    def test_make_compiles_untracked_sources_again(self):
        self.shell("make check")
        self.assertEqual(self.stacks_of("make", "check"), [AREA])

    def test_ctest_which_builds_nothing_itself(self):
        project = [
            "project(shape C)",
            "enable_testing()",
            "include_directories(src)",
            "add_executable(t tests/t.c src/shape.c)",
            "add_test(square t)",
        ]
        self.write("CMakeLists.txt", project)
        outside = self.home / "out of tree"
        self.shell(f"cmake -B '{outside}' && make -C '{outside}'")
        self.assertEqual(self.stacks_of("ctest", "--test-dir", outside), [AREA])

    def test_meson(self):
        project = [
            "project('shape', 'c')",
            "test('square', executable('t', 'tests/t.c', 'src/shape.c', c_args: '-I../src'))",
        ]
        self.write("meson.build", project)
        self.shell("meson setup build && ninja -C build")
        self.assertEqual(self.stacks_of("meson", "test", "--no-rebuild", "-C", "build"), [AREA])

    def test_only_the_project_s_sources_get_hooks_and_only_into_the_copy(self):
        (self.home / "dep.c").write_text("void dep(void) {}\n")
        for cc in ("gcc", "clang"):
            script = f"""set -e
            {cc} -c src/shape.c -o "$HOME/cached.o"
            {cc} -c "$HOME/dep.c" -o dep.o
            mkdir "$TMPDIR/go-build1"; {cc} -c src/shape.c -o "$TMPDIR/go-build1/cgo.o"
            {cc} -c src/shape.c -o "$TMPDIR/own.o"
            cd "$TMPDIR"; grep -l cyg_profile own.o go-build1/cgo.o "$OLDPWD/dep.o"
            """
            self.record(script, status=0)
            self.assertEqual(self.done.stdout, "own.o\n")
            self.assertEqual(self.files_with_hooks(), [])

    @unittest.skipUnless(HAS_LANDLOCK, "the kernel has no Landlock")
    def test_nothing_with_hooks_is_installed_outside(self):
        ways = [
            'make install prefix="$HOME/usr"',
            'cp -r tests "$HOME"',
            'install tests/t "$HOME"',
            'cc tests/t.o src/shape.o -o "$HOME/linked"',
        ]
        inside = 'make install prefix="$TMPDIR/usr" && cp Makefile "$HOME/plain"'
        self.record("; ".join(["make check", *ways, inside]), status=0)
        self.assertEqual(self.files_with_hooks(), [])
        self.assertTrue((self.home / "plain").exists())
        self.assert_advised("a prefix in the project")

    def test_a_command_that_compiles_nothing(self):
        self.shell("make check")
        self.assertEqual(self.record("tests/t", status=0), {})
        self.assert_advised("put the build first")

    def test_a_build_that_runs_nothing(self):
        self.record("make tests/t", status=0)
        self.assert_advised("ran none of it")

    def test_an_object_that_the_command_does_not_compile(self):
        self.write("src/old.c", "int old(void) { return 0; }\n")
        self.shell("make src/old.o")
        self.record("make check LDLIBS=src/old.o", status=0)
        self.assert_advised("1 source file was not compiled again", "src/old.c")

    def test_a_static_program(self):
        self.record("make check LDFLAGS=-static", status=0)
        self.assert_advised("static program")

    def test_freestanding_code_is_compiled_as_ever(self):
        self.write("src/boot.c", "void _start(void) { for (;;); }\n")
        self.record("cc -ffreestanding -c src/boot.c && cc -nostdlib -static src/boot.c", status=0)
        self.assert_advised("compiled none of the project")

    def test_the_hooks_are_blamed_for_a_build_that_they_broke(self):
        self.write("p.c", "inline int sq(int x) { return x * x; }\nint main() { return sq(1); }\n")
        self.record("gcc -O2 p.c && ./a.out")
        self.assertRegex(self.done.stderr, "hooks broke the build.*undefined reference to .sq")

    def test_the_hooks_are_blamed_for_a_test_that_they_broke(self):
        loop = "long sum(long n, long a) { return n ? sum(n - 1, a + n) : a; }\n"
        self.write("p.c", loop + "int main(int n, char **v) { return !sum(n * 10000000L, 0); }\n")
        self.record("gcc -O2 p.c && ./a.out", status=139)
        self.assert_advised("hooks broke the tests")

    def test_the_hooks_are_not_blamed_for_the_project_s_own_faults(self):
        self.shell("make check")
        for condition in ("area(2, 3) == 6", "missing()", "+"):
            self.write("tests/t.c", program(condition))
            self.record("make check", status=2)
            self.assertNotIn("hooks broke", self.done.stderr)

    def test_it_needs_a_repository(self):
        shutil.rmtree(self.folder / ".git")
        self.assert_refused(["run", "--full-stacks", "--", "true"], "git init")
