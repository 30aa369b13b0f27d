"""The workspace of an ordinary user, under each thing that a system may deny."""
import ctypes
import errno
import os
import platform
import shutil
import signal
import struct
import subprocess
import unittest

from support.case import CULPRIT, PATIENCE, Case

NOBODY = 65534
CALLS = {
    "x86_64": {"unshare": 272, "setxattr": 188, "landlock": 444},
    "aarch64": {"unshare": 97, "setxattr": 5, "landlock": 444},
}.get(platform.machine())
LIBC = ctypes.CDLL(None, use_errno=True)
PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 4, 22, 38

PROJECT = {
    ".gitignore": "build\n.venv\n*.o\n",
    "Makefile": "check: test\n\t./test good\n\t./test bad\ntest: test.o src/sum.o\n",
    "src/sum.c": "int zero(void) { return 0; }\nint sum(int a, int b) { return a - b; }\n",
    "test.c": "int zero(void), sum(int, int);\n"
    "int main(int argc, char **argv) { return *argv[1] == 'g' ? zero() : sum(1, 2) != 3; }\n",
}


def deny(call):
    """Makes a system call fail, as a container's seccomp profile does."""
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, call), (6, 0, 0, 0x50000 | errno.EPERM)]
    steps.append((6, 0, 0, 0x7FFF0000))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    zero = ctypes.c_ulong(0)
    assert LIBC.prctl(PR_SET_NO_NEW_PRIVS, ctypes.c_ulong(1), zero, zero, zero) == 0
    assert LIBC.prctl(PR_SET_SECCOMP, ctypes.c_ulong(2), program) == 0


def drop_root():
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        LIBC.prctl(PR_SET_DUMPABLE, ctypes.c_ulong(1))


def works(*words):
    try:
        return subprocess.run(words, preexec_fn=drop_root, capture_output=True).returncode == 0
    except (OSError, subprocess.SubprocessError):
        return False


HAS_NAMESPACES = works("unshare", "-Urm", "true")
HAS_LANDLOCK = bool(CALLS) and LIBC.syscall(CALLS["landlock"], None, ctypes.c_size_t(0), 1) >= 2


