"""Spectra that other tools wrote. lcov and coverage.py are run for real."""
import gzip
import json
import lzma
import math
import random
import sqlite3
import subprocess
from xml.sax.saxutils import quoteattr

from support.case import PATIENCE, Case
from support.samples import STACKS

PYTHON = "/usr/bin/python3"


def junit(verdicts, group=""):
    inside = {"pass": "", "fail": "<failure/>", "error": "<error/>", "skip": "<skipped/>"}
    cases = "".join(
        f'<testcase classname="{group}" name={quoteattr(name)}>{inside[verdict]}</testcase>\n'
        for name, verdict in verdicts.items()
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuite>\n{cases}</testsuite>\n'


class Spectra(Case):
    def tool(self, *args, status=0):
        done = subprocess.run(
            args, cwd=self.folder, env=self.env, capture_output=True, timeout=PATIENCE
        )
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)

    def counts(self, *args, **options):
        """The (name, best line, ef, ep) of each function that a failing test ran, by Ochiai."""
        rows = self.json("suspects", *args, "--formula", "ochiai", **options)["suspects"]
        return [(r["name"], r.get("line"), r["ef"], r["ep"]) for r in rows if r["ef"]]

    def assert_any_packing_does(self, files):
        expected = self.json("suspects", *[self.write(*file) for file in files.items()])
        for pack in (
            lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
            lambda text: text.encode("utf-16"),
            lambda text: text.replace("\n", "\r"),
            lambda text: text.replace("\n", " \n\n"),
            lambda text: gzip.compress(text.encode()),
            lambda text: lzma.compress(text.encode()),
        ):
            names = [self.write(name, pack(text)) for name, text in files.items()]
            self.assertEqual(self.json("suspects", *names), expected)


GZOLTAR = {
    "sfl/txt/spectra.csv": "name\n"
    "org.x$Sum#add(int,int):10\n"
    "org.x$Sum#add(int,int):12\n"
    "org.x$Sum$Part#size():30\n",
    "sfl/txt/matrix.txt": "1 1 1 -\n1 0 1 +\n1 0 0 +\n",
    "sfl/txt/tests.csv": "name,outcome,runtime,stacktrace\n"
    "org.x.SumTest#big[1,2],FAIL,12,java.lang.AssertionError: 1, not 2\n"
    "\tat org.x.SumTest.big(SumTest.java:5)\n"
    "org.x.SumTest#small,PASS,3,\n"
    "org.x.SumTest#none,PASS,3,\n",
}


