"""Where a program that was built without culprit crashed, and that watching changes nothing."""
import json
import shutil
import subprocess
from signal import SIGABRT, SIGSEGV

from support.case import SANITIZER_STATUS
from support.runners import RunnerCase

INCLUDES = "".join(f"#include <{name}.h>\n" for name in "signal stdio stdlib string unistd".split())
LIBRARY = """\
#include <stdlib.h>
#include <string.h>
int *volatile nowhere, zero;
void parse(void) { *nowhere = 1; }
void drop(void) { *nowhere = 2; }
void quit(void) { abort(); }
int measure(void) { return strlen((char *)nowhere) + 1; }
void call(void) { ((void (*)(void))nowhere)(); zero++; }
/* Each line is one way to crash. */
int pong(int n);
int ping(int n) { return pong(n + 1) + 1; }
int pong(int n) { return ping(n + 1) + 1; }
void smash(void) { char a[8]; memset(a, 'x', 200 + zero); }
static inline void poke(int *at) { *at = 3; }
void inlines(void) { poke(nowhere); zero++; }
"""
DECLARED = (
    "void parse(void), drop(void), quit(void), call(void), smash(void), inlines(void);"
    "int measure(void), ping(int);\n"
)


class CrashCase(RunnerCase):
    def build(self, body, name="t", flags="-g", before="", library="src/lib.c"):
        self.write("src/lib.c", LIBRARY)
        self.write(f"tests/{name}.c", f"{INCLUDES}{DECLARED}{before}\nint main() {{ {body}; }}\n")
        self.shell(f"cc -w {flags} -o {name} tests/{name}.c {library}")

    def assert_crash(self, signature, line, *command, status=-SIGSEGV, **env):
        answer = self.run_tests(*command or ["./t"], status=status, **env)
        path = "src/lib.c" if line else None
        [(name, failure)] = answer["failures"].items()
        self.assert_failure(answer, name, signature=signature, path=path, line=line)
        return failure

    def signatures(self, *command, status=1):
        failures = self.run_tests(*command, status=status)["failures"]
        return {name: failure["signature"] for name, failure in failures.items()}


class Places(CrashCase):
    def test_a_crash_has_its_function_and_line(self):
        self.build("parse()")
        failure = self.assert_crash("SIGSEGV in parse", 4)
        self.assertEqual(failure["message"], "Segmentation fault in parse")

    def test_without_debugging_information_it_has_its_function(self):
        self.build("drop()", flags="-O2 -no-pie")
        answer = self.run_tests("./t", status=-SIGSEGV)
        self.assert_failure(answer, "t", signature="SIGSEGV in drop", path="src/lib.c", line=None)

    def test_a_stripped_program_has_only_its_signal(self):
        self.build("drop()", flags="-s")
        self.assert_crash("SIGSEGV", None)

    def test_a_crash_outside_the_project_is_its_caller_s(self):
        self.build("measure()")
        self.assert_crash("SIGSEGV in measure", 7)
        self.build("call()")
        self.assert_crash("SIGSEGV in call", 8)
        self.build("quit()")
        self.assert_crash("SIGABRT in quit", 6, status=-SIGABRT)

    def test_a_signal_that_a_script_hides_is_found(self):
        self.build("raise(SIGBUS)")
        script = "exec 2>/dev/null; ./t; rm t; exit 1"
        self.assertEqual(self.signatures("sh", "-c", script), {"t": "SIGBUS in main"})

    def test_an_inlined_function_is_named(self):
        self.build("inlines()", flags="-g -O2")
        self.assert_crash("SIGSEGV in poke", 14)

    def test_inlined_methods_are_named_under_each_compiler(self):
        self.write(
            "src/lib.cc",
            "#include <vector>\nnamespace ns { std::vector<int> *volatile v;\n"
            "struct Queue { int top() { return v->at(0); } };\n"
            "__attribute__((noinline)) int go() { return Queue().top() + 1; } }\n"
            "int main() { return ns::go(); }\n",
        )
        for compiler in "g++", "clang++", "g++ -flto", "g++ -gsplit-dwarf":
            with self.subTest(compiler):
                self.shell(f"{compiler} -g -O2 -o t src/lib.cc")
                answer = self.run_tests("./t", status=-SIGSEGV)
                signature = "SIGSEGV in ns::Queue::top"
                self.assert_failure(answer, "t", signature=signature, line=3)

    def test_a_shared_library_and_a_thread(self):
        self.write("src/lib.c", LIBRARY)
        self.shell("cc -w -g -shared -fPIC -o libp.so src/lib.c")
        body = "pthread_t t; pthread_create(&t, 0, (void *)drop, 0); pthread_join(t, 0)"
        self.build(body, before="#include <pthread.h>", library="./libp.so -pthread")
        self.assert_crash("SIGSEGV in drop", 5)

    def test_endless_recursion_has_one_place_wherever_the_stack_ends(self):
        self.build("ping(0)")
        for padding in range(4):
            self.assert_crash("SIGSEGV in ping", 11, PADDING="x" * 16 * padding)

    def test_a_smashed_stack_keeps_its_signal(self):
        self.build("smash()", flags="-g -fstack-protector-all")
        failure = self.run_tests("./t", status=-SIGABRT)["failures"]["t"]
        self.assertEqual((failure["path"], failure["line"]), ("src/lib.c", 13))

    def test_a_handler_that_raises_the_signal_again_is_not_the_place(self):
        handler = "void last_words(int n) { signal(n, SIG_DFL); raise(n); }"
        self.build("signal(SIGSEGV, last_words); parse()", before=handler)
        self.assert_crash("SIGSEGV in parse", 4)

    def test_a_tree_that_was_moved_after_its_build(self):
        self.build("parse()", flags='-g -fdebug-prefix-map="$PWD"=/gone/away')
        self.assert_crash("SIGSEGV in parse", 4)


