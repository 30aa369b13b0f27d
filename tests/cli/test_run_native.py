"""The stacks of C and C++ come through whatever a program does."""
import random
import re
from pathlib import Path

from support.case import CULPRIT
from support.native import AREA, CRASHED, HUNG, PERIMETER, NativeCase, Test, program

INCLUDES = "".join(
    f"#include <{name}.h>\n"
    for name in "dlfcn pthread setjmp signal stdio stdlib unistd sys/wait sys/resource".split()
)


class Stacks(NativeCase):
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
        for compiler in ("g++ -std=c++20", "clang++ -std=c++17", "clang++ -std=c++20"):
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
        self.record_program(program("area(1, 1)"), status=0)
        self.assertEqual(self.record("ulimit -f 0; tests/t", status=0), {})

    def test_sources_with_a_mapped_prefix_and_an_odd_name(self):
        self.write("src/a;b%.c", "int main(void) { return 0; }\n")
        [test] = self.record('cc -ffile-prefix-map="$PWD"=. src/a*.c && ./a.out', status=0).values()
        self.assertEqual(test.stacks, {"src/a%3Bb%25.c:main"})


class Advice(NativeCase):
    def setUp(self):
        super().setUp()
        self.write("tests/t.c", program("area(2, 3) == 6"))
        self.write(
            "Makefile",
            [
                "CFLAGS = -g -Isrc",
                "check: tests/t ; tests/t",
                "tests/t: tests/t.o src/shape.o",
                "clean: ; rm -f */*.o tests/t",
            ],
        )

    def assert_advised(self, *words):
        for word in words:
            self.assertIn(word, self.done.stderr)

    def test_a_tree_that_is_already_built_gets_commands_that_work(self):
        self.shell("make tests/t")
        self.done = self.run_culprit("run", "--", "make", "check", status=2)
        self.assert_advised(
            "no stacks", "run --scratch -- make check", "make clean; culprit run --"
        )
        self.assertIn("Error 1", self.text("log"))

        self.shell("make clean")
        self.assertEqual(self.record("make check", status=2), {"tests/t": Test("fail", AREA)})
        self.assert_advised("2 files built here will keep the hooks")

    def test_the_advice_works_as_typed_from_a_build_folder(self):
        project = [
            "project(shape C)",
            "enable_testing()",
            "add_executable(t tests/t.c src/shape.c)",
            "include_directories(src)",
            "add_test(oblong t)",
            "add_test(other false)",
        ]
        self.repo().commit({"CMakeLists.txt": project, ".gitignore": "out/"})
        self.shell("cmake -B out && make -C out")
        said = self.run_culprit("-C", "out", "run", "ctest", "-R", "oblong", status=8).stderr
        self.env["PATH"] = f"{Path(CULPRIT).parent}:{self.env['PATH']}"
        for advice in re.findall(r"(?:in a copy|or here): (.*)", said):
            self.shell(f"cd out; {advice} || true")
        self.assertEqual([self.json("suspects", "--run", n)["failed"] for n in (2, 4)], [1, 1])

    def test_a_name_makes_a_test_only_where_tests_have_no_folder(self):
        self.write("src/hit_test.c", "int hit(void) { return 1; }\n")
        for name in ("tests/t.c", "t_test.c"):
            self.write(name, "int hit(void); int main(void) { return hit(); }\n")
        tests = self.record("cc tests/t.c src/hit_test.c && ./a.out")
        self.assertEqual(tests, {"a.out": Test("fail", {"src/hit_test.c:hit"})})
        self.record("cc t_test.c src/hit_test.c && ./a.out")
        self.assert_advised("src/hit_test.c is left out")

    def test_only_the_tests_have_hooks(self):
        self.shell("make src/shape.o")
        self.record("make check", status=2)
        self.assert_advised("only the tests have hooks", "make clean")

    def test_some_sources_have_no_hooks(self):
        self.write("src/old.c", "int old(void) { return 0; }\n")
        self.shell("make src/old.o")
        self.record("make check LDLIBS=src/old.o", status=2)
        self.assert_advised("1 source file was built earlier", "src/old.c")

    def test_a_static_program(self):
        self.record("make check LDFLAGS=-static", status=2)
        self.assert_advised("static program")
        self.done = self.run_culprit("run", "tests/t", status=1)
        self.assert_advised("static program")

    def test_a_stripped_program(self):
        self.record("make check LDFLAGS=-s", status=2)
        self.assert_advised("tests/t is stripped")

    def test_a_build_that_fails_or_runs_nothing(self):
        self.record("make tests/t", status=0)
        self.assert_advised("ran none of it")
        self.write("src/shape.c", "broken")
        self.record("make check", status=2)
        self.assert_advised("failed before any test")

    def test_sources_outside_the_folder(self):
        (self.folder / "out").mkdir()
        self.done = self.run_culprit("-C", "out", "run", "make", "-C", "..", "check", status=2)
        self.assert_advised("lies outside", "culprit -C SOURCES run")

    def test_freestanding_code_is_compiled_as_ever(self):
        self.write("src/boot.c", "void _start(void) { for (;;); }\n")
        self.record("cc -ffreestanding -c src/boot.c && cc -nostdlib -static src/boot.c", status=0)
        self.assertNotIn("keep the hooks", self.done.stderr)
