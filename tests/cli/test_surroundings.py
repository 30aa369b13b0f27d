"""What changed outside the repository, and what is therefore no flaky test."""
import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess

from support.case import CULPRIT, PATIENCE, Case

# Files above the work tree, which culprit cannot see, decide how it ends.
SCRIPT = """\
date +%N >result.txt
touch "trace.$$"
if [ -e "$HOME/hang" ]; then
    trap 'exit $(cat "$HOME/hang")' INT TERM
    echo started
    while :; do sleep 0.05; done
fi
test ! -e "$HOME/fail"
"""
CHECK = ["sh", "check.sh"]
TOKEN = "ghp_" + "a1B2" * 9


class Project(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.git.commit({"check.sh": SCRIPT, ".gitignore": ".env\ndata/\n"}, "Start")
        self.command = CHECK

    def green(self, *options, **env):
        (self.home / "fail").unlink(missing_ok=True)
        self.text("run", *options, "--", *self.command, **env)

    def red(self, *options, **env):
        (self.home / "fail").touch()
        self.text("run", *options, "--", *self.command, status=1, **env)

    def machine(self, *options):
        findings = self.json("report", *options)["findings"]
        return [each for each in findings if each["kind"] == "machine"]

    def causes(self, *options):
        return [each["cause"] for each in self.machine(*options)]

    def outside(self):
        (finding,) = self.machine()
        self.assertEqual(finding["cause"], "outside")
        return finding

    def changes(self):
        return {
            each["name"]: (each["was"], each["is"]) if "was" in each else each["change"]
            for each in self.outside()["differences"]
        }

    def install(self, path, text="#!/bin/sh\ntouch $HOME/ran\n"):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o755)

    def put_on_path(self, *folders):
        self.env["PATH"] = ":".join([*(str(self.home / f) for f in folders), os.environ["PATH"]])


class Variables(Project):
    def test_only_harmless_values_are_shown(self):
        self.green(TZ="UTC", SAME="1", UNIT="1024", OLD="x")
        self.red(TZ="Asia/Tokyo", SAME="1", UNIT="1000", CFLAGS="-O3")
        self.assertEqual(
            self.outside()["why"],
            "Since green run 1, at the same commit: CFLAGS unset -> -O3, TZ UTC -> Asia/Tokyo, "
            "2 other variables (OLD, UNIT).",
        )
        self.assertEqual(self.changes()["OLD"], "gone")
        self.assertRegex(self.text("report"), r"Outside +Since green run 1")

    def test_another_login_or_job_is_no_change(self):
        names = "SSH_TTY SHLVL OLDPWD TMUX TMUX_PANE GITHUB_RUN_ID CI_JOB_ID BUILD_NUMBER".split()
        self.green(**dict.fromkeys(names, "1"))
        self.red(**dict.fromkeys(names, "2"))
        self.assertEqual(self.causes(), ["flaky"])

    def test_the_last_green_run_of_the_same_command_counts(self):
        self.green(TZ="A")
        self.green(TZ="B")
        self.text("run", "--", "true", TZ="C")
        self.git.commit({"a.txt": "a\n"}, "Add a file")
        self.red(TZ="D")
        self.assertEqual(self.outside()["why"], "Since green run 2: TZ B -> D.")

    def test_neither_a_session_nor_its_export_gives_a_secret_away(self):
        self.write(".env", "PIN=opensesame\n")
        self.green(CFLAGS="-O2", PIN="letmein")
        self.red(CFLAGS=f"-DKEY={TOKEN}", PIN="opensesame")
        expected = {"CFLAGS": "changed", "PIN": "changed"}
        self.assertEqual(self.changes(), expected)

        self.text("session", "export", self.home / "export")
        (session,), (key,) = self.home.rglob("*.session"), self.home.rglob("digest.key")
        self.assertEqual(key.stat().st_mode & 0o777, 0o600)
        plain = hashlib.sha256(b"opensesame").hexdigest()[:16]
        for file in (session, self.home / "export"):
            for secret in ("opensesame", TOKEN, plain, key.read_bytes().hex()):
                self.assertNotIn(secret.encode(), file.read_bytes())
            self.assertNotIn(key.read_bytes(), file.read_bytes())
        self.text("session", "open", self.home / "export")
        self.assertEqual(self.changes(), expected)

    def test_digests_of_another_machine_are_not_compared(self):
        self.green(SAME="1", TZ="UTC")
        next(self.home.rglob("digest.key")).unlink()
        self.red(SAME="1", TZ="CET", NEW="1")
        self.assertEqual(self.changes(), {"TZ": ("UTC", "CET"), "NEW": "new"})

    def test_they_are_pruned_with_their_run(self):
        for _ in range(52):
            self.text("run", "--", "true")
        db = sqlite3.connect(next(self.home.rglob("*.session")))
        self.addCleanup(db.close)
        runs = db.execute("SELECT DISTINCT run FROM surroundings ORDER BY 1").fetchall()
        self.assertEqual(runs, [(run,) for run in range(3, 53)])


