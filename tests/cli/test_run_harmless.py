"""Under the tracer a command does, builds and ends as it does alone."""
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support.case import CULPRIT, PATIENCE, SANITIZER_STATUS
from support.native import AREA, NativeCase, Test, program

NOBODY = 65534

DENY_PTRACE = r"""
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **words)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, rules });
    return execv(words[1], words + 1);
}
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("the state never came")
        time.sleep(0.01)


class Products(NativeCase):
    def test_what_is_built_is_the_same_byte_for_byte(self):
        self.write("tests/t.c", program("area(2, 2) == 4"))
        self.write(
            "Makefile",
            [
                "CFLAGS = -O2 -g -fPIC -Isrc",
                "check: t ; ./t && mkdir -p out && cp t *.so *.a */*.o out && env | sort >env",
                "libshape.a: src/shape.o ; ar Drc $@ $^",
                "libshape.so: src/shape.o ; $(CC) -shared -o $@ $^",
                "t: tests/t.o libshape.a libshape.so ; $(CC) -o $@ tests/t.o ./libshape.so",
            ],
        )

        def products():
            return {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()}

        self.shell("make check")
        plain = products()
        self.shell("rm -r out && rm t *.so *.a */*.o")
        self.assertEqual(list(self.record("make check", status=0)), ["t"])
        self.assertEqual(len(plain), 5)
        self.assertEqual(products(), plain)
        self.assertNotRegex((self.folder / "env").read_text(), "LD_PRELOAD|CCACHE_DISABLE")


class OwnTraps(NativeCase):
    def assert_passes(self, body, before="", **how):
        test = self.only(body, before=before, status=0, **how)
        self.assertEqual(test.verdict, "pass")
        self.assertIn("area", {stack.partition(";")[0] for stack in test.stacks})

    def test_a_handler_gets_the_program_s_own_traps_and_none_of_ours(self):
        handler = "static int got; static void count(int n) { got += area(1, 1); }"
        body = 'signal(SIGTRAP, count); plain(); raise(SIGTRAP); asm("int3"); return got != 2;'
        self.assert_passes(body, handler + "static void plain(void) { perimeter(1, 1); }")

    def test_it_stays_blocked_and_pending(self):
        body = """
        sigset_t set; sigemptyset(&set); sigaddset(&set, SIGTRAP); sigprocmask(SIG_BLOCK, &set, 0);
        raise(SIGTRAP); area(1, 1); sigprocmask(SIG_BLOCK, 0, &set);
        if (!sigismember(&set, SIGTRAP)) return 1;
        sigpending(&set); return !sigismember(&set, SIGTRAP);"""
        self.assert_passes(body)

    def test_it_stays_ignored(self):
        self.assert_passes("signal(SIGTRAP, SIG_IGN); area(1, 1); raise(SIGTRAP); return 0;")

    def test_one_that_nothing_handles_kills(self):
        test = self.only('area(1, 1); asm("int3"); return 0;', status=128 + signal.SIGTRAP)
        self.assertEqual(test.verdict, "fail")

    def test_a_wait_is_not_cut_short_by_a_signal_that_nobody_wants(self):
        body = """
        struct epoll_event event; area(1, 1);
        if (!fork()) _exit(usleep(20000));
        return epoll_wait(epoll_create(1), &event, 1, 150);"""
        self.assert_passes(body, "#include <sys/epoll.h>")

    def test_a_stopped_process_stays_stopped_until_it_is_continued(self):
        body = """
        int status, child = fork();
        if (!child) _exit(raise(SIGSTOP) + area(2, 2));
        if (waitpid(child, &status, WUNTRACED) < 0 || !WIFSTOPPED(status)) return 1;
        usleep(30000);
        if (waitpid(child, &status, WNOHANG)) return 2;
        kill(child, SIGCONT); wait(&status); return WEXITSTATUS(status) != 4;"""
        self.assert_passes(body)

    def test_time_under_ctrl_z_is_no_hang(self):
        self.write("tests/t.c", program("!setpgid(0, 0) && !raise(SIGTSTP) && area(1, 1)"))
        self.shell("cc -g -Isrc -include signal.h -include unistd.h -o t tests/t.c src/shape.c")
        script = "./t & sleep 1.3; while kill -CONT $!; do sleep 0.01; done; wait $!"
        self.assertEqual(self.record(script, "--timeout=1", status=0), {"t": Test("pass", AREA)})


class OtherTracers(NativeCase):
    def test_a_leak_is_still_found_and_fails_its_test(self):
        for compiler in ("gcc", "clang"):
            how = {"build": f"{compiler} -g -fsanitize=address"}
            test = self.only("malloc(7); return !area(1, 1);", status=SANITIZER_STATUS, **how)
            self.assertEqual(test, Test("fail", AREA), self.done.stderr)
            self.assert_advised("7 byte(s) leaked")
        self.assertEqual(self.only("return !area(1, 1);", status=0, **how), Test("pass", AREA))

    def test_a_test_may_trace_its_child(self):
        body = """
        int status, child = fork();
        if (!child) _exit(ptrace(PTRACE_TRACEME, 0, 0, 0) || raise(SIGSTOP) || !perimeter(1, 1));
        wait(&status);
        if (!WIFSTOPPED(status) || ptrace(PTRACE_CONT, child, 0, 0)) return 1;
        wait(&status); return status || !area(1, 1);"""
        test = self.only(body, before="#include <sys/ptrace.h>", status=0)
        self.assertEqual(test, Test("pass", AREA))

    def test_a_test_may_attach_to_a_process(self):
        body = """
        int child = fork();
        if (!child) for (;;) pause();
        int failed = ptrace(PTRACE_SEIZE, child, 0, 0);
        kill(child, SIGKILL); wait(0); return failed || !area(1, 1);"""
        test = self.only(body, before="#include <sys/ptrace.h>", status=0)
        self.assertEqual(test.verdict, "pass")

    def test_strace_works(self):
        if not shutil.which("strace"):
            self.skipTest("needs strace")
        self.record_program(program("area(1, 1)"), status=0)
        self.record("strace -f -e exit_group tests/t", status=0)
        self.assert_advised("exit_group(0)")

    def test_culprit_may_record_under_culprit(self):
        self.record_program(program("area(1, 1)"), status=0)
        self.record(f"{CULPRIT} run --no-session --output inner tests/t", status=0)
        self.assertIn("src/shape.c:area;src/shape.c:times", (self.folder / "inner").read_text())


class Rights(NativeCase):
    def test_a_set_user_id_program_keeps_its_rights(self):
        if os.getuid() or os.statvfs(self.folder).f_flag & os.ST_NOSUID:
            self.skipTest("needs root, and a disk that honours set-user-ID")
        self.write("id.c", "#include <unistd.h>\nint main(void) { return geteuid() != 0; }\n")
        # The build may lie where nobody else can reach it.
        shutil.copy(CULPRIT, self.folder)
        (self.folder / "probes").mkdir()
        for name in ("culprit-tracer", "libculprit-probe.so"):
            shutil.copy(Path(CULPRIT).parent / "probes" / name, self.folder / "probes")
        self.shell(f"cc -o id id.c && cp id hidden && chmod -R a+rwX '{self.home}' . &&"
                   "chmod 4755 id && chmod 4711 hidden")
        done = subprocess.run(
            ["./culprit", "run", "--no-session", "--", "sh", "-c", "./id && ./hidden"],
            cwd=self.folder, env=self.env, user=NOBODY, group=NOBODY, extra_groups=[],
            capture_output=True, text=True, timeout=PATIENCE,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("denied", done.stderr)

    def test_a_process_may_change_its_user_under_the_root_of_a_container(self):
        if os.getuid() or not shutil.which("setpriv"):
            self.skipTest("needs root and setpriv")
        body = f"""
        int status;
        if (setuid({NOBODY})) return 1;
        if (!fork()) _exit(area(2, 2));
        wait(&status); return WEXITSTATUS(status) != 4;"""
        self.only(body, status=0)
        for command in (["tests/t"], ["setpriv", f"--reuid={NOBODY}", "env", "true"]):
            done = subprocess.run(
                ["setpriv", "--bounding-set=-sys_ptrace", CULPRIT, "run", "--", *command],
                cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=PATIENCE,
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("ran as another user", done.stderr)
            self.assertNotIn("nothing ran", done.stderr)

    def test_where_tracing_is_denied_the_command_runs_plainly(self):
        self.write("deny.c", DENY_PTRACE)
        self.write("tests/t.c", program("puts(\"not ok 1 - oblong\") < 0"))
        self.shell("cc -o deny deny.c && cc -w -g -Isrc -o t tests/t.c src/shape.c")
        done = subprocess.run(
            ["./deny", CULPRIT, "run", "--", "./t"], cwd=self.folder, capture_output=True,
            env={**self.env, "ASAN_OPTIONS": "detect_leaks=0"}, text=True, timeout=PATIENCE,
        )
        self.assertEqual((done.returncode, done.stdout), (1, "not ok 1 - oblong\n"))
        [line] = [line for line in done.stderr.splitlines() if "stacks" in line]
        self.assertRegex(line, "tracing is denied .*ran unrecorded.*--full-stacks")
        self.assertIn("oblong", self.text("log"))


class Survivors(NativeCase):
    def setUp(self):
        super().setUp()
        self.write(
            "tests/t.c",
            r"""
            #include "shape.h"
            #include <stdio.h>
            #include <unistd.h>
            int main(void)
            {
                fclose(fopen("began", "w"));
                for (int i = 0; i < 9000 && access("go", F_OK); i++) usleep(10000);
                printf("late %d\n", perimeter(1, 2));
            }""",
        )
        self.shell("cc -g -Isrc -o t tests/t.c src/shape.c")
        self.output = self.home / "output"

    def start(self, script):
        with self.output.open("w") as output:
            return subprocess.Popen(
                [CULPRIT, "run", "--quiet", "--", "sh", "-c", script],
                cwd=self.folder, env=self.env, stdout=output, stderr=subprocess.DEVNULL,
            )

    def assert_finishes(self, output):
        self.write("go", "")
        wait_for(lambda: output.read_text() == "late 6\n")

    def test_a_process_that_outlives_the_command_runs_and_prints(self):
        process = self.start("./t & until test -e began; do sleep 0.01; done")
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        self.assert_finishes(self.output)

    def test_one_that_outlives_a_culprit_that_was_killed_meets_no_breakpoint(self):
        process = self.start("./t >own")
        wait_for((self.folder / "began").exists)
        process.kill()
        process.wait()
        self.assert_finishes(self.folder / "own")
