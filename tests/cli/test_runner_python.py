"""The results of pytest and unittest. CULPRIT_TEST_PYTHON names another interpreter to try."""
import os
from textwrap import dedent

from support.runners import RunnerCase

PYTHON = os.environ.get("CULPRIT_TEST_PYTHON", "/usr/bin/python3")
PYTEST = (PYTHON, "-m", "pytest", "-p", "no:cacheprovider")
UNITTEST = (PYTHON, "-m", "unittest")

SHOP = """\
    import json, logging, os
    def price(item):
        return [{}[name] for name in [item]]
    def load(): return json.loads("{")
    def total():
        try: price("tea")
        except KeyError as error: raise ValueError("no total") from error
    def logged():
        try: price("tea")
        except KeyError: logging.exception("no price")
    def both():
        try: price("tea")
        except KeyError as error: caught = error
        raise ExceptionGroup("all", [caught, OSError()])
    def die(): os.abort()
"""


class PythonRunnerCase(RunnerCase):
    def setUp(self):
        super().setUp()
        self.repo()
        self.source("shop.py", SHOP)

    def source(self, name, text):
        self.write(name, dedent(text))

    def signatures(self, answer):
        failures = answer["failures"].items()
        return {name.rpartition("::")[2]: failure["signature"] for name, failure in failures}


