"""Tests that the tracer and the compiler's hooks must both pass. Mix it into a NativeCase."""
from support.native import AREA, CRASHED, HUNG, PERIMETER, Test, program


class CommonStacks:
    def test_a_crash_keeps_its_stack(self):
        self.assertEqual(self.only("return peek(0);", status=139), CRASHED)

    def test_a_sanitizer_still_runs_and_its_report_is_a_crash(self):
        self.write("tests/t.c", '#include "shape.h"\nint main(void) { int a[1]; peek(a + 1); }\n')
        script = "cc -fsanitize=address -Isrc tests/t.c src/shape.c && ASAN_OPTIONS= ./a.out"
        self.assertEqual(list(self.record(script).values()), [CRASHED])
        self.assertIn("stack-buffer-overflow", self.done.stderr)

    def test_a_hung_test_is_timed_out_with_its_stack(self):
        self.assertEqual(self.only("return settle();", "--timeout", "1", status=137), HUNG)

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
        build = "for n in one two; do cc -g -shared -fPIC -o $n.so src/$n.c; done && cc"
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

    def test_sources_with_a_mapped_prefix_and_an_odd_name(self):
        self.write("src/a;b%.c", "int main(void) { return 0; }\n")
        [test] = self.record('cc -ffile-prefix-map="$PWD"=. src/a*.c && ./a.out', status=0).values()
        self.assertEqual(test.stacks, {"src/a%3Bb%25.c:main"})
