"""Each SZZ variant, on a history in which it rightly differs from b."""
from support.case import Case
from support.samples import function, hidden_bug

SWEEP = {f"other{n}.txt": ["touched"] for n in range(21)}

# A function in each language; NAME is its variable, and LIMIT where the bug is.
BRACES = ["{", "    int NAME = measure(input);", "    return NAME + LIMIT;", "}"]
SCRIPT = ["    let NAME = measure(input);", "    return NAME + LIMIT;", "}"]
LANGUAGES = {
    "a.c": ["int size(int input)", *BRACES],
    "a.cpp": ["int Box::size(int input) const", *BRACES],
    "A.cs": ["class A {", "public int Size(int input)", *BRACES, "}"],
    "A.java": ["class A {", "public int size(int input)", *BRACES, "}"],
    "a.js": ["function size(input) {", *SCRIPT],
    "a.ts": ["function size(input: number): number {", *SCRIPT],
    "a.rs": ["fn size(input: i32) -> i32 {", *SCRIPT],
    "a.go": [
        "func size(input int) int {",
        "\tNAME := measure(input)",
        "\treturn NAME + LIMIT",
        "}",
    ],
    "a.php": [
        "<?php",
        "function size($in) {",
        "  $NAME = measure($in);",
        "  return $NAME + LIMIT;",
        "}",
    ],
    "a.py": ["def size(data):", "    NAME = measure(data)", "    return NAME + LIMIT"],
    "a.rb": ["def size(data)", "  NAME = measure(data)", "  NAME + LIMIT", "end"],
    "a.sh": ["size() {", "    NAME=3", "    expr $NAME + LIMIT", "}"],
}


def edited(lines, old, new):
    assert any(old in line for line in lines)
    return [line.replace(old, new) for line in lines]


