"""Secrets reach neither the session nor what is made for sharing. All are made up at run time."""
import base64
import html
import json
import random
import shlex
import string
import subprocess
import textwrap
from urllib.parse import quote, quote_plus

from support.case import CULPRIT, Case
from support.stored import files_with

MASK = "********"
ALPHABET = string.ascii_letters + string.digits


def made_up(seed, length=24, alphabet=ALPHABET):
    return "".join(random.Random(seed).choices(alphabet, k=length - 2)) + "7q"


def printings(value):
    yield value
    yield value[:1] + "\033[1;31m" + value[1:9] + "\033[m\033[K" + value[9:]
    yield from (shlex.quote(value), repr(value), repr(value.encode()), html.escape(value))
    yield from (json.dumps(value), json.dumps(json.dumps(value)))
    yield from (quote(value), quote_plus(value), quote(quote(value, safe="")))
    yield "".join(c if c.isalnum() else "\\" + c for c in value)
    for before in (b"", b"u", b"u:"):
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            digits = encode(before + value.encode() + b"\n").decode()
            yield digits
            yield "\r\n".join(digits[at:][:20] for at in range(0, len(digits), 20))


class Values(Case):
    def stored_log(self, text, *words, **env):
        self.write("printed", text)
        done = self.run_culprit(
            "run", "--", "sh", "-c", "cat printed; exit 1", *words, status=1, **env
        )
        self.assertEqual(done.stdout, text)
        return done

    def assert_unkept(self, *texts):
        (self.folder / "printed").unlink(missing_ok=True)
        for text in texts:
            self.assertEqual(files_with(self.home, text), [], text)

    def test_every_printing_of_a_value_is_masked_before_it_is_stored(self):
        for seed in range(8):
            value = made_up(seed, 30, ALPHABET + " '\"\\/+%&<>?~$é" * 2).strip()
            forms = list(printings(value))
            self.stored_log("".join(f"error: {form} end\n" for form in forms), DEPLOY_TOKEN=value)
            self.assert_unkept(*(form[8:18] for form in forms if "\033" not in form), value[9:])
        self.assertNotEqual(files_with(self.home, f"error: {MASK} end"), [])

    def test_each_line_of_a_value_is_masked_and_line_numbers_stay(self):
        lines = [made_up(seed) for seed in range(3)]
        value = "\n".join(lines)
        text = f"{value}\n" + textwrap.indent(value, "12:00 ") + "\nerror: last\n"
        self.stored_log(text, SIGNING_KEY=value)
        self.assert_unkept(*lines)
        self.assertEqual(self.json("log")["lines"][0]["line"], 7)

    def test_a_value_is_found_across_the_blocks_of_a_long_log(self):
        value = made_up(1)
        self.stored_log("filler.\n" * (2**18 - 1) + f"{value}\nerror: last\n", API_KEY=value)
        self.assert_unkept(value[:8], value[8:])
        self.assertEqual(self.json("log")["lines"][0]["line"], 2**18 + 1)

    def test_harmless_values_stay(self):
        harmless = {
            "TOKENIZERS_PARALLELISM": "sometimes",
            "SSH_AUTH_SOCK": "/run/Agent.12345",
            "API_TOKEN_FILE": "keys/token1.txt",
            "GOOGLE_APPLICATION_CREDENTIALS": "/etc/app/account.json",
            "USE_AUTH": "true",
            "DB_PASSWORD": "postgres",
            "CACHE_KEY": "linux-deps-42",
            "GIT_AUTHOR_NAME": "Some Body",
        }
        line = "error: " + " ".join(harmless.values())
        self.stored_log(line + "\n", **harmless)
        self.assertEqual(self.json("log")["lines"][0]["text"], line)

    def test_values_on_the_command_line_are_masked(self):
        a, b, c, d, e, f = values = [made_up(seed) for seed in range(6)]
        words = ["--api-key", a, f"--password={b} x", f"DB_PASS={c}", "curl", "-u", f"me:{d}"]
        script = f"login --token '{e}'; MY_SECRET={f} make"
        self.stored_log(f"error: {a} {b} x {c} {d} {e} {f}\n", *words, "-c", script)
        self.assert_unkept(*values)
        self.assertIn(f"MY_SECRET={MASK} make", self.json("report")["command"])
        self.assertIn(f"in place of {MASK}", self.json("report")["reproduce"][0])

    def test_the_names_of_tests_are_masked(self):
        value = made_up(1)
        self.write(
            "test_it.py",
            [
                "import os, unittest",
                "class It(unittest.TestCase): pass",
                "setattr(It, 'test_' + os.environ['A_TOKEN'], lambda self: self.fail())",
            ],
        )
        words = ["python3", "-m", "unittest"]
        self.run_culprit("run", "--output", "out", "--", *words, status=1, A_TOKEN=value)
        self.assertIn(f"test_{MASK}", (self.folder / "out").read_text())
        self.assert_unkept(value)

    def test_a_command_is_the_same_with_another_secret_and_can_be_bisected(self):
        old, new = made_up(1), made_up(2)
        git = self.repo()
        git.commit({"check": 'echo "given $1"\n'})
        self.text("run", "--", "sh", "check", f"--token={old}", A_TOKEN=old)
        bad = git.commit({"check": 'echo "error: $1 refused"; test "$1" != "--token=$A_TOKEN"\n'})
        git.commit({"notes": "x"})
        self.text("run", "--", "sh", "check", f"--token={new}", A_TOKEN=new, status=1)

        report = self.json("report")
        self.assertEqual(report["command"], 'sh check --token="$A_TOKEN"')
        (step,) = [each for each in report["findings"] if each["kind"] == "next"]
        self.assertIn("set A_TOKEN in the environment", step["why"])
        typed = shlex.quote(str(CULPRIT)) + " bisect" + step["command"].partition(" bisect")[2]
        env = {**self.env, "A_TOKEN": new}
        done = subprocess.run(typed, shell=True, cwd=self.folder, env=env, capture_output=True)
        self.assertIn(bad[:7], done.stdout.decode())
        self.assert_unkept(old, new)