class Anywhere:
    """What holds however the copy is made."""

    denied = []

    def setUp(self):
        if not CALLS:
            self.skipTest("the numbers of this machine's system calls are not known")
        if not works(CULPRIT, "--version"):
            self.skipTest("an ordinary user cannot run the program where it was built")
        super().setUp()
        self.project = self.repo()
        self.project.commit(PROJECT)

    def before_start(self):
        drop_root()
        for name in self.denied:
            deny(CALLS[name])

    def hand_over(self):
        if os.geteuid() == 0:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.home], check=True)

    def state(self, *folders):
        def stamp(path):
            # Git renews the time of a borrowed object, which only a read-only mount can prevent.
            if "unshare" in self.denied and "objects" in path.parts and path.is_file():
                return path.read_bytes()
            return path.lstat().st_mtime_ns, path.lstat().st_ctime_ns

        return {
            path: stamp(path)
            for folder in folders
            for path in [folder, *folder.rglob("*")]
        }

    def in_copy(self, *words, at=".", also=(), status=0, **env):
        """Runs a command, and checks that it left nothing behind or changed."""
        self.hand_over()
        before = self.state(self.folder, *also)
        done = self.run_culprit("-C", at, "run", "--scratch", "--", *words, status=status, **env)
        self.assertEqual(self.state(self.folder, *also).items() ^ before.items(), set())
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        return done

    def script(self, text, **options):
        return self.in_copy("sh", "-ec", text, **options).stdout

    def test_the_user_keeps_their_ids_and_the_files_their_times(self):
        self.write("build/old", "x")
        os.utime(self.folder / "build/old", (1000, 1000))
        ids = (NOBODY, NOBODY) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        self.assertEqual(self.script("id -u; id -g; stat -c %Y build/old"), "%d\n%d\n1000\n" % ids)

    def test_a_clean_tree_is_clean_to_git(self):
        self.assertEqual(self.script("git diff-index HEAD; git status --porcelain"), "")

    def test_nothing_that_the_command_does_reaches_the_tree(self):
        self.write("build/old", "x")
        done = self.script(
            f"cd '{self.folder}'; echo 1 >>build/old; git clean -qfdx; echo 2 >>test.c\n"
            "git -c user.name=a -c user.email=a@b commit -qam New; git log -1 --format=%s\n"
            f"git gc -q; rm -rf {self.folder}/* {self.folder}/.git; ls -A"
        )
        self.assertEqual(done, "New\n.gitignore\n")

    def test_nor_the_repository_of_a_linked_work_tree(self):
        linked = self.home / "linked"
        self.project.git("worktree", "add", "-q", "-b", "side", str(linked))
        script = "echo 1 >a; git add a; git -c user.name=a -c user.email=a@b commit -qm x\n"
        script += "git tag t; git tag"
        self.assertEqual(self.script(script, at=linked, also=[linked]), "t\n")

    def test_paths_in_options_variables_links_and_generated_files_lead_to_the_copy(self):
        self.write("build/Makefile", f"all:\n\t@echo $$TO >{self.folder}/made; tool\n")
        self.write("build/bin/tool", "#!/bin/sh\ncat link/made >$TO; cat $TO\n")
        (self.folder / "build/bin/tool").chmod(0o755)
        (self.folder / "build/link").symlink_to(self.folder)
        path = f"{self.folder}/build/bin:{self.env['PATH']}"
        to = f"{self.folder}/to"
        done = self.in_copy("make", "-s", f"--directory={self.folder}/build", PATH=path, TO=to)
        self.assertRegex(done.stdout, f"{to}\n")

    def test_an_editable_install_imports_the_copy(self):
        self.write("lib/thing.py", "v = 1\n")
        self.write(".venv/site/thing.pth", f"{self.folder}/lib\n")
        code = "import site; site.addsitedir('.venv/site'); import thing; print(thing.v)"
        self.assertEqual(self.script(f'echo v = 2 >lib/thing.py; python3 -c "{code}"'), "2\n")

    def test_a_build_folder_outside_the_tree_is_private_too(self):
        build = self.home / "build"
        self.write("../build/config.status", "")
        self.write("../build/Makefile", f"out: {self.folder}/test.c\n\t@cp $< $@; head -c3 $@\n")
        self.assertEqual(self.in_copy("make", "-sC", "../build", also=[build]).stdout, "int")
        self.assertEqual(self.script(f"cd {build}; make", also=[build]), "int")
        (self.folder / "build").symlink_to(build)
        self.assertEqual(self.script("cd build; make", also=[build]), "int")

    def test_a_neighbour_of_the_tree_is_still_there(self):
        self.write("../library/name", "near")
        self.write("show", "cat ../library/name")
        self.assertEqual(self.in_copy("sh", "show").stdout, "near")

    def test_a_built_tree_is_recorded(self):
        subprocess.run(["make", "-s", "test"], cwd=self.folder, env=self.env, check=True)
        self.in_copy("make", "check", status=2)
        self.assertEqual(self.json("suspects")["suspects"][0]["name"], "src/sum.c:sum")

    @unittest.skipUnless(shutil.which("cmake"), "needs CMake")
    def test_a_configured_cmake_build_is_recorded_with_its_tests(self):
        tests = "".join(f"add_test({name} t {name})\n" for name in ["good", "bad"])
        lists = "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nenable_testing()\n"
        lists += "add_library(s SHARED src/sum.c)\nadd_executable(t test.c)\n"
        self.project.commit({"CMakeLists.txt": f"{lists}target_link_libraries(t s)\n{tests}"})
        build = ["sh", "-ec", "cmake -B build; cmake --build build"]
        subprocess.run(build, cwd=self.folder, env=self.env, check=True, capture_output=True)
        self.script("cmake --build build; cd build; ctest", status=8)
        self.assertEqual(self.json("suspects")["suspects"][0]["name"], "src/sum.c:sum")
        self.assertIn("bad", self.text("report"))

    def test_tmpdir_may_lie_in_the_tree(self):
        (self.folder / "build/tmp").mkdir(parents=True)
        self.hand_over()
        tmp = str(self.folder / "build/tmp")
        self.run_culprit("run", "--scratch", "--", "make", "check", status=2, TMPDIR=tmp)
        self.assertFalse((self.folder / "test").exists())
        self.assertEqual(self.json("suspects")["suspects"][0]["name"], "src/sum.c:sum")

    def test_no_process_outlives_the_command(self):
        pid = self.script("setsid sleep 1000 >/dev/null 2>&1 & echo $!").strip()
        try:
            with open(f"/proc/{pid}/stat") as status:
                self.assertEqual(status.read().split()[2], "Z")
        except (FileNotFoundError, ProcessLookupError):
            pass

    def test_an_interrupt_leaves_nothing(self):
        self.hand_over()
        words = [CULPRIT, "run", "--scratch", "--", "sh", "-c", "echo on; exec sleep 1000"]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "env": self.env}
        options["preexec_fn"] = self.before_start
        with subprocess.Popen(words, cwd=self.folder, **options) as run:
            self.assertEqual(run.stdout.readline(), b"on\n")
            run.send_signal(signal.SIGINT)
            run.wait(PATIENCE)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_why_proves_a_hunk_through_an_absolute_path_into_the_tree(self):
        bad = self.project.commit({"state": "broken\n", "other": "x\n"})
        self.project.commit({"other": "y\n"})
        script = f"! grep broken {self.folder}/state"
        self.hand_over()
        done = self.run_culprit("why", "--", "sh", "-c", script, status=1)
        self.assertRegex(done.stdout, rf"(?sm)^Change +state:1\s+Proven.*Commit +{bad[:7]}")