class Variants(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()

    def trace(self, algorithm, *args):
        return self.json("trace", "HEAD", "--algorithm", algorithm, *args)[0]

    def assert_origins(self, **expected):
        actual = {name: self.trace(name)["inducing_commit_hash"] for name in expected}
        self.assertEqual(actual, expected)

    def skipped(self, algorithm):
        return [
            (s["commit"], s["reason"]) for s in self.trace(algorithm)["candidates"][0]["skipped"]
        ]

    def disguise(self, lines, others=None):
        """Brings a bug, rewrites its file as the lines, and fixes it. Returns those two commits."""
        bug = self.git.commit({"f.c": function("parse")})
        disguise = self.git.commit({"f.c": lines, **(others or {})})
        self.git.commit({"f.c": edited(lines, "left >", "left >=")})
        return bug, disguise

    def test_ag_passes_white_space(self):
        bug, reformat = self.disguise(edited(function("parse"), "\t", "  "))
        self.assert_origins(b=[reformat], ag=[bug])
        self.assertEqual(self.skipped("ag"), [(reformat, "white space")])

    def test_ag_does_not_start_from_comments_or_blank_lines(self):
        code = self.git.commit({"f.c": ["int a = 1;"]})
        words = self.git.commit({"f.c": ["/* One", "   two */", "", "int a = 1;"]})
        self.git.commit({"f.c": ["int a = 2;"]})
        self.assert_origins(b=[words, code], ag=[code])

    def test_ag_passes_a_large_commit(self):
        bug, sweep = self.disguise(edited(function("parse"), "> size", "> (size_t)size"), SWEEP)
        self.assert_origins(b=[sweep], ag=[bug])
        self.assertEqual(self.skipped("ag"), [(sweep, "large commit")])

    def test_dj_passes_a_new_comment(self):
        bug, comment = self.disguise(edited(function("parse"), "> size)", "> size) /* more */"))
        self.assert_origins(b=[comment], ag=[comment], dj=[bug])
        self.assertEqual(self.skipped("dj"), [(comment, "comment")])

    def test_dj_passes_new_line_breaks_but_not_a_dropped_term(self):
        bug, wrap = self.disguise(edited(function("parse"), "> size", ">\n\t       size"))
        self.assert_origins(ag=[wrap], dj=[bug])
        _, cut = self.disguise(edited(function("parse"), "> size", ">\n\t       0"))
        self.assert_origins(dj=[cut])

    def test_dj_does_not_start_from_imports_or_from_lines_that_the_fix_only_indents(self):
        old = self.git.commit({"f.c": ["#include <a.h>", "run();"]})
        bug = self.git.commit({"f.c": ["#include <a.h>", "run();", "stop(1);"]})
        self.git.commit({"f.c": ["#include <b.h>", "  run();", "stop(0);"]})
        self.assert_origins(b=[bug, old], dj=[bug])

    def test_ma_passes_a_move(self):
        commits = hidden_bug(self.git)
        self.assert_origins(ag=[commits["move"]], ma=[commits["bug"]])
        self.assertEqual(
            self.skipped("ma"), [(commits["move"], "move"), (commits["reformat"], "white space")]
        )

    def test_ma_passes_a_copy(self):
        bug = self.git.commit({"f.c": function("parse")})
        copy = self.git.commit({"f.c": ["/* x */", *function("parse")], "g.c": function("parse")})
        self.git.commit({"g.c": function("parse", "0")})
        self.assert_origins(b=[copy], ma=[bug])

    def test_ma_passes_a_merge(self):
        bug = self.git.commit({"f.c": function("parse")})
        self.git.git("checkout", "-q", "-b", "side")
        self.git.commit({"side": "x"})
        self.git.git("checkout", "-q", "main")
        merge = self.git.merge("side", {"f.c": function("parse", "size + 1")})
        [answer] = self.json("trace", "HEAD")
        self.assertIn("is a merge", answer["remark"])

        self.git.commit({"f.c": function("parse", "0")})
        self.assert_origins(b=[merge], ma=[bug])
        self.assertEqual(self.skipped("ma"), [(merge, "merge")])

    def two_origins(self):
        large = self.git.commit({"f.c": ["int a = 1;"], "big": [str(n) for n in range(50)]})
        recent = self.git.commit({"f.c": ["int a = 1;", "long b = 2;"]})
        self.git.commit({"f.c": ["gone();"]})
        return large, recent

    def test_r_picks_the_most_recent_and_l_the_largest(self):
        large, recent = self.two_origins()
        self.assert_origins(b=[recent, large], r=[recent], l=[large])

    def test_the_date_filter_comes_before_the_pick(self):
        large, _ = self.two_origins()
        day = self.git.git("log", "-1", "--format=%ad", "--date=short", large)
        self.assertEqual(self.trace("r", "--before", day)["inducing_commit_hash"], [large])
        for key in ("earliest_issue_date", "best_scenario_issue_date"):
            listing = f'[{{"fix_commit_hash": "HEAD", "{key}": "{day}T23:00:00"}}]'.encode()
            [answer] = self.json("trace", "--fixes", "-", "--algorithm", "b", stdin=listing)
            self.assertEqual(answer["inducing_commit_hash"], [large])
        self.assert_refused(["trace", "HEAD", "--before", "01/02/2024"], "not a date", status=2)

    def test_ra_passes_a_rename_in_every_language(self):
        for path, template in LANGUAGES.items():
            with self.subTest(path):

                def version(name, limit):
                    return {path: edited(edited(template, "NAME", name), "LIMIT", limit)}

                bug = self.git.commit(version("n", "1"))
                rename = self.git.commit(version("total", "1"))
                self.git.commit(version("total", "2"))
                self.assert_origins(ma=[rename], ra=[bug])
                self.assertEqual(self.skipped("ra"), [(rename, "rename")])

    def test_ra_does_not_take_another_call_for_a_rename(self):
        self.git.commit({"f.c": function("parse", "min(size, 9)")})
        swap = self.git.commit({"f.c": function("parse", "max(size, 9)")})
        self.git.commit({"f.c": function("parse", "0")})
        self.assert_origins(ra=[swap])

    def test_dj_and_ra_do_not_pass_what_changes_behaviour(self):
        calls = ["\tsend_whole_buffer(connection);", "\trelease_all_the_memory(connection);"]
        for number, (suffix, before, after, word) in enumerate(
            [
                (
                    "c",
                    ["int f(int n) {", "\treturn n * WIDTH;", "}"],
                    ["int f(int n) {", "\treturn n * HEIGHT;", "}"],
                    "HEIGHT",
                ),
                ("c", ["x = sizeof(struct big);"], ["x = sizeof(struct small);"], "small"),
                ("c", ['puts("a b");'], ['puts("ab");'], "puts"),
                (
                    "c",
                    ["void f(void) {", calls[0], "\ta();", "\tb();", calls[1], "}"],
                    ["void f(void) {", calls[1], calls[0], "\ta();", "\tb();", "}"],
                    "release",
                ),
                (
                    "go",
                    ["func f() {", "\tvar n int64", "}"],
                    ["func f() {", "\tvar n int32", "}"],
                    "int32",
                ),
                ("py", ["call(timeout=n)"], ["call(retries=n)"], "retries"),
                (
                    "py",
                    ["for x in y:", "  use(x)", "close()"],
                    ["for x in y:", "  use(x)", "  close()"],
                    "close",
                ),
                ("sh", ["#!/bin/bash"], ["#!/bin/sh"], "sh"),
            ]
        ):
            with self.subTest(after):
                path = f"f{number}.{suffix}"
                self.git.commit({path: before})
                bug = self.git.commit({path: after})
                self.git.commit({path: [line for line in after if word not in line]})
                for algorithm in ("dj", "ra"):
                    self.assertIn(bug, self.trace(algorithm)["inducing_commit_hash"])

    def test_ra_passes_an_extracted_function_and_an_inlined_one(self):
        whole = [
            "int a(int n)",
            "{",
            "\tgo();",
            "\tif (n > max)",
            "\t\tstop(max);",
            "\treturn n;",
            "}",
        ]
        split = [
            "int a(int n)",
            "{",
            "\tgo();",
            "\tcheck(n);",
            "\treturn n;",
            "}",
            "void check(int len)",
            "{",
            "\tif (len > max)",
            "\t\tstop(max);",
            "}",
        ]
        for path, before, after in [("extract.c", whole, split), ("inline.c", split, whole)]:
            bug = self.git.commit({path: before})
            refactoring = self.git.commit({path: after})
            self.git.commit({path: edited(after, "> max", ">= max")})
            self.assert_origins(ma=[refactoring], ra=[bug])
            self.assertEqual(self.skipped("ra"), [(refactoring, "refactoring")])

    def test_a_blames_the_block_around_an_addition(self):
        self.git.commit({"f.c": function("open")})
        bug = self.git.commit({"f.c": function("open") + function("parse")})
        guarded = function("parse")
        guarded.insert(3, "\tassert(frame);")
        self.git.commit({"f.c": function("open") + guarded})
        self.assert_origins(b=[], ma=[], a=[bug])
        self.assertIn("--algorithm a", self.trace("b")["remark"])

    def test_a_revert_leads_to_what_it_reverts(self):
        self.git.commit({"f.c": ["check();", "run();"]})
        for lines, answers in [(["check();", "walk();"], True), (["run();"], False)]:
            bug = self.git.commit({"f.c": lines})
            self.git.git("revert", "--no-edit", bug)
            self.assert_origins(b=[bug] if answers else [])
            self.assertEqual(self.trace("b")["declared"], [bug])

    def test_ma_passes_an_ignored_commit_to_the_least_unlike_line(self):
        bug = self.git.commit({"f.c": ["start();", "total = price * count;", "stop();"]})
        sweep = self.git.commit({"f.c": ["start();", "let amount: Money = price;", "", "stop();"]})
        self.git.commit({".git-blame-ignore-revs": [sweep]})
        self.git.commit({"f.c": ["start();", "", "stop();"]})
        self.assert_origins(b=[sweep], ma=[bug])
        self.assertEqual(self.skipped("ma"), [(sweep, "ignored")])

    def test_an_empty_answer_says_why(self):
        self.git.commit({"f.c": ["/* One */", "int a;"], **SWEEP})
        for files, args, words in [
            ({"f.c": ["int a;"]}, ["ag"], "removes only comments or blank lines"),
            ({"f.c": ["long a;"]}, ["ag"], "first written by a commit that ag skips"),
            ({"f.c": ["long b;"]}, ["tc", "--depth", 9], "no line's chain has 9 steps"),
            ({"g.c": ["int c;"]}, ["a"], "adds none within a block"),
        ]:
            self.git.commit(files)
            self.assertIn(words, self.trace(*args)["remark"])

    def test_auto_says_what_it_left_of_a_large_fix(self):
        self.git.commit({f"f{n}.c": ["int a;"] for n in range(14)})
        self.git.commit({f"f{n}.c": ["int b;"] for n in range(14)})
        self.assertIn("its last 2 files went unread", self.trace("auto")["remark"])
