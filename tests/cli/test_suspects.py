import bz2
import csv
import gzip
import lzma
import math
import subprocess

from support.case import Case
from support.samples import STACKS


class Suspects(Case):
    def test_json_has_the_counts_and_average_ranks(self):
        answer = self.json("suspects", self.write("s", STACKS), "--formula", "jaccard-c")
        self.assertEqual(
            answer,
            {
                "formula": "jaccard-c",
                "passed": 2,
                "failed": 2,
                "failing_tests": ["long", "short"],
                "suspects": [
                    dict(name="p.c:parse", score=1, rank=1, ef=2, ep=1, nf=0, np=1, cef=3),
                    dict(name="a.c:main", score=3 / 4, rank=2, ef=2, ep=2, nf=0, np=0, cef=3),
                    dict(name="p.c:next", score=1 / 3, rank=3, ef=1, ep=1, nf=1, np=1, cef=1),
                ],
            },
        )

    def test_chosen_tests_leave_the_other_failures_out(self):
        self.write("s", STACKS)
        self.write("only", STACKS.replace("test\tfail\tshort\na.c:main;p.c:parse\n", ""))
        self.assertEqual(
            self.json("suspects", "s", "--test", "long"), self.json("suspects", "only")
        )
        both = self.json("suspects", "s", "--test", "short", "--test", "long")
        self.assertEqual(both, self.json("suspects", "s"))

    def test_a_chosen_test_must_be_a_failing_one(self):
        self.write("s", STACKS)
        self.assert_refused(["suspects", "s", "--test", "sho"], "no test is named", "'short'")
        self.assert_refused(["suspects", "s", "--test", "plain"], "'plain' passed")

    def test_auto_gives_the_terms_of_each_score(self):
        answer = self.json("suspects", self.write("s", STACKS))
        for suspect in answer["suspects"]:
            factors = (suspect["terms"][t["name"]] ** t["weight"] for t in answer["terms"])
            self.assertAlmostEqual(suspect["score"], math.prod(factors))

    def test_counts_of_first_hit_stacks_are_called_lower_bounds(self):
        self.write("s", "# recorded first-hits\n" + STACKS.removeprefix("# culprit stacks 1\n"))
        asked = ["suspects", "s", "--formula", "jaccard-c"]
        said = r"lower\s+bounds[^$]*culprit\s+run\s+--full-stacks"
        self.assertRegex(self.text(*asked), r"min stacks[^$]*" + said)
        self.assertRegex(self.json(*asked)["caveat"], said)
        self.assertRegex(self.run_culprit(*asked, "--format", "csv").stderr, said)
        self.write("bugs.json", '[{"file": "s", "faulty": ["p.c:parse"]}]')
        self.assertRegex(self.run_culprit("eval", "suspects", ".").stderr, said)

        self.assertEqual(self.json("suspects", "s")["recorded"], "first-hits")
        self.assertNotIn("stacks", self.text("suspects", "s"))

    def test_hits_alone_have_no_stacks_to_count(self):
        self.write("s", "# recorded hits\ntest\tfail\ta\nx.js:f\nx.js:g\ntest\tpass\tb\nx.js:f\n")
        self.assertEqual(self.json("suspects", "s")["suspects"][0]["name"], "x.js:g")
        self.assertNotIn("stacks", self.text("suspects", "s"))
        self.assert_refused(["suspects", "s", "--formula", "ochiai-c"], "only which functions ran")

    def test_a_suite_of_one_test_ranks_by_how_it_ended_and_says_so(self):
        start = "# recorded first-hits\ntest\tfail\tcheck\na.c:one\na.c:two\na.c:three\n"
        for ending, name, reason in (
            ("", "a.c:three", "the last new function reached"),
            ("crash\ta.c:two\n", "a.c:two", "crash or hang here"),
            ("# exit\ta.c:three\n", "a.c:three", "exit was called here"),
        ):
            self.write("s", start + ending)
            first = self.json("suspects", "s")["suspects"][0]
            self.assertEqual((first["name"], first["reason"]), (name, reason))
            self.assertRegex(self.text("suspects", "s"), f"{name} +{reason}")
            told = reason if ending else "No function: no test passes"
            self.assertRegex(self.text("report", "s"), told.replace(" ", r"\s+"))

    def test_top_cuts_the_ranking(self):
        self.assertEqual(
            len(self.json("suspects", self.write("s", STACKS), "--top", 2)["suspects"]), 2
        )

    def test_every_packing_gives_the_same_answer(self):
        expected = self.json("suspects", self.write("s", STACKS))
        plain = STACKS.encode()
        zstd = subprocess.run(["zstd", "-c"], input=plain, capture_output=True).stdout
        for data in (
            gzip.compress(plain),
            lzma.compress(plain),
            bz2.compress(plain),
            zstd,
            STACKS.replace("\n", "\r\n").encode("utf-8-sig"),
            STACKS.encode("utf-16"),
            STACKS.replace("\n", "\r").encode(),
            STACKS.replace("test\t", "Test \t").replace("fail", "FAIL").encode(),
            STACKS.replace("\n", " \n\n").replace(";", " ; ").encode(),
        ):
            self.assertEqual(self.json("suspects", self.write("s", data)), expected)
            self.assertEqual(self.json("suspects", "-", stdin=data), expected)

    def test_a_nul_does_not_cut_a_name_short(self):
        self.write("s", STACKS + "test\tfail\tt\nx%00y.c:f\nz.c:g\0h\n")
        done = self.run_culprit("suspects", "s", "--format", "json")
        self.assertIn('"x%00y.c:f"', done.stdout)
        self.assertIn('"z.c:g\ufffdh"', done.stdout)
        self.assertIn("NUL byte", done.stderr)

    def test_names_stay_text_in_every_format(self):
        self.write("s", ["test\tfail\tt", "=cmd|x.c:`f`%1B[2J%0A<b>"])
        self.assertEqual(self.json("suspects", "s")["suspects"][0]["name"][-8:], "\x1b[2J\n<b>")
        for form, start in [("text", "=cmd|"), ("csv", "'=cmd|"), ("markdown", "``=cmd\\|")]:
            printed = self.text("suspects", "s", "--format", form)
            self.assertIn(start, printed.replace("`` ", "``"))
            self.assertNotIn("\x1b", printed)

    def test_the_locale_changes_nothing(self):
        self.write("s", ["test\tfail\tt", "b.c:f", "B.c:f", "é.c:f", "a.c:f"])
        for locale in ("C", "C.UTF-8", "de_DE.UTF-8", "tr_TR.UTF-8"):
            rows = self.json("suspects", "s", LC_ALL=locale)["suspects"]
            self.assertEqual([row["name"][0] for row in rows], list("Babé"))

    def test_several_files_are_one_spectrum(self):
        answer = self.json("suspects", self.write("a", STACKS), self.write("b", STACKS))
        self.assertEqual((answer["failed"], answer["suspects"][0]["ef"]), (4, 4))

    def test_each_format_names_the_first_suspect(self):
        self.write("s", STACKS)
        self.assertRegex(self.text("suspects", "s"), r"\n +1 .* p\.c:parse\n")
        self.assertIn("| `p.c:parse` |", self.text("suspects", "s", "--format", "markdown"))
        rows = list(csv.DictReader(self.text("suspects", "s", "--format", "csv").splitlines()))
        self.assertEqual((rows[0]["name"], rows[0]["cef"]), ("p.c:parse", "3"))

    def test_bad_input_gets_one_line(self):
        packed = gzip.compress(STACKS.encode())
        for content, words in [
            ("", "is empty"),
            (bytes(range(256)) * 4, "binary"),
            (packed[: len(packed) // 2], "truncated"),
            (STACKS[: STACKS.rindex("p.c") + 1], "truncated"),
            (STACKS.replace("fail", "pass"), "no test failed"),
            ("test\tfail\tt\n", "no failing test has a call stack"),
            ("# culprit stacks 2\n", "newer culprit"),
            ("test\tmaybe\tt\n", "s:1: "),
        ]:
            with self.subTest(words):
                self.assert_refused(["suspects", self.write("s", content)], words)
        self.assert_refused(["suspects", "absent"], "absent", "No such file")
        self.write("notes/todo", "Nothing\n")
        self.assert_refused(["suspects", "notes"], "the folder notes holds no stacks")