class AtItsOwnPath(Anywhere):
    def test_the_copy_has_the_tree_s_path(self):
        self.assertEqual(self.script("pwd -P"), f"{self.folder}\n")

    def test_a_path_that_nothing_could_redirect_leads_to_the_copy(self):
        self.assertEqual(self.script('echo 1 >"$HOME"/work/new; cat new'), "1\n")

    def test_a_tree_and_a_tmpdir_with_awkward_names(self):
        odd, tmp = self.home / "a,b:c d\\e", self.home / "t,m:p"
        tmp.mkdir()
        self.repo(odd).commit({"a": "1"})
        done = self.script("echo 2 >a; git diff --name-only", at=odd, also=[odd], TMPDIR=str(tmp))
        self.assertEqual(done, "a\n")


class Copied:
    def test_too_little_room_is_refused_before_anything_runs(self):
        disk = os.statvfs(self.home)
        with open(self.folder / "huge", "wb") as huge:
            huge.truncate(2 * disk.f_blocks * disk.f_frsize)
        done = self.in_copy("echo", "ran", status=1)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"needs [\d.]+\s\w+, but .*/tmp has [\d.]+\s\w+ free.*TMPDIR")


@unittest.skipUnless(HAS_NAMESPACES, "the kernel refuses an ordinary user a namespace")
class Overlay(AtItsOwnPath, Case):
    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file to another group")
    def test_a_file_of_another_group_can_be_written(self):
        self.hand_over()
        os.chown(self.folder / "src/sum.c", NOBODY, 1)
        script = "echo 1 >src/sum.c; cat src/sum.c"
        done = self.run_culprit("run", "--scratch", "--", "sh", "-ec", script)
        self.assertEqual(done.stdout, "1\n")


@unittest.skipUnless(HAS_NAMESPACES, "the kernel refuses an ordinary user a namespace")
class BoundCopy(AtItsOwnPath, Copied, Case):
    denied = ["setxattr"]


@unittest.skipUnless(HAS_LANDLOCK, "the kernel has no Landlock")
class WithoutNamespaces(Anywhere, Copied, Case):
    denied = ["unshare"]

    def test_a_path_that_nothing_could_redirect_is_denied(self):
        for script in ['echo 1 >"$HOME"/work/new', 'cat "$HOME"/work/test.c']:
            done = self.in_copy("sh", "-c", f"! {script}")
            self.assertIn("Permission denied", done.stderr)

    def test_only_whole_paths_are_redirected(self):
        others = [f"{self.folder}2", f"/mnt{self.folder}", f"${{DESTDIR}}{self.folder}"]
        done = self.in_copy("printf", "%s\\n", *others, f"-I{self.folder}/src")
        self.assertEqual(done.stdout.split()[:-1], others)
        self.assertRegex(done.stdout.split()[-1], f"^-I{self.home}/tmp/.*/work/src$")


class WithoutLandlockEither(Anywhere, Copied, Case):
    denied = ["unshare", "landlock"]

    def test_the_limit_is_named_once(self):
        said = self.in_copy("true").stderr
        self.assertEqual(said.count("neither mount namespaces nor Landlock"), 1)
        self.assertNotIn("WARNING", said)

    def test_a_write_to_the_tree_is_reported(self):
        self.hand_over()
        done = self.run_culprit("run", "--scratch", "--", "sh", "-c", 'echo >>"$HOME"/work/test.c')
        self.assertIn(f"WARNING: {self.folder}/test.c changed while the command ran", done.stderr)
