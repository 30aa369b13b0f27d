"""The tracer's stacks of C and C++ come through whatever a program does, however it is built."""
import random
import shutil

from support.common_stacks import CommonStacks
from support.native import AREA, LIBRARY, NativeCase, Test, program


def first_hits(callees, starts):
    """The stack at each function's first call, without those that begin another."""
    stacks = {}

    def call(stack, function, budget):
        stack = f"{stack};f{function}"
        stacks.setdefault(function, stack)
        for callee in callees[function] if budget else []:
            call(stack, callee, budget - 1)

    for function, budget in starts:
        call("main", function, budget)
    return {a for a in stacks.values() if not any(b.startswith(a + ";") for b in stacks.values())}


class Stacks(CommonStacks, NativeCase):
    def test_random_programs_give_the_stacks_that_their_calls_imply(self):
        """f(n) calls its callees unless n is 0. Its work keeps every call, and none is the last."""
        builds = ["gcc", "gcc -g -O2", "clang -g", "clang -O2", "gcc -g -O3 -flto -no-pie",
                  "gcc -static", "clang -O1 -gdwarf-4 -static-pie"]
        for seed, build in enumerate(builds):
            chance = random.Random(seed)
            callees = [chance.choices(range(8), k=chance.randrange(4)) for _ in range(8)]
            starts = [(chance.randrange(8), chance.randrange(6)) for _ in range(10)]

            source = "static volatile int work, zero;"
            source += "".join(f"__attribute__((noinline)) static void f{i}(int);" for i in range(8))
            for i, called in enumerate(callees):
                calls = "".join(f"f{callee}(n - 1);" for callee in called)
                source += f"\nstatic void f{i}(int n) {{ if (n) {{ {calls} }} work += {i}; }}"
            calls = "".join(f"f{function}(zero + {budget});" for function, budget in starts)
            source += f"\nint main(void) {{ {calls} }}\n"
            with self.subTest(build):
                self.assertEqual(self.product(source, build), first_hits(callees, starts))

    def test_inlined_functions_have_frames(self):
        source = """
        static volatile int v;
        static inline void leaf(void) { v += 2; }
        static inline void never(void) { v *= 7; }
        static inline void twig(void) { v++; leaf(); if (v == 99) never(); }
        __attribute__((noinline)) void branch(void) { twig(); v++; }
        int main(void) { branch(); return 0; }
        """
        for compiler in ("gcc", "clang"):
            self.assertEqual(self.product(source, f"{compiler} -g -O2"), {"main;branch;twig;leaf"})

    def test_a_call_after_a_catch_in_optimised_code(self):
        source = """
        volatile int v;
        struct Guard { ~Guard() { v++; } };
        __attribute__((noinline)) void deep() { throw 1; }
        void after() { v++; }
        int main() { try { Guard g; deep(); } catch (int) {} after(); }
        """
        self.assertIn("main;after", self.product(source, "clang++ -g -O2", "p.cc"))

    def test_a_signal_handler_is_called_by_what_it_interrupted(self):
        source = """
        #include <signal.h>
        void note(int number) {}
        void ring(void) { raise(SIGUSR1); }
        int main(void) { signal(SIGUSR1, note); ring(); }
        """
        self.assertEqual(self.product(source), {"main;ring;note"})

    def test_threads_that_meet_at_a_breakpoint_lose_no_function(self):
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
        frames = {frame for stack in test.stacks for frame in stack.split(";")}
        self.assertEqual((test.verdict, frames), ("pass", {"area", "perimeter", "plus", "times"}))

    def test_endless_recursion_has_a_stack_of_bounded_depth(self):
        source = "int dive(int n) { return dive(n + 1) + 1; }\nint main(void) { return dive(0); }\n"
        self.assertEqual(self.product(source, status=139), {"main;dive", ";".join(["dive"] * 200)})

    def test_musl(self):
        if not shutil.which("musl-gcc"):
            self.skipTest("needs musl-gcc")
        source = "void work(void) {}\nint main(void) { work(); }\n"
        for build in ("musl-gcc -g", "musl-gcc -static"):
            self.assertEqual(self.product(source, build), {"main;work"})

    def test_a_built_tree_with_a_shared_library_and_no_environment(self):
        self.write("tests/t.c", program("area(2, 3) == 6"))
        self.shell("cc -g -shared -fPIC -o libshape.so src/shape.c")
        self.shell("cc -Isrc -o t tests/t.c ./libshape.so")
        self.assertEqual(self.record("env -i ./t; s=$?; rm t; exit $s"), {"t": Test("fail", AREA)})

    def test_a_child_that_shares_its_parent_s_memory(self):
        body = 'if (!vfork()) _exit(!area(1, 1)); system("true"); return perimeter(0, 0);'
        self.assertEqual(self.only(body, status=0).stacks, AREA | {"perimeter;plus"})

    def test_one_test_keeps_the_order_of_first_hits_and_the_stack_at_its_exit(self):
        source = """
        #include <stdlib.h>
        void second(void) {}
        void first(void) {}
        void give_up(void) { exit(3); }
        void check(void) { first(); give_up(); }
        int main(void) { first(); second(); check(); }
        """
        self.product(source, "cc -g", status=3)
        lines = (self.home / "out.stacks").read_text().replace("src/p.c:", "").splitlines()
        self.assertEqual(
            [line for line in lines if line.startswith("main")],
            ["main;first", "main;second", "main;check;give_up"],
        )
        self.assertIn("# exit\tmain;check;give_up", lines)

    def test_a_function_that_a_macro_names_has_its_line(self):
        source = "#define DEFINE(name) void name##_add(void) {}\n\nDEFINE(list)\n"
        source += "int main(void) { list_add(); }\n"
        self.assertEqual(self.product(source, "cc -g"), {"main;list_add(line 3)"})

    def test_without_debugging_information_the_file_that_was_linked_is_meant(self):
        self.write("src/shape_arm.c", LIBRARY)
        self.write("tests/other.c", program("1"))
        self.assertEqual(self.only("return area(2, 3) != 6;"), Test("fail", AREA))

    def test_functions_that_are_named_as_tests_beside_main_are_no_product(self):
        source = "void work(void) {}\nvoid test_work(void) { work(); }\n"
        source += "int main(void) { test_work(); }\n"
        self.assertEqual(self.product(source, "cc -g"), {"main;work"})

    def test_feature_tests_of_a_configuration_are_no_tests(self):
        self.write("conftest.c", "int main(void) { return 1; }\n")
        self.assertEqual(self.record("cc -g -o conftest conftest.c && ./conftest"), {})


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

    def test_a_tree_that_is_already_built_needs_none(self):
        self.shell("make tests/t")
        self.assertEqual(self.record("make check", status=2), {"tests/t": Test("fail", AREA)})
        self.assertNotIn("culprit:", self.done.stderr)

    def test_a_name_makes_a_test_only_where_tests_have_no_folder(self):
        self.write("src/hit_test.c", "int hit(void) { return 1; }\n")
        for name in ("tests/t.c", "t_test.c"):
            self.write(name, "int hit(void); int main(void) { return hit(); }\n")
        tests = self.record("cc -g tests/t.c src/hit_test.c && ./a.out")
        self.assertEqual(tests, {"a.out": Test("fail", {"src/hit_test.c:hit"})})
        self.record("cc -g t_test.c src/hit_test.c && ./a.out")
        self.assert_advised("src/hit_test.c is left out")

    def test_without_debugging_information(self):
        tests = self.record("make check CFLAGS=-Isrc", status=2)
        self.assertEqual(tests, {"tests/t": Test("fail", AREA)})
        self.assert_advised("-g would add")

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
        self.shell("make tests/t")
        self.done = self.run_culprit("-C", "out", "run", "make", "-C", "..", "check", status=2)
        self.assert_advised("nothing ran that was built from", "culprit -C SOURCES run")

    def test_a_program_for_another_processor(self):
        code = ".globl _start\n_start: mov $1, %eax; mov $3, %ebx; int $0x80\n"
        self.write("tests/t.s", code)
        self.shell("as --32 -o t.o tests/t.s && ld -m elf_i386 -o t t.o")
        self.record("./t", status=None)
        if self.done.returncode != 3:
            self.skipTest("this kernel runs no 32-bit program")
        self.assert_advised("t is not an x86-64 program")