class Owners(CrashCase):
    def test_each_test_has_its_own_crash_and_a_passing_one_s_is_nobody_s(self):
        self.build("parse()", "lt-one")
        self.build("drop()", "tool")
        self.build("measure()", "other")
        self.write("two.sh", "./tool; exit 1\n")
        self.write("three.sh", "./other; exit 0\n")
        self.write("four.sh", "exit 1\n")
        script = (
            "exec 2>/dev/null; ./lt-one; sh two.sh; sh three.sh; sh four.sh; echo 1..4;"
            "printf 'not ok 1 - one\\nnot ok 2 - two\\nok 3 - three\\nnot ok 4 - four\\n'; exit 1"
        )
        self.assertEqual(
            self.signatures("sh", "-c", script),
            {"one": "SIGSEGV in parse", "two": "SIGSEGV in drop", "four": "failure"},
        )

    def test_automake_s_logs_tell_whose_a_crash_is(self):
        self.build("parse()", "one")
        self.build("drop()", "tool")
        self.write("two.sh", "#!/bin/sh\n./tool\n")
        self.write("three.sh", "#!/bin/sh\n! ./one\n")
        self.write(
            "configure.ac",
            "AC_INIT([p],[1])\nAM_INIT_AUTOMAKE([foreign])\n"
            "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        )
        self.write("Makefile.am", "TESTS = one two.sh three.sh\n")
        self.shell("chmod +x *.sh && autoreconf -i && ./configure")
        self.assertEqual(
            self.signatures("make", "-j3", "check", status=2),
            {"one": "SIGSEGV in parse", "two.sh": "SIGSEGV in drop"},
        )

    def assert_tells_commands_apart(self, *command, status):
        """One program serves all the tests. The last expects its crash, and "plain" has none."""
        self.assertEqual(
            self.signatures(*command, status=status),
            {
                "first": "SIGSEGV in parse",
                "second": "SIGSEGV in drop",
                "third": "SIGABRT in quit",
                "plain": "failure",
            },
        )

    def build_chooser(self):
        """Returns the arguments of each test."""
        self.build(
            'char *a = getenv("A"); if (!a) return 1; if (*a == 49) parse();'
            "if (*a == 50) drop(); if (*a == 51) quit(); measure()"
        )
        self.write("choose", '#!/bin/sh\nA=$1 "$(dirname "$0")/t"\n')
        self.shell("chmod +x choose")
        return {"first": "1", "second": "2", "third": "3"}

    def test_ctest_s_commands_tell_whose_a_crash_is(self):
        tests = self.build_chooser()
        lines = [f"add_test({name} ./choose {word})" for name, word in tests.items()]
        lines += ["add_test(plain ./t)", 'add_test(expects sh -c "! ./choose 4")']
        lines[2] = "add_test(third env A=3 ./t)"
        self.write("CTestTestfile.cmake", "\n".join(lines) + "\n")
        self.assert_tells_commands_apart("ctest", "-j3", status=8)

    def test_meson_s_commands_tell_whose_a_crash_is(self):
        tests = self.build_chooser()
        lines = ["project('p')", "c = find_program('choose')", "test('plain', find_program('t'))"]
        lines += [f"test('{name}', c, args: '{word}')" for name, word in tests.items()]
        lines += ["test('expects', c, args: '4', should_fail: true)"]
        self.write("meson.build", "\n".join(lines) + "\n")
        self.shell("meson setup b")
        self.assert_tells_commands_apart("meson", "test", "-C", "b", status=4)

    def test_forked_cases_are_told_by_their_functions(self):
        cases = """
            void first_fn(void) { parse(); }
            void expected_fn(void) { measure(); }
            void second_fn(void) { drop(); }
            void run(void (*body)(void), const char *line) {
                if (!fork()) body();
                wait(0); puts(line); fflush(stdout);
            }"""
        body = (
            'puts("1..3"); fflush(stdout); run(first_fn, "not ok 1 - first\\n# SIGSEGV");'
            'run(second_fn, "not ok 2 - second\\n# SIGSEGV"); run(expected_fn, "ok 3 - expected");'
            "return 1"
        )
        self.build(body, before="#include <sys/wait.h>" + cases)
        self.assertEqual(
            self.signatures("./t"), {"first": "SIGSEGV in parse", "second": "SIGSEGV in drop"}
        )

    def test_a_copy_s_crash_has_the_project_s_path(self):
        self.build("parse()")
        self.shell("git init -q && git add src tests")
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qm one")
        script = "cc -w -g -o t tests/t.c src/lib.c && ./t"
        answer = json.loads(
            self.text("run", "--format", "json", "--scratch", "--", "sh", "-c", script, status=139)
        )
        [failure] = answer["failures"]
        self.assertEqual((failure["path"], failure["line"]), ("src/lib.c", 4))

    def test_crashes_that_are_meant_explain_no_failure(self):
        self.build("parse()", "conftest")
        self.build("if (!fork()) drop(); wait(0); return 1", before="#include <sys/wait.h>")
        script = "exec 2>/dev/null; ./conftest; ./t"
        self.assertEqual(self.signatures("sh", "-c", script), {"t": "failure"})


class Unchanged(CrashCase):
    def assert_as_alone(self, *command):
        alone = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True)
        status = alone.returncode if alone.returncode >= 0 else 128 - alone.returncode
        script = ("sh", "-c", '"$@" >out 2>err', "sh", *command)
        self.run_tests(*script, status=status)
        self.assertEqual((self.folder / "out").read_bytes(), alone.stdout)
        return (self.folder / "err").read_text()

    def test_a_program_sees_no_handler_and_no_stack(self):
        self.build(
            "struct sigaction a; stack_t s; sigaction(SIGSEGV, 0, &a); sigaltstack(0, &s);"
            'printf("%p %d %p %d %p", a.sa_handler, a.sa_flags, s.ss_sp, s.ss_flags,'
            "signal(SIGABRT, SIG_IGN)); raise(SIGABRT); return 0"
        )
        self.assert_as_alone("./t")

    def test_an_ignored_signal_stays_ignored(self):
        self.build('raise(SIGFPE); puts("alive"); return 0')
        self.assert_as_alone("sh", "-c", "trap '' FPE; ./t")

    def test_limits_do_not_change_the_signal(self):
        self.build("parse()")
        self.assert_as_alone("sh", "-c", "ulimit -f 0; ulimit -n 4; exec ./t")

    def test_python_sees_the_defaults(self):
        self.assert_as_alone("python3", "-c", "import signal; print(signal.getsignal(11))")

    def test_rust_still_reports_its_stack_overflow(self):
        if not shutil.which("rustc"):
            self.skipTest("needs rustc")
        self.write("r.rs", "fn f(n: u64) -> u64 { f(n + 1) + 1 }\nfn main() { f(0); }\n")
        subprocess.run(["rustc", "-Awarnings", "r.rs"], cwd=self.folder, check=True)
        self.assertIn("has overflowed its stack", self.assert_as_alone("./r"))


