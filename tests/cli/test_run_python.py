"""`culprit run` on pytest and unittest. CULPRIT_TEST_PYTHON names another interpreter to try."""
import json
import os
import re
import subprocess
from pathlib import Path
from textwrap import dedent

from support.case import CULPRIT, PATIENCE, Case

PYTHON = os.environ.get("CULPRIT_TEST_PYTHON", "/usr/bin/python3")
PYTEST = (PYTHON, "-m", "pytest")
UNITTEST = (PYTHON, "-m", "unittest")

PRODUCT = """
    import ctypes, os

    def leaf(): return 1
    def other(): return 2
    def maybe(deep): return deep and leaf()
    def down(n): return n and down(n - 1)
    def boom(): raise ValueError("boom")
    def outer(function): return function()
    def segfault(): ctypes.string_at(0)
    def vanish(): os._exit(3)
    def hang():
        while True:
            try:
                leaf()
            except Exception:
                pass
    def depth(n=0):
        try:
            return depth(n + 1)
        except RecursionError:
            return n
"""


class PythonCase(Case):
    def setUp(self):
        super().setUp()
        self.repo()
        self.source("p.py", PRODUCT)

    def source(self, name, text):
        self.write(name, dedent(text))

    def record(self, *command, status=0, options=(), **env):
        """Maps each test's last name to its verdict and sorted lines, with `p.py:` left off."""
        output = self.home / "out.stacks"
        self.done = self.run_culprit(
            "run", "--output", output, *options, "--", *command, status=status, **env
        )
        tests = {}
        for line in output.read_text().splitlines() if output.exists() else []:
            line = line.strip().replace("p.py:", "")
            if line.startswith("test\t"):
                _, verdict, name = line.split("\t")
                name = re.sub(r".*(::|\.(?=test))| \(.*", "", name)
                self.assertNotIn(name, tests)
                tests[name] = [verdict]
            elif line and line != "crash" and not line.startswith("#"):
                tests[name][1:] = sorted([*tests[name][1:], line.replace("\t", " ")])
        return tests

    def pytest(self, text, *args, **options):
        self.source("test_it.py", "import os, sys, pytest, p\n" + dedent(text))
        return self.record(*PYTEST, *args, **options)

    def unittest(self, text, **options):
        self.source("test_it.py", "import unittest, p\n" + dedent(text))
        return self.record(*UNITTEST, **options)

    def assert_unharmed(self, *command, **env):
        """Output and status are those of a run without culprit, but for times."""
        plain = subprocess.run(
            command,
            cwd=self.folder,
            env={**self.env, **env},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        tests = self.record(*command, status=plain.returncode, **env)
        untimed = [re.sub(r".* in \d+\.\d+s.*", "", run.stdout) for run in (plain, self.done)]
        self.assertEqual(*untimed)
        return tests


class Stacks(PythonCase):
    def test_deepest_stacks_are_unique_within_a_test(self):
        tests = self.pytest(
            """
            def test_a(): p.maybe(True), p.maybe(False), p.maybe(True), p.down(2)
            def test_b(): p.maybe(True), p.outer(lambda: p.other())
            """
        )
        self.assertEqual(tests["test_a"], ["pass", "down;down;down", "maybe", "maybe;leaf"])
        self.assertEqual(tests["test_b"], ["pass", "maybe;leaf", "outer;other"])

    def test_many_and_long_stacks_are_all_kept(self):
        depths = [*range(300), 800]
        self.source("q.py", "def a_rather_long_name(n): n and a_rather_long_name(n-1)")
        tests = self.pytest(f"import q\ndef test_a(): [q.a_rather_long_name(n) for n in {depths}]")
        self.assertEqual([stack.count(";") for stack in tests["test_a"][1:]], depths)

    def test_names_are_qualified_and_nameless_code_is_folded(self):
        self.source(
            "a;b/q.py",
            '''
            import p
            class Box:
                size = p.other()
                text = """
            def decoy():
            """
                @staticmethod
                def fill():
                    def each():
                        yield [(lambda: p.leaf())() for _ in "x"]
                    return next(item for item in each())
            ''',
        )
        tests = self.pytest("def test_a(): sys.path.append('a;b'); import q; q.Box.fill()")
        self.assertIn("a%3Bb/q.py:Box.fill;a%3Bb/q.py:Box.fill.each;leaf", tests["test_a"])
        self.assertIn("other", tests["test_a"])
        self.assertNotIn("<", "".join(tests["test_a"]))

    def test_a_name_full_of_control_characters_loses_no_test(self):
        self.source("a" + "\x01" * 40 + "/q.py", "def f(): pass")
        tests = self.pytest("def test_a(): sys.path.append('a' + chr(1) * 40); import q; q.f()")
        self.assertIn("a" + "%01" * 40 + "/q.py:f", tests["test_a"])

    def test_only_the_product_is_recorded(self):
        modules = ["pkg/testing", "pkg/test/client", "tests/helper", "env/tool", "site-packages/x"]
        for module in modules:
            self.source(f"{module}.py", "def call(function): return function()")
        self.write("pkg/__init__.py", "")
        self.write("env/pyvenv.cfg", "")
        tests = self.pytest(
            f"""
            def test_a():
                for module in {modules}:
                    __import__(module.replace("/", "."), fromlist=["call"]).call(p.leaf)
            """
        )
        self.assertEqual(
            tests["test_a"],
            ["pass", "leaf", "pkg/test/client.py:call;leaf", "pkg/testing.py:call;leaf"],
        )

    def test_fixtures_threads_and_children_count_with_the_test(self):
        tests = self.pytest(
            """
            import concurrent.futures, subprocess
            pool = concurrent.futures.ThreadPoolExecutor(1)
            @pytest.fixture
            def thing():
                yield p.leaf()
                p.other()
            def test_fixture(thing): pass
            def test_thread(): pool.submit(p.maybe, True).result()
            def test_same_thread(): pool.submit(p.maybe, True).result()
            def test_fork():
                if not os.fork():
                    os._exit(p.leaf())
                os.wait()
            def test_child(): subprocess.run([sys.executable, "-c", "import p; p.other()"])
            """
        )
        self.assertEqual(
            tests,
            {
                "test_fixture": ["pass", "leaf", "other"],
                "test_thread": ["pass", "maybe;leaf"],
                "test_same_thread": ["pass", "maybe;leaf"],
                "test_fork": ["pass", "leaf"],
                "test_child": ["pass", "other"],
            },
        )


class Pytest(PythonCase):
    VERDICTS = """
        import unittest
        @pytest.fixture
        def before(): p.boom()
        @pytest.fixture
        def after():
            yield
            p.boom()
        def test_assert(): assert not p.leaf()
        def test_raise(): p.outer(p.boom)
        def test_caught(): pytest.raises(ValueError, p.boom)
        def test_setup(before): pass
        def test_teardown(after): pass
        def test_skip(): p.leaf(), pytest.skip()
        @pytest.mark.xfail
        def test_xfail(): p.boom()
        @pytest.mark.xfail
        def test_xpass(): pass
        @pytest.mark.xfail(strict=True)
        def test_strict(): pass
        class Old(unittest.TestCase):
            def test_case(self): p.boom()
            def test_subtest(self):
                with self.subTest():
                    self.fail()
    """
    EXPECTED = {
        "test_assert": ["fail", "leaf"],
        "test_raise": ["fail", "crash outer;boom", "outer;boom"],
        "test_caught": ["pass", "boom"],
        "test_setup": ["fail", "boom", "crash boom"],
        "test_teardown": ["fail", "boom", "crash boom"],
        "test_xpass": ["pass"],
        "test_strict": ["fail"],
        "test_case": ["fail", "boom", "crash boom"],
        "test_subtest": ["fail"],
        "test_broken.py": ["fail", "boom", "crash boom"],
    }

    def check_verdicts(self, *args):
        self.source("test_broken.py", "import p; p.boom()")
        tests = self.pytest(self.VERDICTS, "--continue-on-collection-errors", *args, status=1)
        self.assertEqual(tests, self.EXPECTED)

    def test_verdicts(self):
        self.check_verdicts()

    def test_xdist_gives_the_same_recording(self):
        self.check_verdicts("-n", "2")

    def test_the_last_attempt_counts(self):
        self.source(
            "conftest.py",
            """
            from _pytest.runner import runtestprotocol
            def pytest_runtest_protocol(item, nextitem):
                runtestprotocol(item, log=False, nextitem=nextitem)
            """,
        )
        tests = self.pytest("tries = [p.leaf, p.boom]\ndef test_a(): tries.pop()()")
        self.assertEqual(tests, {"test_a": ["pass", "leaf"]})

    def test_a_nested_run_is_part_of_its_test(self):
        self.source("inner.py", "import p\ndef test_inner(): p.boom()")
        tests = self.pytest(
            """
            import subprocess
            def test_inside(): assert pytest.main(["inner.py"]) == 1
            def test_child(): assert subprocess.call([sys.executable, "-m", "pytest", "inner.py"])
            """
        )
        verdicts = {name: lines[0] for name, lines in tests.items()}
        self.assertEqual(verdicts, {"test_inside": "pass", "test_child": "pass"})

    def test_a_dying_process_leaves_a_failing_test(self):
        for function, status in (("segfault", 139), ("vanish", 3)):
            with self.subTest(function):
                self.source(
                    "test_it.py",
                    f"""
                    import p
                    def test_a(): p.leaf()
                    def test_b(): p.other(), p.outer(p.{function})
                    """,
                )
                tests = self.record("sh", "-c", '"$@"; exit $?', "sh", *PYTEST, status=status)
                stack = f"outer;{function}"
                self.assertEqual(tests["test_a"], ["pass", "leaf"])
                self.assertEqual(tests["test_b"], ["fail", f"crash {stack}", "other", stack])

    def test_the_suite_goes_on_after_a_time_out(self):
        tests = self.pytest(
            "def test_a(): p.outer(p.hang)\ndef test_b(): p.leaf()",
            options=("--timeout", 1),
            status=1,
        )
        self.assertEqual(tests["test_a"][0], "fail")
        self.assertRegex(tests["test_a"][1], r"\Acrash outer;hang(;leaf)?\Z")
        self.assertEqual(tests["test_b"], ["pass", "leaf"])

    def test_a_test_that_will_not_stop_ends_with_its_worker(self):
        tests = self.pytest(
            """
            import signal
            def test_a():
                signal.signal(signal.SIGRTMAX - 3, signal.SIG_IGN)
                p.outer(p.hang)
            def test_b(): p.leaf()
            """,
            *("-n", "1"),
            options=("--timeout", 1),
            status=1,
        )
        self.assertEqual(tests["test_a"][0], "fail")
        self.assertRegex(tests["test_a"][1], r"\Acrash outer;hang(;leaf)?\Z")
        self.assertEqual(tests["test_b"], ["pass", "leaf"])


class Unittest(PythonCase):
    def test_verdicts(self):
        tests = self.unittest(
            """
            class A(unittest.TestCase):
                @classmethod
                def setUpClass(cls): p.other()
                @classmethod
                def tearDownClass(cls): p.boom()
                def test_first(self): p.leaf()
                def test_raise(self): p.outer(p.boom)
                def test_skip(self): self.skipTest("")
                @unittest.expectedFailure
                def test_xfail(self): p.boom()
                @unittest.expectedFailure
                def test_xpass(self): pass
                def test_subtests(self):
                    for function in (p.boom, p.leaf):
                        with self.subTest():
                            function()
                def test_nested(self):
                    A("test_raise").run(unittest.TestResult())
            class B(unittest.TestCase):
                @classmethod
                def setUpClass(cls): p.boom()
                def test_blocked(self): pass
                def test_blocked_too(self): pass
            """,
            status=1,
        )
        self.assertEqual(
            tests,
            {
                "test_first": ["pass", "leaf", "other"],
                "test_raise": ["fail", "crash outer;boom", "outer;boom"],
                "test_xpass": ["fail"],
                "test_subtests": ["fail", "boom", "crash boom", "leaf"],
                "test_nested": ["pass", "outer;boom"],
                "tearDownClass": ["fail", "crash boom"],
                "test_blocked": ["fail", "boom", "crash boom"],
            },
        )

    def test_the_suite_goes_on_after_a_time_out(self):
        tests = self.unittest(
            """
            class A(unittest.TestCase):
                def test_a(self): p.outer(__import__("threading").Event().wait)
                def test_b(self): p.leaf()
            """,
            options=("--timeout", 1),
            status=1,
        )
        self.assertEqual(
            tests, {"test_a": ["fail", "crash outer", "outer"], "test_b": ["pass", "leaf"]}
        )


class AsItIsUsed(PythonCase):
    TEST = "import thing\ndef test_a(): thing.work()"
    RECORDED = {"test_a": ["pass", "src/thing.py:work"]}

    def setUp(self):
        super().setUp()
        self.source("src/thing.py", "def work(): pass")

    def test_a_command_may_replace_pythonpath_and_sees_its_own(self):
        self.source("test_it.py", self.TEST + "; assert thing.os.environ['PYTHONPATH'] == 'src'")
        self.source("src/thing.py", "import os\ndef work(): pass")
        self.assertEqual(self.record("env", "PYTHONPATH=src", *PYTEST), self.RECORDED)

    def test_a_command_may_unset_pythonpath(self):
        self.source("test_it.py", "import os, p\ndef test_a(): p.leaf(), os.environ['PYTHONPATH']")
        tests = self.record("env", "-u", "PYTHONPATH", *PYTEST, status=1)
        self.assertEqual(tests, {"test_a": ["fail", "leaf"]})

    def test_an_installed_copy_stands_for_its_source(self):
        self.source("env/site-packages/thing.py", "def work(): pass")
        tests = self.pytest(self.TEST, PYTHONPATH=str(self.folder / "env/site-packages"))
        self.assertEqual(tests, self.RECORDED)
        self.assertNotIn("pip install", self.done.stderr)

    def test_tox_is_recorded_and_narrowed(self):
        self.source("test_it.py", self.TEST + "\ndef test_b(): assert thing.work()")
        self.source(
            "tox.ini",
            """
            [tox]
            skipsdist = true
            [testenv]
            sitepackages = true
            setenv = PYTHONPATH = src
            commands = python -m pytest test_it.py
            """,
        )
        options = ("--format", "json")
        tests = self.record("tox", status=1, options=options, VIRTUALENV_NO_SEED="1")
        self.assertEqual(tests, {**self.RECORDED, "test_b": ["fail", "src/thing.py:work"]})
        line = json.loads(self.done.stdout)["only_failing"]
        self.assertEqual(list(self.record("sh", "-c", line, status=1)), ["test_b"])

    def test_children_of_a_fork_server_count_with_their_own_tests(self):
        tests = self.pytest(
            """
            import multiprocessing
            def run(function):
                child = multiprocessing.get_context("forkserver").Process(target=function)
                child.start(), child.join()
            def test_a(): run(p.leaf)
            def test_b(): run(p.other)
            """
        )
        self.assertEqual(tests, {"test_a": ["pass", "leaf"], "test_b": ["pass", "other"]})

    def test_annotations_are_no_frames(self):
        self.source("q.py", "def __annotate__(format): return {}\ndef f(): __annotate__(1)")
        tests = self.pytest("import q\ndef test_a(): q.f()")
        self.assertEqual(tests, {"test_a": ["pass", "q.py:f"]})

    def test_a_group_has_the_crash_stack_of_its_first_member(self):
        self.source(
            "q.py",
            """
            import p
            def check():
                try: p.boom()
                except ValueError as error: caught = error
                raise ExceptionGroup("all", [ExceptionGroup("some", [caught]), OSError()])
            """,
        )
        tests = self.pytest("import q\ndef test_a(): p.outer(q.check)", status=1)
        self.assertIn("crash outer;q.py:check;boom", tests["test_a"])


class NoHarm(PythonCase):
    def test_output_recursion_path_and_coverage_are_unchanged(self):
        self.source(
            "test_it.py",
            """
            import sys, unittest, p
            class A(unittest.TestCase):
                def test_a(self): print(p.depth(), sys.path, sys.getprofile())
                def test_b(self): p.outer(p.boom)
            """,
        )
        for command in (UNITTEST, (*PYTEST, "-s"), (PYTHON, "-m", "coverage", "run", *PYTEST[1:])):
            with self.subTest(command):
                tests = self.assert_unharmed(*command)
                self.assertEqual(tests["test_b"], ["fail", "crash outer;boom", "outer;boom"])
        self.assert_unharmed(PYTHON, "-m", "coverage", "report")
        self.assertIn("p.py", self.done.stdout)
        self.assertNotRegex(self.done.stdout, "culprit_|sitecustomize")

    def test_a_hidden_sitecustomize_still_runs(self):
        self.source("site/sitecustomize.py", "print('mine')")
        script = "import sitecustomize, sys; print(sitecustomize.__file__, sys.path)"
        self.assert_unharmed(PYTHON, "-c", script, PYTHONPATH=str(self.folder / "site"))
        self.assertIn("mine", self.done.stdout)
        self.assertEqual(list((Path(CULPRIT).parent / "probes").rglob("*.pyc")), [])

    def test_mocks_see_nothing_of_the_probe(self):
        tests = self.pytest(
            """
            from unittest import mock
            def test_a():
                with mock.patch("builtins.open") as opened, mock.patch("os.lstat") as looked:
                    p.leaf()
                assert not opened.called and not looked.called
            """
        )
        self.assertEqual(tests, {"test_a": ["pass", "leaf"]})

    def test_another_profiler_is_left_alone_and_reported(self):
        tests = self.pytest(
            """
            def test_a():
                events = []
                sys.setprofile(lambda *event: events.append(event))
                p.leaf()
                sys.setprofile(None)
                assert events
            def test_b(): p.leaf()
            """
        )
        self.assertEqual(tests, {"test_a": ["pass"], "test_b": ["pass", "leaf"]})
        self.assertIn("another profiler", self.done.stderr)

    def test_an_installed_copy_that_differs_is_reported(self):
        self.source("src/thing.py", "def work(): return 'newer'")
        self.source("env/site-packages/thing.py", "def work(): pass")
        self.pytest(
            "import thing\ndef test_a(): thing.work()",
            PYTHONPATH=str(self.folder / "env/site-packages"),
        )
        self.assertIn("pip install -e .", self.done.stderr)