class Pytest(PythonRunnerCase):
    TESTS = """\
        import pytest, shop
        def test_price(): shop.price("tea")
        def test_price_list(): pass
        def test_load(): shop.load()
        def test_total(): shop.total()
        def test_logged(): assert shop.logged() == "x" * 99
        def test_both(): shop.both()
        class TestOdd:
            @pytest.mark.parametrize("word", ["a - b [c] 'or' d", "fine"])
            def test_word(self, word): assert word == "fine"
        @pytest.fixture
        def till(): raise OSError("shut")
        def test_till(till): pass
        @pytest.fixture
        def door():
            yield
            raise OSError("stuck")
        def test_door(door): pass
        @pytest.mark.xfail(strict=True)
        def test_strict(): pass
        @pytest.mark.xfail
        def test_known(): assert False
        @pytest.mark.xfail(reason="old")
        def test_mended(): pass
        def test_skip(): pytest.skip()
    """
    SIGNATURES = {
        "test_price": "KeyError in price",
        "test_load": "JSONDecodeError in load",
        "test_total": "ValueError in total",
        "test_logged": "assertion",
        "test_both": "KeyError in price",
        "test_word[a - b [c] 'or' d]": "assertion",
        "test_till": "OSError",
        "test_door": "OSError",
        "test_strict": "unexpected pass",
    }

    def test_every_style_gives_the_same_failures(self):
        self.source("tests/test_it.py", self.TESTS)
        styles = ([], ["-q", "--tb=native"], ["-v", "-rN", "--tb=short"], ["-v", "-n1", "-rA"])
        for options in styles:
            with self.subTest(options):
                answer = self.run_tests(*PYTEST, *options)
                self.assertEqual(self.signatures(answer), self.SIGNATURES)
                self.assert_counts(answer, passed=3, failed=9, skipped=2)
                self.assert_failure(
                    answer,
                    "tests/test_it.py::test_price",
                    runner="pytest",
                    message="KeyError: 'tea'",
                    path="shop.py",
                    line=3,
                )
                logged = answer["failures"]["tests/test_it.py::test_logged"]
                self.assertIn("assert None == ('x' * 99)", logged["message"])
                self.assertIn("no price", logged["output"])

    def test_a_traceback_in_the_source_of_a_test_is_not_its_failure(self):
        quoted = 'Traceback (most recent call last):\n  File "shop.py", line 2, in price\nOops: no'
        self.write("test_it.py", f"def test_a():\n    text = '''\n{quoted}'''\n    assert 1 == 2\n")
        answer = self.run_tests(*PYTEST)
        self.assert_failure(
            answer, "test_it.py::test_a", message="assert 1 == 2", path="test_it.py", line=6
        )

    def test_without_tracebacks_the_summary_is_read(self):
        self.source("test_it.py", "import shop\ndef test_a(): shop.price('tea')")
        for style, path in (("no", None), ("line", "shop.py")):
            answer = self.run_tests(*PYTEST, "--tb", style)
            self.assert_failure(answer, "test_it.py::test_a", message="KeyError: 'tea'", path=path)

    def test_without_a_summary_the_report_names_the_test(self):
        self.source("test_it.py", "import shop\nclass TestA:\n  def test_a(self): shop.total()")
        answer = self.run_tests(*PYTEST, "-rs")
        self.assert_failure(answer, "test_it.py::TestA::test_a", signature="ValueError in total")

    def test_selection_replaces_paths_and_keeps_values(self):
        self.source("tests/test_it.py", self.TESTS)
        self.write("pytest.ini", "[pytest]\n")
        answer = self.run_tests(*PYTEST, "--rootdir", ".", "-k", "test", "--tb", "short", "tests")
        self.assertRegex(answer["only_failing"], r" --rootdir \. --tb short$")
        self.assert_selects(answer)

    def test_selection_from_under_make(self):
        self.source("tests/test_it.py", self.TESTS)
        self.write("Makefile", f"pytest:\n\t{' '.join(PYTEST)} tests\n")
        self.assert_selects(self.run_tests("make", "pytest", status=2), status=2)

    def test_doctests_and_files_that_cannot_be_collected(self):
        self.source("sums.py", 'def add():\n    """\n    >>> 1 + 1\n    3\n    """')
        self.source("broken.py", "\ndef f(:")
        self.source("test_it.py", "import broken")
        options = ("--doctest-modules", "--continue-on-collection-errors", "sums.py", "test_it.py")
        answer = self.run_tests(*PYTEST, *options)
        self.assert_failure(answer, "sums.py::sums.add", message="expected 3, got 2", line=3)
        self.assert_failure(answer, "test_it.py", signature="SyntaxError in broken.py", line=2)

    def test_a_fatal_signal_fails_the_running_test(self):
        self.source("test_it.py", "import shop\ndef test_a(): pass\ndef test_b(): shop.die()")
        for option in ("-q", "-v"):
            answer = self.run_tests(*PYTEST, option, status=-6)
            self.assert_failure(answer, "test_it.py::test_b", signature="SIGABRT in die", line=15)

    def test_a_missing_fixture(self):
        self.source("test_it.py", "\ndef test_a(till): pass")
        answer = self.run_tests(*PYTEST)
        self.assert_failure(answer, "test_it.py::test_a", signature="FixtureLookupError", line=2)

    def test_reruns_subtests_and_several_sessions(self):
        answer = self.read_output(
            [
                "=== test session starts ===",
                "t.py::test_again RERUN [ 30%]",
                "t.py::test_again PASSED [ 30%]",
                "t.py::T::test_parts PASSED [100%]",
                "=== FAILURES ===",
                "___ T.test_parts [odd] (i=1) ___",
                "t.py:9: in test_parts",
                "E   AssertionError: 1 != 0",
                "--- Captured stdout call ---",
                "=== test session starts ===",
                "=== short test summary info ===",
                "FAILED inner.py::test_inner",
                "=== 1 failed, 7 passed in 0.01s ===",
                "=== short test summary info ===",
                "SUBFAILED[odd] (i=1) t.py::T::test_parts - Asser...",
                "=== 1 failed, 2 passed, 1 rerun, 1 subtests passed in 0.10s ===",
                "=== test session starts ===",
                "t.py::T::test_parts PASSED [100%]",
                "=== 1 passed in 61.00s (0:01:01) ===",
            ]
        )
        self.assert_counts(answer, passed=2, failed=1)
        self.assert_failure(answer, "t.py::T::test_parts", message="AssertionError: 1 != 0", line=9)