class GZoltar(Spectra):
    def setUp(self):
        super().setUp()
        self.spectra, self.matrix, self.tests = (self.write(*file) for file in GZOLTAR.items())

    def test_a_method_has_the_counts_of_its_best_line(self):
        self.write("sfl/txt/ochiai.ranking.csv", "name;suspiciousness_value\n")
        expected = [
            ("org/x/Sum.java:Sum.add(int,int)", 12, 1, 0),
            ("org/x/Sum.java:Sum.Part.size()", 30, 1, 1),
        ]
        self.assertEqual(self.counts("sfl"), expected)
        self.assertEqual(self.counts(self.matrix, self.spectra), expected)

    def test_a_test_is_chosen_by_its_name(self):
        name = "org.x.SumTest#big[1,2]"
        self.assertEqual(self.json("suspects", "sfl", "--test", name)["failing_tests"], [name])

    def test_auto_keeps_the_terms_that_lines_can_tell(self):
        answer = self.json("suspects", "sfl")
        self.assertEqual([term["name"] for term in answer["terms"]], ["line", "name"])
        self.assertAlmostEqual(answer["suspects"][1]["terms"]["line"], math.sqrt(1 / 2))
        self.assertRegex(self.text("suspects", "sfl"), r"line +function\n.* 12 +org/x/Sum.java")

    def test_bare_line_numbers_find_their_method_in_the_source(self):
        self.write("src/main/java/org/x/Sum.java", ["class Sum {", "int add() {", "go();", "}}"])
        files = self.write("s", ["org.x.Sum#3"]), self.write("m", ["1 -"])
        self.assertEqual(self.counts(*files), [("src/main/java/org/x/Sum.java:Sum.add", 3, 1, 0)])

    def test_a_test_in_two_reports_counts_once_with_the_lines_of_both(self):
        self.write("pay/spectra.csv", ["name", "org.x$Pay#go():4"])
        self.write("pay/matrix.txt", ["1 +", "0 +", "0 +"])
        rows = ["org.x.SumTest#big[1,2],PASS", "org.x.PayTest#go,PASS", "org.x.PayTest#go,PASS"]
        self.write("pay/tests.csv", ["name,outcome", *rows])
        answer = self.json("suspects", "sfl", "pay")
        self.assertEqual((answer["failed"], answer["passed"]), (1, 4))
        self.assertIn(("org/x/Pay.java:Pay.go()", 4, 1, 0), self.counts("sfl", "pay"))

    def test_a_class_is_a_tests_by_where_its_source_is_or_by_its_tests(self):
        product = "core/src/main/java/shop/AbTest.java"
        for path in (product, "core/src/test/java/shop/Fake.java", "src/it/kotlin/shop/Web.kt"):
            self.write(path, "")
        self.write("s", [f"shop${name}#f():1" for name in ("AbTest", "Fake$1", "Web", "CartIT")])
        self.write("t", ["name,outcome", "shop.CartIT#f,FAIL"])
        found = self.counts("s", "t", self.write("m", ["1 1 1 1 -"]))
        self.assertEqual(found, [(f"{product}:AbTest.f()", 1, 1, 0)])

    def test_any_packing_does(self):
        self.assert_any_packing_does(GZOLTAR)

    def test_the_lists_may_have_been_through_a_spreadsheet(self):
        expected = self.json("suspects", "sfl")
        elements = GZOLTAR[self.spectra].splitlines()[1:]
        for form, apart in [('"{}"', ","), ('"{}";;', ";"), (" {} ,", " , "), ("{}\t", "\t")]:
            self.write(self.spectra, [form.format(line) for line in ["NAME", *elements, ""]])
            rows = ["Name|Outcome", '"org.x.SumTest#big[1,2]"|"FAIL"|1', "b|PASS|3", "c|PASS|3"]
            self.write(self.tests, [row.replace("|", apart) for row in rows])
            self.assertEqual(self.json("suspects", "sfl"), expected)
        for apart in (";", "\t", '","', '", "'):
            self.write(self.spectra, ['"' + line.replace(",", apart) + '"' for line in elements])
            self.assertEqual(self.json("suspects", "sfl"), expected)

    def test_a_line_with_more_than_its_name_is_refused(self):
        for line in ("org.x$Sum#add():12,note", "**org.x$Sum#add():12"):
            self.write(self.spectra, GZOLTAR[self.spectra] + line + "\n")
            self.assert_refused(["suspects", "sfl"], "spectra.csv:5: expected package")

    def test_what_is_missing_is_named(self):
        self.assert_refused(["suspects", self.matrix], "spectra.csv")
        self.assert_refused(["suspects", self.spectra, self.tests], "add the matrix")
        self.assert_refused(["suspects", "sfl", "--formula", "ochiai-c"], "call stacks", "run")
        self.assert_refused(["suspects", "sfl", self.write("s", STACKS)], "not both")
        for rows, words in [
            ("1 1 -\n", "matrix.txt:1: the row has 2 columns"),
            ("1 1 1 -\n1 0", "truncated"),
            ("1 1 1 -\n1 2 1 +\n", "column 2"),
            ("1 1 1 -\n1 101 +\n", "column 2"),
            ("1 1 1 -\n", "tests.csv names 3"),
        ]:
            self.write(self.matrix, rows)
            self.assert_refused(["suspects", "sfl"], words)

    def test_a_random_matrix_scores_as_the_definition_says(self):
        rng = random.Random(5)
        rows = [[rng.random() < 0.5 for _ in range(30)] for _ in range(20)]
        self.write("s", ["name"] + [f"p$C#m{line % 6}():{line + 1}" for line in range(30)])
        cells = (" ".join(str(int(hit)) for hit in row) for row in rows)
        self.write("m", [f"{row} {'-' if i < 4 else '+'}" for i, row in enumerate(cells)])
        ochiai = [sum(column[:4]) / math.sqrt(4 * sum(column)) for column in zip(*rows)]
        found = self.json("suspects", "s", "m", "--formula", "ochiai")["suspects"]
        self.assertEqual(
            {row["name"]: round(row["score"], 9) for row in found},
            {f"p/C.java:C.m{m}()": round(max(ochiai[m::6]), 9) for m in range(6)},
        )