class Tools(Project):
    def test_versions_are_read_and_no_tool_is_run(self):
        def install(minor):
            self.install("go/VERSION", f"go1.{minor}.0\ntime 2024\n")
            self.install("jdk/release", f'IMPLEMENTOR="x"\nJAVA_VERSION="17.0.{minor}"\n')
            shutil.rmtree(self.home / "conda/conda-meta", ignore_errors=True)
            self.install(f"conda/conda-meta/cmake-3.{minor}.1-h0_0.json", "{}")
            self.install("conda/conda-meta/cmake-extras-9.0-h0_0.json", "{}")
            self.install(
                ".rustup/toolchains/stable-x/lib/rustlib/multirust-channel-manifest.toml",
                f'[pkg.cargo]\nversion = "0.1"\n[pkg.rustc]\nversion = "1.{minor}.0"\n',
            )
            self.install(f"nvm/v20.{minor}.1/bin/node")
            (self.home / "go/bin/node").unlink(missing_ok=True)
            (self.home / "go/bin/node").symlink_to(self.home / f"nvm/v20.{minor}.1/bin/node")

        for tool in ("go/bin/go", "jdk/bin/java", "conda/bin/cmake"):
            self.install(tool)
        for tool in ("rustup", "rustc", "cargo"):
            self.install(f"r/bin/{tool}")
        self.install(".rustup/settings.toml", 'default_toolchain = "stable"\n')
        self.put_on_path("go/bin", "jdk/bin", "conda/bin", "r/bin")
        install(21)
        self.green()
        install(22)
        self.red()
        self.assertEqual(
            self.changes(),
            {
                "go": ("1.21.0", "1.22.0"),
                "java": ("17.0.21", "17.0.22"),
                "cmake": ("3.21.1", "3.22.1"),
                "cargo": ("1.21.0", "1.22.0"),
                "rustc": ("1.21.0", "1.22.0"),
                "node": ("20.21.1", "20.22.1"),
            },
        )
        self.assertIn("3 more tools", self.outside()["why"])
        self.assertFalse((self.home / "ran").exists())

    def test_a_tool_of_no_known_version_is_told_by_its_file(self):
        self.env["CC"] = f"{self.home}/bin/owncc -m32"
        self.install("bin/owncc", "12345")
        self.green()
        self.install("bin/owncc", "123456")
        self.red()
        was, now = self.changes()["owncc"]
        self.assertRegex(f"{was}; {now}", r"^a file of 5 bytes dated .*; a file of 6 bytes dated ")

    def test_a_debian_tool_has_the_version_that_dpkg_gives(self):
        if not shutil.which("dpkg-query") or shutil.which("make") != "/usr/bin/make":
            self.skipTest("make is not Debian's")
        version = subprocess.check_output(["dpkg-query", "-Wf${Version}", "make"], text=True)
        self.put_on_path("bin")
        self.green()
        self.install("bin/make")
        self.red()
        self.assertEqual(self.changes()["make"][0], version)


class Packages(Project):
    def environment(self, prefix, *packages):
        site = self.home / prefix / "lib/python3.12/site-packages"
        if not site.exists():
            self.install(f"{prefix}/pyvenv.cfg", "include-system-site-packages = false\n")
            self.install(f"{prefix}/bin/python", "#!/bin/sh\nexec sh check.sh\n")
        shutil.rmtree(site, ignore_errors=True)
        for package in packages:
            (site / f"{package}.dist-info").mkdir(parents=True)
        return site

    def test_those_of_the_interpreter_that_the_command_names(self):
        self.command = ["sh", "-c", "true && ../env/bin/python -m pytest"]
        self.environment("env", "requests-2.31.0", "six-1.0", "same-1")
        self.green()
        self.environment("env", "requests-2.32.0", "Typing_Extensions-4.0", "same-1")
        self.red()
        self.assertEqual(
            self.changes(),
            {
                "requests": ("2.31.0", "2.32.0"),
                "six": ("1.0", None),
                "typing-extensions": (None, "4.0"),
            },
        )

    def test_those_of_the_interpreter_that_a_script_names(self):
        self.environment("env", "requests-1")
        self.install("bin/pytest", f"#!{self.home}/env/bin/python\n")
        self.put_on_path("bin")
        self.command = ["pytest"]
        self.green()
        self.environment("env", "requests-2")
        self.red()
        self.assertEqual(self.changes(), {"requests": ("1", "2")})

    def test_those_of_tox_but_not_the_project_itself(self):
        for version, run in ((1, self.green), (2, self.red)):
            site = self.environment("work/.tox/py312", f"requests-{version}", f"ours-{version}")
            url = f'{{"url": "{self.folder.as_uri()}"}}'
            (site / f"ours-{version}.dist-info/direct_url.json").write_text(url)
            run()
        self.assertEqual(self.changes(), {"requests in .tox/py312": ("1", "2")})