class Unittest(PythonRunnerCase):
    TESTS = '''\
        import unittest, shop
        class A(unittest.TestCase):
            def test_price(self):
                """Has a description."""
                shop.price("tea")
            def test_price_list(self): print("noise")
            def test_parts(self):
                for i in range(3):
                    with self.subTest(i=i): self.assertEqual(i, 0)
            def test_both(self): shop.both()
            def test_skip(self): self.skipTest("no")
            @unittest.expectedFailure
            def test_known(self): self.fail()
            @unittest.expectedFailure
            def test_mended(self): pass
        class B(unittest.TestCase):
            @classmethod
            def setUpClass(cls): shop.total()
            def test_blocked(self): pass
        if __name__ == "__main__": unittest.main()
    '''

    def test_every_way_to_run_them_is_read_and_narrowed(self):
        self.source("tests/test_it.py", self.TESTS)
        for module, command in (
            ("test_it", (*UNITTEST, "discover", "-v", "-s", "tests", "-k", "test")),
            ("tests.test_it", (*UNITTEST, "tests/test_it.py")),
            ("__main__", (PYTHON, "tests/test_it.py")),
        ):
            with self.subTest(module):
                answer = self.run_tests(*command, PYTHONPATH=".")
                expected = {
                    f"{module}.A.test_price": "KeyError in price",
                    f"{module}.A.test_parts": "assertion",
                    f"{module}.A.test_both": "KeyError in price",
                    f"{module}.A.test_mended": "unexpected pass",
                    f"setUpClass ({module}.B)": "ValueError in total",
                }
                self.assertEqual(self.signatures(answer), expected)
                self.assert_counts(answer, passed=1, failed=5, skipped=2)
                self.assert_failure(
                    answer, f"{module}.A.test_parts", message="AssertionError: 1 != 0", line=9
                )
                self.assert_selects(answer, PYTHONPATH=".")

    def test_a_named_method_that_passed_is_not_run_again(self):
        self.source("test_it.py", self.TESTS)
        answer = self.run_tests(*UNITTEST, "test_it.A.test_price", "test_it.A.test_price_list")
        self.assert_selects(answer)

    def test_a_module_that_cannot_be_imported(self):
        self.source("test_it.py", "import shop\nshop.price('tea')")
        answer = self.run_tests(*UNITTEST)
        self.assert_counts(answer, failed=1)
        self.assert_failure(answer, "test_it", signature="KeyError in price", runner="unittest")

    def test_a_fatal_signal_fails_the_running_test(self):
        self.source("test_it.py", self.TESTS.replace("shop.both", "shop.die"))
        answer = self.run_tests(PYTHON, "-X", "faulthandler", "-m", "unittest", "-v", status=-6)
        self.assert_failure(answer, "test_it.A.test_both", signature="SIGABRT in die")

    def test_a_doctest(self):
        self.source("sums.py", 'def add():\n    """\n    >>> 1 + 1\n    3\n    """')
        loader = "def load_tests(*_): return doctest.DocTestSuite('sums')"
        self.write("test_it.py", ["import doctest", loader])
        answer = self.run_tests(*UNITTEST)
        self.assert_failure(answer, "sums.add", message="expected 3, got 2", path="sums.py", line=3)

    def test_the_names_of_python_before_3_11(self):
        answer = self.read_output(
            [
                "test_a (m.A) ... FAIL",
                "test_b (m.A) ... ok",
                "test_c (m.A) ... unexpected success",
                "",
                "=" * 70,
                "FAIL: test_a (m.A)",
                "-" * 70,
                "Traceback (most recent call last):",
                '  File "tests/m.py", line 4, in test_a',
                "    self.assertEqual(1, 2)",
                "AssertionError: 1 != 2",
                "",
                "-" * 70,
                "Ran 3 tests in 0.001s",
                "",
                "FAILED (failures=1, unexpected successes=1)",
            ]
        )
        self.assert_counts(answer, passed=1, failed=2)
        self.assert_failure(answer, "m.A.test_a", path="tests/m.py", line=4, signature="assertion")
        self.assert_failure(answer, "m.A.test_c", signature="unexpected pass")