class Verdict(CrashCase):
    def crash(self, *command, status=-SIGSEGV):
        self.run_culprit("run", "--", *command, status=status)
        findings = self.json("report")["findings"]
        return [
            (row["label"], row.get("path"), row.get("line"), row.get("function"))
            for row in findings
            if row["kind"] == "crash"
        ]

    def test_the_crashing_frame_is_a_finding(self):
        self.build("parse()")
        self.assertEqual(self.crash("./t"), [("Crash", "src/lib.c", 4, "parse")])
        self.assertIn('"ruleId": "crash"', self.text("report", "--format", "sarif"))

    def test_so_is_that_of_a_recorded_program(self):
        self.build("drop()")
        script = "cc -w -g -o t tests/t.c src/lib.c && ./t"
        crash = self.crash("sh", "-c", script, status=139)
        self.assertEqual(crash, [("Crash", "src/lib.c", 5, "drop")])

    def test_so_is_that_of_a_sanitizer(self):
        self.build("parse()", flags="-g -fsanitize=address")
        crash = self.crash("./t", status=SANITIZER_STATUS)
        self.assertEqual(crash, [("Crash", "src/lib.c", 4, "parse")])

    def test_a_plain_failure_has_none(self):
        self.build('puts("tests/t.c:3: error: expected 4"); return 1')
        self.assertEqual(self.crash("./t", status=1), [])