CLAMP_C = """int twice(int n)
{
    return 2 * n;
}

int clamp(int n)
{
    if (n > 9)
        return 8;
    return n;
}
"""

TEST_C = """#include <stdlib.h>
int twice(int), clamp(int);
int main(int argc, char **argv)
{
    return clamp(twice(atoi(argv[1]))) != atoi(argv[2]);
}
"""


def tracefile(name, *records, path="a.c"):
    return "\n".join([f"TN:{name}", f"SF:{path}", *records, "end_of_record\n"])


class Lcov(Spectra):
    def test_real_tracefiles_show_the_faulty_line(self):
        self.write("src/clamp.c", CLAMP_C)
        self.write("tests/main.c", TEST_C)
        self.tool("gcc", "--coverage", "src/clamp.c", "tests/main.c", "-o", "check")
        self.write("out/junit.xml", junit({"small-n": "pass", "large-n": "fail"}, "Clamp"))
        for name, args, status in [("small-n", ("1", "2"), 0), ("large-n", ("7", "9"), 1)]:
            self.tool("lcov", "--zerocounters", "-d", ".")
            self.tool("./check", *args, status=status)
            self.tool("lcov", "--capture", "-d", ".", "-t", name, "-o", f"out/{status}.info")

        expected = [("src/clamp.c:clamp", 9, 1, 0), ("src/clamp.c:twice", 1, 1, 1)]
        self.assertEqual(self.counts("out"), expected)
        self.tool("lcov", "-a", "out/0.info", "-a", "out/1.info", "-o", "all.info")
        self.assertEqual(self.counts("all.info", "out/junit.xml"), expected)

    def test_each_version_of_function_records_is_read(self):
        for records in (
            ["FN:1,outer", "FN:3,inner<a, b>", "FNDA:1,outer", "FNDA:0,inner<a, b>"],
            ["FN:1,9,outer", "FN:3,4,inner<a, b>", "FNDA:1,outer"],
            ["FNL:0,1,9", "FNA:0,1,outer", "FNL:1,3,4", "FNA:1,0,inner<a, b>", "FNA:1,0,alias"],
        ):
            self.write("fail/t.info", tracefile("", *records, "DA:4,2,checksum", "DA:5,0"))
            expected = [("a.c:inner<a, b>", 4, 1, 0), ("a.c:outer", 1, 1, 0)]
            self.assertEqual(self.counts("fail"), expected)

    def test_a_line_after_an_inner_function_is_the_outer_ones(self):
        self.write("fail/t.info", tracefile("", "FN:1,9,outer", "FN:3,4,inner", "DA:6,1"))
        self.assertEqual(self.counts("fail"), [("a.c:outer", 6, 1, 0)])

    def test_the_source_tells_where_a_callback_ends(self):
        lines = ["function total(all) {", "all.map(function (x) {", "return x;", "});"]
        self.write("a.js", lines + ["all.map(x => x);", "return 1;", "}", "total([]);"])
        records = ["FN:1,total", "FN:2,(anonymous_1)", "FN:5,(anonymous_2)"]
        for line, expected in [(3, ["a.js:(anonymous_1)"]), (6, ["a.js:total"]), (8, [])]:
            self.write("fail/t", tracefile("", *records, f"DA:{line},1", path="a.js"))
            self.write("fail/u", tracefile("", "FN:1,f", "DA:1,1"))
            self.assertEqual([row[0] for row in self.counts("fail") if "js" in row[0]], expected)

    def test_an_odd_line_costs_only_itself(self):
        for odd in ("FN:-1,made", "FN:undefined,g", "FNDA:null,f", "DA:-1,1", "DA:4,", "FNL:x,1"):
            self.write("fail/t", tracefile("", odd, "FN:3,-1,f", "DA:3,1"))
            self.assertEqual(self.counts("fail"), [("a.c:f", 3, 1, 0)])
        self.assertIn("FNL line at fail/t:3", self.run_culprit("suspects", "fail").stderr)

    def test_a_rust_function_is_one_whatever_its_build(self):
        symbols = {
            "fail/a": "_RNvNtCs1aaaaaaaaaa_4shop4cart5total",
            "pass/b": "lib.rs:_RINvNtCs2bb_4shop4cart5totalmEB4_",
            "pass/c": "_ZN4shop4cart5total17h0123456789abcdefE",
        }
        test = ["FN:9,_RNvNtCs1a_4shop5testss_4adds", "DA:9,1"]
        for name, symbol in symbols.items():
            self.write(name, tracefile("", f"FN:2,{symbol}", "DA:2,1", *test, path="lib.rs"))
        self.assertEqual(self.counts("fail", "pass"), [("lib.rs:shop::cart::total", 2, 1, 2)])
        self.write("lib.rs", ["impl<T> Sum for Cart<T> {", "fn total() {", "}", "}"])
        self.assertEqual(self.counts("fail", "pass"), [("lib.rs:Cart.total", 2, 1, 2)])

    def test_a_case_is_known_by_its_suite_and_may_be_allowed_to_fail(self):
        names = ["reader.empty", "io.writer.empty", "empty", "allowed"]
        self.write("c.info", "".join(tracefile(name, "FN:1,f", "DA:1,1") for name in names))
        for group in ("", 'classname="test"'):
            report = f"""<testsuite name="io">
                <testsuite name="reader"><testcase {group} name="empty"><failure/></testcase>
                </testsuite><testsuite name="writer"><testcase {group} name="empty"/></testsuite>
                <testcase name="allowed"><skipped/><failure>&#27;[31m</failure></testcase>
                </testsuite>"""
            answer = self.json("suspects", "c.info", self.write("r.xml", report))
            self.assertEqual((answer["failing_tests"], answer["passed"]), (["reader.empty"], 1))

    def test_a_count_of_nothing_is_no_hit_however_it_is_written(self):
        records = [
            "FN:1,f",
            "FN:5,g",
            "FNDA: 0, g",
            "DA:6, 0",
            "DA:7,-1",
            "DA:8,0.0",
            "da: 2,1e+06",
        ]
        self.write("Fail/t", "# by hand\n\n" + tracefile("", *records))
        self.assertEqual(self.counts("Fail"), [("a.c:f", 2, 1, 0)])

    def test_a_namesake_in_another_folder_is_not_the_source(self):
        self.write("old/clamp.c", CLAMP_C)
        self.write("fail/t", tracefile("", "DA:9,1", path="new/clamp.c"))
        self.assert_refused(["suspects", "fail"], "new/clamp.c is not here")

    def test_no_source_is_read_outside_the_project(self):
        (self.home / "clamp.c").write_text(CLAMP_C)
        (self.folder / "link.c").symlink_to(self.home / "clamp.c")
        for path in ("../clamp.c", self.home / "clamp.c", "link.c"):
            self.write("fail/t", tracefile("", "DA:9,1", path=path))
            self.assert_refused(["suspects", "fail"], "is not here")

    def test_the_source_names_what_records_do_not(self):
        self.write("src/clamp.cc", CLAMP_C)
        for records in ([], ["FN:6,_Z5clampi"]):
            self.write("fail/t", tracefile("", *records, "DA:9,1", path="C:\\ci\\src\\clamp.cc"))
            self.assertEqual(self.counts("fail"), [("src/clamp.cc:clamp", 9, 1, 0)])

    def test_tests_and_system_headers_are_no_suspects(self):
        paths = ["testing.c", "tests/a.c", "a_test.c", "/usr/include/stdio.h"]
        self.write("fail/t", "".join(tracefile("", "FN:1,f", "DA:1,1", path=p) for p in paths))
        self.assertEqual(self.counts("fail"), [("testing.c:f", 1, 1, 0)])
        self.assertIn("left out, such as tests/a.c", self.run_culprit("suspects", "fail").stderr)
        self.write("fail/t", tracefile("", "FN:1,f", "DA:1,1", path="tests/a.c"))
        self.assert_refused(["suspects", "fail"], "only tests", "tests/a.c")

    def test_a_file_or_its_folder_names_a_test(self):
        text = tracefile("", "FN:1,f", "DA:1,1")
        self.write("out/a.info.gz", gzip.compress(text.encode()))
        self.write("out/b/coverage.info", text)
        self.write("out/c.info", text)
        self.write("out/r.xml", junit({"a": "error", "b": "fail", "c": "skip"}))
        answer = self.json("suspects", "out")
        self.assertEqual((answer["failing_tests"], answer["passed"]), (["a", "b"], 0))

    def test_any_packing_does(self):
        text = tracefile("a", "FN:1,f", "DA:1,1")
        self.assert_any_packing_does({"a.info": text, "r.xml": junit({"a": "fail"})})

    def test_what_is_missing_is_named(self):
        self.write("a.info", tracefile("a", "FN:1,f", "DA:1,1") + tracefile("b"))
        self.assert_refused(["suspects", "a.info"], "'a'", "JUnit XML")
        args = ["suspects", "a.info", "r.xml"]
        for report, words in [
            (junit({"z": "fail"}), "names such as 'a', and the JUnit XML such as 'z'"),
            (junit({"a": "pass", "b": "pass", "z": "fail"}), "'z' failed, but no coverage"),
            (junit({"a": "fail"})[:-9], "r.xml:4: the XML looks truncated"),
        ]:
            self.write("r.xml", report)
            self.assert_refused(args, words)
        self.write("r.xml", junit({"a": "fail"}))
        self.assertRegex(self.run_culprit(*args).stderr, "1 test is left out .* 'b'")
        self.assert_refused(["suspects", "r.xml"], "coverage files")
        for text, words in [
            ("TN:a\nSF:a.c\nDA:1,1\n", "truncated"),
            (tracefile("a", "DA:x,1"), "a.info:3: this DA line lacks a number"),
            (tracefile("a", "DA:1,none"), "a.info:3: this DA line lacks a number"),
            ("TN:a\nDA:1,1\n", "follows no SF line"),
            (tracefile("a", "DA:1,1"), "a.c is not here"),
        ]:
            self.write("a.info", text)
            self.assert_refused(args, words)


