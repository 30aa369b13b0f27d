"""culprit run --full-stacks: every stack of C and C++, from hooks that never leave the copy."""
import ctypes
import random
import shutil
import unittest

from support.native import AREA, CRASHED, HUNG, PERIMETER, NativeCase, Test, program, read_stacks

INCLUDES = "".join(
    f"#include <{name}.h>\n"
    for name in "dlfcn pthread setjmp signal stdio stdlib unistd sys/wait sys/resource".split()
)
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

    def assert_advised(self, *words):
        for word in words:
            self.assertIn(word, self.done.stderr)


class Stacks(HookedCase):
    def only(self, body, *options, before="", **how):
        source = f'{INCLUDES}#include "shape.h"\n{before}\nint main(void) {{ {body} }}\n'
        [test] = self.record_program(source, *options, **how).values()
        return test

    def product(self, source, build="cc", name="p.c", status=0):
        """The stacks of a program that is all product, without its path."""
        self.write(f"src/{name}", source)
        [test] = self.record(f"{build} -o p src/{name} && ./p", status=status).values()
        return {stack.replace(f"src/{name}:", "") for stack in test.stacks}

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

    def test_a_crash_keeps_its_stack(self):
        self.assertEqual(self.only("return peek(0);", status=139), CRASHED)

    def test_a_sanitizer_still_runs_and_its_report_is_a_crash(self):
        self.write("tests/t.c", '#include "shape.h"\nint main(void) { int a[1]; peek(a + 1); }\n')
        script = "cc -fsanitize=address -Isrc tests/t.c src/shape.c && ASAN_OPTIONS= ./a.out"
        self.assertEqual(list(self.record(script).values()), [CRASHED])
        self.assertIn("stack-buffer-overflow", self.done.stderr)

    def test_a_hung_test_is_timed_out_with_its_stack(self):
        self.assertEqual(self.only("return settle();", "--timeout", "1", status=137), HUNG)

    def test_endless_recursion_has_a_stack_of_bounded_depth(self):
        source = "int dive(int n) { return dive(n + 1) + 1; }\nint main(void) { return dive(0); }\n"
        [stack] = self.product(source, status=139)
        self.assertEqual(stack, ";".join(["main"] + ["dive"] * 199))

    def test_forked_children_count_with_their_parent(self):
        test = self.only(
            "if (!fork()) _exit(!area(1, 1)); wait(0); return perimeter(0, 0);", status=0
        )
        self.assertEqual(test, Test("pass", AREA | PERIMETER))

    def test_exec_is_no_crash(self):
        source = '#include <unistd.h>\nvoid leave(void) { execlp("false", "false", NULL); }\n'
        self.write("src/p.c", source + "int main(void) { leave(); }\n")
        [test] = self.record("cc -o p src/p.c && ./p").values()
        self.assertEqual(test, Test("fail", {"src/p.c:main;src/p.c:leave"}))

    def test_a_program_that_starts_itself_over_past_the_limit_is_one_test(self):
        body = """
            char next[16];
            int count = getenv("N") ? atoi(getenv("N")) : 0;
            sprintf(next, "%d", count + 1);
            setenv("N", next, 1);
            if (count == 0) perimeter(1, 2);
            if (count < 520) execl("tests/t", "tests/t", NULL);
            return area(2, 3) != 6;
        """
        self.assertEqual(self.only(body), Test("fail", AREA | PERIMETER))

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

    def test_a_crash_in_a_thread_is_that_threads(self):
        work = "static void *work(void *at) { peek(at); return 0; }"
        body = "pthread_t one; pthread_create(&one, 0, work, 0); pthread_join(one, 0);"
        self.assertEqual(self.only(body, before=work, libraries="-pthread", status=139), CRASHED)

    def test_longjmp_leaves_no_frames_behind(self):
        source = """
        #include <setjmp.h>
        static jmp_buf back;
        __attribute__((noinline)) void refuse(void) { longjmp(back, 1); }
        __attribute__((noinline)) void parse(void) { refuse(); }
        __attribute__((noinline)) void recover(void) { volatile char room[4096]; room[0] = 0; }
        int main(void) { if (!setjmp(back)) parse(); recover(); }
        """
        for build in ("cc", "cc -O2 -D_FORTIFY_SOURCE=2"):
            self.assertEqual(self.product(source, build), {"main;parse;refuse", "main;recover"})

    def test_cxx_names_and_exceptions(self):
        source = """
        #include <string>
        namespace geo {
        template <class T> struct Box {
            static void add(T item) { std::string("a") += item; }
        };
        void scale(int) {}
        void scale(double) { throw 1; }
        }
        int main()
        {
            geo::Box<int>::add(1);
            geo::Box<char>::add(1);
            for (int i = 0; i < 3; i++) try { geo::scale(1.0); } catch (int) {}
            geo::scale(1);
        }
        """
        expected = {"main;geo::Box::add", "main;geo::scale(double)", "main;geo::scale(int)"}
        for compiler in ("g++ -std=c++20", "clang++ -std=c++20"):
            self.assertEqual(self.product(source, compiler, "p.cc"), expected)

    def test_a_library_that_replaces_another_at_its_address(self):
        for name in ("one", "two"):
            self.write(
                f"src/{name}.c", f"static void {name}(void) {{}}\nvoid go(void) {{ {name}(); }}\n"
            )
        use = """
        static void use(const char *path)
        {
            void *library = dlopen(path, RTLD_NOW);
            ((void (*)(void))dlsym(library, "go"))();
            dlclose(library);
        }"""
        build = "for n in one two; do cc -shared -fPIC -o $n.so src/$n.c; done && cc"
        test = self.only('use("./one.so"); use("./two.so");', before=use, build=build, status=0)
        self.assertEqual(test.stacks, {"src/one.c:go;src/one.c:one", "src/two.c:go;src/two.c:two"})

    def test_a_function_whose_address_a_fixed_program_takes(self):
        self.write(
            "tests/t.c",
            program("!(int (*volatile)(int, int)){ area }(0, 0)"),
        )
        tests = self.record(
            "cc -shared -fPIC -o libshape.so src/shape.c &&"
            "cc -fno-pie -no-pie -Isrc tests/t.c ./libshape.so && ./a.out",
            status=0,
        )
        self.assertEqual(tests, {"a.out": Test("pass", AREA)})

    def test_mocks_of_the_c_library_see_no_call_of_ours(self):
        mocks = """
        static int calls;
        int open(const char *path, int flags, ...) { return calls++, -1; }
        int close(int fd) { return calls++, -1; }
        ssize_t write(int fd, const void *bytes, size_t size) { return calls++, -1; }"""
        body = "extern int *__errno_location(); *__errno_location() = 42; area(1, 1);"
        body += "return calls || *__errno_location() != 42 || dup(0) != 3;"
        self.assertEqual(self.only(body, before=mocks, status=0), Test("pass", AREA))

    def test_a_limit_on_file_size_does_not_kill_the_test(self):
        self.write("tests/t.c", program("area(1, 1)"))
        script = "cc -Isrc tests/t.c src/shape.c && ulimit -f 0 && ./a.out"
        self.assertEqual(self.record(script, status=0), {})

    def test_sources_with_a_mapped_prefix_and_an_odd_name(self):
        self.write("src/a;b%.c", "int main(void) { return 0; }\n")
        [test] = self.record('cc -ffile-prefix-map="$PWD"=. src/a*.c && ./a.out', status=0).values()
        self.assertEqual(test.stacks, {"src/a%3Bb%25.c:main"})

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
        self.write("src/a b.cc", "void work() {}\nint main() { work(); }\n")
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