class Files(Project):
    def test_untracked_and_ignored_inputs_and_lock_files(self):
        names = [".env", "data/in.csv", "Cargo.lock", "node_modules/.package-lock.json"]
        for name in [*names, "gone.txt", "same.txt"]:
            self.write(name, "1")
        self.green()
        for name in [*names, "tests/test_new.sh", "node_modules/a/index.js"]:
            self.write(name, "2")
        self.write("same.txt", "1")
        (self.folder / "gone.txt").unlink()
        self.red()
        expected = {"gone.txt": "gone", "tests/test_new.sh": "new"}
        self.assertEqual(self.changes(), {**dict.fromkeys(names, "changed"), **expected})

    def test_outputs_and_litter_do_not_hide_a_flaky_test(self):
        os.mkfifo(self.folder / "pipe")
        (self.folder / "loop").symlink_to(".")
        options = ["--session", "ci.db"]
        self.green(*options, "--output", "first")
        for name in ("build.log", ".check.sh.swp", "__pycache__/a.pyc", "b/CMakeCache.txt"):
            self.write(name, "x")
        (self.folder / "first").unlink()
        self.red(*options)
        self.assertEqual(self.causes(*options), ["flaky"])

    def test_a_crowded_folder_hides_nothing_beside_it(self):
        for number in range(2100):
            self.write(f"data/{number}", "")
        self.green()
        self.write("test_new.sh", "exit 1")
        self.red()
        self.assertEqual(self.changes(), {"test_new.sh": "new"})

    def test_a_scratch_copy_or_a_time_limit_is_a_change(self):
        self.green()
        self.red("--scratch", "--timeout", "99")
        self.assertEqual(
            self.changes(),
            {"run in": ("the work tree", "a scratch copy"), "--timeout": (None, "99")},
        )


class Interruptions(Project):
    def interrupt(self, status, number=signal.SIGINT):
        (self.home / "hang").write_text(str(status))
        with subprocess.Popen(
            [CULPRIT, "run", "--", *CHECK],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            self.assertEqual(run.stdout.readline(), b"started\n")
            run.send_signal(number)
            run.communicate(timeout=PATIENCE)
        self.assertEqual(run.returncode, status)
        (self.home / "hang").unlink()

    def test_it_is_neither_red_nor_green_whatever_its_status(self):
        self.green()
        for status, number in ((2, signal.SIGINT), (0, signal.SIGINT), (143, signal.SIGTERM)):
            self.interrupt(status, number)
            report = self.json("report")
            self.assertEqual(report["outcome"], "interrupted")
            self.assertIn("was interrupted", report["findings"][0]["why"])
            self.assertEqual(self.causes(), [])
        self.red()
        self.assertEqual(self.json("session", "runs")["runs"][-1]["baselines"], [1])

    def test_a_hang_up_under_nohup_is_no_interruption(self):
        self.before_start = lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
        self.text("run", "--", "sh", "-c", "kill -HUP $PPID")
        self.assertEqual(self.json("report")["outcome"], "green")

    def test_it_does_not_displace_the_red_run(self):
        self.red()
        self.interrupt(130)
        self.interrupt(0)
        self.assertEqual(self.json("report")["run"], 1)
        self.assertEqual(self.causes(), [])
        self.assertEqual(self.json()["latest"]["run"], 1)
        self.assertIn("using run 1", self.run_culprit("log").stderr)
        self.assertEqual(self.json("report", "--run", 2)["outcome"], "interrupted")

        self.green()
        self.interrupt(130)
        self.assertEqual(self.json("report")["run"], 5)