SHAPES_PY = """class Box:
    def area(self, n):
        if n > 9:
            return 0
        return n * n


class Line:
    def area(self, n):
        return 0
"""

TEST_PY = """import pytest
from shapes import Box, Line


def test_small():
    assert Box().area(2) + Line().area(2) == 4


class TestLarge:
    @pytest.mark.parametrize("n", [3, 10])
    def test_square(self, n):
        assert Line().area(n) + Box().area(n) == n * n
"""


class CoveragePy(Spectra):
    EXPECTED = [("shapes.py:Box.area", 4, 1, 0), ("shapes.py:Line.area", 10, 1, 1)]

    def measure(self, *settings):
        self.write("shapes.py", SHAPES_PY)
        self.write("tests/test_shapes.py", TEST_PY)
        self.write(".coveragerc", ["[run]", "source = .", *settings])
        self.tool(PYTHON, "-m", "coverage", "run", "-m", "pytest", "--junitxml=r.xml", status=1)

    def test_real_data_and_reports_show_the_faulty_line(self):
        self.measure("dynamic_context = test_function")
        data = (self.folder / ".coverage").read_bytes()
        self.assertEqual(self.counts(".coverage", "r.xml"), self.EXPECTED)
        self.assertEqual(self.counts(), self.EXPECTED)
        self.assertEqual(self.counts("-", "r.xml", stdin=gzip.compress(data)), self.EXPECTED)
        self.assertEqual((self.folder / ".coverage").read_bytes(), data)
        self.assertEqual(list((self.home / "tmp").glob("culprit*")), [])
        self.assert_refused(["suspects", "-", "r.xml"], "input is damaged", stdin=data[:9000])

        self.tool(PYTHON, "-m", "coverage", "json", "--show-contexts")
        self.assertEqual(self.counts("coverage.json", "r.xml"), self.EXPECTED)
        self.assertEqual(self.counts("."), self.EXPECTED)
        self.tool(PYTHON, "-m", "coverage", "json")
        self.assert_refused(["suspects", "coverage.json", "r.xml"], "--show-contexts")

    def test_real_branch_data_under_a_label_does_too(self):
        self.measure("dynamic_context = test_function", "branch = true", "context = linux")
        self.assertEqual(self.counts(".coverage", "r.xml"), self.EXPECTED)

    def test_data_without_contexts_says_how_to_get_them(self):
        self.measure()
        self.assert_refused(["suspects", ".coverage", "r.xml"], "dynamic_context")

    def test_data_cannot_make_us_run_a_query_of_its_own(self):
        data = sqlite3.connect(self.folder / "data")
        data.executescript(
            """
            CREATE TABLE coverage_schema (version);
            CREATE TABLE file (id, path);
            CREATE TABLE context (id, context);
            CREATE VIEW line_bits (file_id, context_id, numbits) AS
                WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT i, i, i FROM n;
            """
        )
        data.close()
        self.assert_refused(["suspects", "data"], "cannot use the coverage.py file data")

    def test_contexts_that_kept_only_each_lines_first_test_are_not_ranked(self):
        def report(contexts):
            regions = {"f": {"executed_lines": [2, 3]}}
            files = {"a.py": {"contexts": contexts, "functions": regions}}
            return self.write("c.json", json.dumps({"meta": {"show_contexts": 1}, "files": files}))

        first_only = {"2": ["a"], "3": ["b"]}
        self.write("r.xml", junit({"a": "pass", "b": "fail", "c": "pass"}))
        self.assertIn("ctrace", self.run_culprit("suspects", report(first_only), "r.xml").stderr)
        self.write("r.xml", junit({"a": "pass", "b": "fail", "c": "pass", "d": "pass"}))
        self.assert_refused(["suspects", report(first_only), "r.xml"], "COVERAGE_CORE=ctrace")
        whole = report({"2": ["a", "b", "c"], "3": ["b"]})
        self.assertEqual(self.run_culprit("suspects", whole, "r.xml").stderr, "")

    def test_a_report_with_regions_needs_no_source(self):
        test = "tests/test_a.py::test_f"
        contexts = {
            "1": [""],
            "2": [f"{test}[a|b]|setup", f"{test}[a|b]|run", f"{test}[a+b]|run"],
            "3": [f"{test}[a|b]|run"],
        }
        regions = {"": {"executed_lines": [1]}, "A.f": {"executed_lines": [2, 3]}}
        files = {"a.py": {"contexts": contexts, "functions": regions}}
        texts = {
            "c.json": json.dumps({"meta": {"show_contexts": True}, "files": files}, indent=1),
            "r.xml": junit({"test_f[a|b]": "fail", "test_f[a+b]": "pass"}, "tests.test_a"),
        }
        self.assert_any_packing_does(texts)
        self.assertEqual(self.counts(*texts), [("a.py:A.f", 3, 1, 0)])
        self.assert_refused(["suspects", self.write("c.json", texts["c.json"][:-9])], "c.json:")
        regions["A.f"]["executed_lines"][0] = "2"
        self.write("c.json", json.dumps({"meta": {"show_contexts": True}, "files": files}))
        self.assert_refused(["suspects", *texts], "c.json: a line of a.py is not a whole number")