class Shapes(Case):
    def test_markdown_and_exports_mask_a_coloured_token(self):
        body = made_up(1, 36)
        self.write("red.log", [f"error: gh\033[31mp_{body[:4]}\033[0m{body[4:]} refused"])
        self.assertIn(body, self.text("log", "red.log"))
        self.assertIn(f"{MASK} refused", self.text("log", "--format", "markdown"))
        (self.home / "shared").mkdir()
        self.text("session", "export", self.home / "shared/out")
        self.assertEqual(files_with(self.home / "shared", body[4:]), [])

    def test_an_export_masks_a_list_of_fixes_which_can_still_be_traced(self):
        a, b, c = values = [made_up(seed, 36) for seed in range(3)]
        git = self.repo()
        origin, fix = git.commit({"f": "1\n"}), git.commit({"f": "2\n"})
        entry = {"fix_commit_hash": fix, "url": f"https://me:{a}@example.invalid/r", "api_token": b}
        self.write("list", json.dumps([{**entry, "notes": [{"text": f"ghp_{c}"}]}]))
        self.text("trace", "--fixes", "list")
        (self.folder / "list").unlink()
        (self.home / "shared").mkdir()
        export = self.home / "shared/out"
        self.text("session", "export", export)
        self.assertEqual([files_with(export.parent, value) for value in values], [[], [], []])
        (traced,) = self.json("trace", "--run", 1, "--session", export)
        self.assertEqual((traced["inducing_commit_hash"], traced["api_token"]), ([origin], MASK))

    def export_of_spectra(self, *files):
        """The export's file, once it is seen to rank as the session does."""
        ranked = self.json("suspects", *files)["suspects"]
        (self.home / "shared").mkdir(exist_ok=True)
        export = self.home / "shared/out"
        export.unlink(missing_ok=True)
        self.text("session", "export", export)
        self.assertEqual(self.json("suspects", "--session", export)["suspects"], ranked)
        return export

    def test_an_export_masks_the_tests_of_a_stacks_file_and_keeps_its_frames(self):
        a, b = made_up(1, 36), made_up(2)
        lines = [f"test\tfail\tlogin[ghp_{a}]", "a.c:main;token:next_of_2_kinds"]
        self.write("stacks", lines + [f"test\tpass\tpassword={b}", "a.c:main"])
        export = self.export_of_spectra("stacks")
        self.assertEqual(files_with(export.parent, a) + files_with(export.parent, b), [])

    def test_an_export_masks_junit_and_coverage_alike(self):
        a, b, c, d = values = [made_up(seed) for seed in range(4)]
        self.write("a.py", ["def f():", "    return 1", "def g():", "    return 2"])
        contexts = {"2": [f"test_bad[token={a}]|run"], "4": ["test_good|run"]}
        report = {"meta": {"show_contexts": True}, "files": {"a.py": {"contexts": contexts}}}
        self.write("coverage.json", json.dumps(report))
        self.write(
            "junit.xml",
            f'<testsuite><properties><property name="db.password" value="{b}"/></properties>'
            f'<testcase name="test_bad[token={a}]"><failure message="password:">'
            f"{{&quot;secret&quot;: &quot;{c}&quot;}} &lt;</failure>"
            f"<system-out><![CDATA[password={d}]]></system-out></testcase>"
            '<testcase name="test_good"/></testsuite>',
        )
        export = self.export_of_spectra("coverage.json", "junit.xml")
        for value in values:
            self.assertEqual(files_with(export.parent, value), [])

    def test_an_export_masks_the_names_and_traces_of_gzoltar(self):
        a, b = made_up(1), made_up(2)
        self.write("sfl/spectra.csv", ["name", "p$A#f():3", "p$A#g():7"])
        self.write("sfl/matrix.txt", ["1 1 -", "0 1 +"])
        rows = [f"p.T#bad[token={a}],FAIL,5,Error: password={b} at p.A.f", "p.T#good,PASS,5,"]
        self.write("sfl/tests.csv", ["name,outcome,runtime,stacktrace", *rows])
        export = self.export_of_spectra("sfl")
        self.assertEqual(files_with(export.parent, a) + files_with(export.parent, b), [])

    def test_an_export_masks_the_data_of_coverage_py(self):
        value = made_up(1)
        self.write("a.py", ["def f():", "    return 1", "def g():", "    return 2"])
        tests = ["import a", "def test_good(): a.g()", "def test_bad(): a.f(); a.g(); assert 0"]
        measure = ["/usr/bin/python3", "-m", "coverage", "run", "-m", "pytest", "--junitxml=r.xml"]
        secret = "test_ghp_" + value
        for name, branch in (("test_bad", False), (secret, False), (secret, True)):
            self.write("test_a.py", [line.replace("test_bad", name) for line in tests])
            settings = ["[run]", "dynamic_context = test_function", f"branch = {branch}"]
            self.write(".coveragerc", settings)
            done = subprocess.run(measure, cwd=self.folder, env=self.env, capture_output=True)
            self.assertEqual(done.returncode, 1, done.stderr)
            export = self.export_of_spectra(".coverage", "r.xml")
            self.assertEqual(files_with(export.parent, value), [])