class Folded(Spectra):
    def test_they_rank_as_the_same_stacks_file_does(self):
        self.write("f/fail/long.folded", ["a.c:main;p.c:parse;p.c:next 7", "a.c:main;p.c:parse 1"])
        self.write("f/fail/short.folded", ["a.c:main;p.c:parse 2"])
        self.write("f/pass/empty.folded", ["a.c:main 1"])
        self.write("f/pass/plain.folded", ["a.c:main;p.c:parse;p.c:next 30"])
        self.assertEqual(self.json("suspects", "f"), self.json("suspects", self.write("s", STACKS)))

    def test_a_file_of_no_known_format_is_not_passed_over_in_silence(self):
        self.write("f/fail/a", ["main;f 1"])
        self.write("f/fail/b", ["My stacks", "main;g 1"])
        self.assertRegex(self.run_culprit("suspects", "f").stderr, "1 file is left out .* f/fail/b")

    def test_the_frames_of_profilers_are_understood(self):
        frames = f"test_x (tests/test_x.py:3);run ({self.folder}/lib/a.py:12);ns::step(int, int)"
        self.write("x.txt", [f"{frames} 4"])
        names = [row[0] for row in self.counts("x.txt", self.write("r", junit({"x": "fail"})))]
        self.assertEqual(names, ["?:ns::step(int, int)", "lib/a.py:run"])

    def test_any_packing_does(self):
        self.assert_any_packing_does({"fail/a": "main;f 1\nmain;g 2\n", "pass/a": "main;f 1\n"})

    def test_what_is_missing_is_named(self):
        self.assert_refused(["suspects", self.write("a", "main;f 1\n")], "pass and fail")
        self.assert_refused(["suspects", self.write("fail/a", "main;f 1\nmain;")], "a:2:", "count")
