"""culprit index reads every shape of dump, however it was saved, and survives broken ones."""
import bz2
import csv
import gzip
import io
import json
import lzma
import random
import signal
import subprocess
import time
from datetime import datetime, timezone

from support.case import CULPRIT, PATIENCE
from support.corpus import CorpusCase

SITE = "https://github.com/shop/till"
HASH = "ab" * 20
WHEN = int(datetime(2021, 9, 30, 17, 20, tzinfo=timezone.utc).timestamp())


def issue(number, **members):
    return {
        "url": f"https://api.github.com/repos/shop/till/issues/{number}",
        "html_url": f"{SITE}/issues/{number}",
        "number": number,
        "title": f"Bug {number}",
        "labels": [{"name": "bug"}],
        "state": "closed",
        "body": 'It says "}]" \\',
        **members,
    }


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


class Shapes(CorpusCase):
    def load(self, content, kind):
        content = content if isinstance(content, (str, bytes)) else json.dumps(content)
        self.assertEqual(self.index(self.write("dump", content))["imports"][0]["kind"], kind)

    def test_a_rest_issue_keeps_its_members(self):
        body = "<!-- Describe it -->\r\nFirst\r\nSecond <!-- open"
        labels = [{"name": "bug"}, "crash"]
        created = "2021-09-30T17:20:00Z"
        self.load([issue(7, body=body, labels=labels, comments=3, created_at=created)], "github")
        self.assertEqual(
            self.bugs("url", "project", "number", "title"),
            [(f"{SITE}/issues/7", "shop/till", "#7", "Bug 7")],
        )
        self.assertEqual(
            self.bugs("body", "labels", "comments", "created"),
            [("First\nSecond <!-- open", "bug,crash", 3, WHEN)],
        )

    def test_closed_is_fixed_only_with_evidence(self):
        records = [
            issue(1, state="open", body=None),
            issue(2, state_reason="completed"),
            issue(3, pull_request={"merged_at": None}),
            issue(4, pull_request={"merged_at": "2021-09-30T17:20:00Z"}, html_url=f"{SITE}/pull/4"),
            issue(5, timeline=[{"event": "closed", "commit_id": HASH}]),
            issue(6, timeline=[{"event": "referenced", "commit_id": HASH}, {"event": "closed"}]),
            issue(7, labels=["resolution:fixed"]),
        ]
        self.load(records, "github")
        self.assertEqual(
            self.bugs("state", "fix_url"),
            [("open", None), ("closed", None), ("closed", None), ("fixed", f"{SITE}/pull/4")]
            + [("fixed", f"{SITE}/commit/{HASH}"), ("closed", None), ("fixed", None)],
        )

    def test_gh_gives_comments_and_merges(self):
        comments = [{"body": "Me too"}, {"body": "Found it"}]
        closed = {"state": "CLOSED", "closedByPullRequestsReferences": [{"url": f"{SITE}/pull/2"}]}
        records = [
            {"url": f"{SITE}/issues/1", "title": "A", "state": "OPEN", "comments": comments},
            {
                "url": f"{SITE}/pull/2",
                "title": "B",
                "state": "MERGED",
                "mergeCommit": {"oid": HASH},
            },
            {"number": 3, "title": "C", "stateReason": "COMPLETED", **closed},
            {"number": 4, "title": "D", "stateReason": "NOT_PLANNED", **closed},
        ]
        self.load(records, "gh")
        self.assertEqual(
            self.bugs("number", "state", "fix_commit"),
            [("#1", "open", None), ("#2", "fixed", HASH), ("#3", "fixed", None)]
            + [("#4", "closed", None)],
        )
        self.assertEqual(self.bugs("comments", "discussion")[0], (2, "Me too\n\nFound it"))

    def test_gitlab_is_cited_by_iid(self):
        site = "https://gitlab.example.invalid/shop/front/till/-"
        common = {"id": 999, "iid": 4, "title": "A", "description": "B", "user_notes_count": 2}
        records = [
            {**common, "web_url": f"{site}/issues/4", "state": "opened"},
            {**common, "web_url": f"{site}/merge_requests/4", "state": "merged"},
        ]
        self.load(records, "gitlab")
        self.assertEqual(
            self.bugs("project", "number", "state", "body", "comments"),
            [("shop/front/till", "#4", "open", "B", 2), ("shop/front/till", "!4", "fixed", "B", 2)],
        )

    def test_jira_json_has_plain_or_structured_text(self):
        def jira(number, resolution, description):
            fields = {
                "summary": "A",
                "description": description,
                "resolution": resolution and {"name": resolution},
                "created": "2021-09-30T19:20:00.000+0200",
                "comment": {"comments": [{"body": description}]},
            }
            address = f"https://example.invalid/jira/rest/api/2/issue/{number}"
            return {"id": str(number), "key": f"TILL-{number}", "self": address, "fields": fields}

        blocks = [{"content": [{"type": "text", "text": text}]} for text in ("One", "Two")]
        issues = [jira(1, "Fixed", "One\r\nTwo"), jira(2, "Duplicate", {"content": blocks})]
        self.load({"total": 3, "issues": [*issues, jira(3, None, "One\nTwo")]}, "jira-json")
        self.assertEqual(self.bugs("state"), ["fixed", "closed", "open"])
        self.assertEqual(
            set(self.bugs("project", "body", "discussion", "created")),
            {("TILL", "One\nTwo", "One\nTwo", WHEN)},
        )
        self.assertEqual(self.bugs("url")[0], "https://example.invalid/jira/browse/TILL-1")

    def test_jira_csv_however_it_was_saved(self):
        rows = [
            "Summary,Issue key,Resolution,Description,Comment,Comment,Labels,Labels".split(","),
            [
                "Café; shut",
                "TILL-1",
                "Fixed",
                'A, "b"\r\nc',
                "30/Sep/21 17:20;u1;X; y",
                "Z",
                "p",
                "q",
            ],
            ["Other", "TILL-2", "Won't Fix", "", "", "", "", ""],
        ]
        savings = [
            table(rows).encode("utf-8-sig"),
            table(rows).replace("shut", "shut\0\0").encode(),
            table(rows, delimiter=";").encode("cp1252"),
            ("sep=;\n" + table(rows, delimiter=";", quoting=csv.QUOTE_ALL)).encode(),
            table(rows, delimiter="\t").encode("utf-16"),
            table([["Summary of March"], ["", ""], *rows, ["", ""]]).encode(),
            gzip.compress(table(rows, lineterminator="\n").encode()),
        ]
        for saving in savings:
            self.forget()
            self.load(saving, "jira-csv")
            self.assertEqual(
                self.bugs("number", "title", "state", "body", "discussion", "labels"),
                [
                    ("TILL-1", "Café; shut", "fixed", 'A, "b"\nc', "X; y\n\nZ", "p,q"),
                    ("TILL-2", "Other", "closed", None, None, None),
                ],
            )

    def test_dates_have_many_spellings(self):
        dates = ["30/Sep/21 17:20", "30/Sep/21 5:20 PM", "9/30/2021 17:20", "30/09/2021 17:20"]
        dates += ["30.09.2021 17:20", "2021-09-30 17:20", "2021/09/30 17:20", "Sep 30, 2021 17:20"]
        dates += ["2021-Sep-30 17:20", "30-9-21 17:20", "Thu, 30 Sep 2021 17:20:00"]
        dates += ["September 30, 2021 at 5:20 pm", "30.9.21 17:20", "9/30/21 5:20:00 PM"]
        dates += ["30/Sept/21 5:20pm", "Sep. 30, 2021 17.20"]
        unread = ["soon", "Thu Sep 30 17:20:00 2021", "31/02/2021"]
        rows = [["A", number, date] for number, date in enumerate(dates + unread)]
        self.load(table([["Summary", "Issue id", "Created"], *rows]), "jira-csv")
        self.assertEqual(self.bugs("created"), [WHEN] * len(dates) + [0] * len(unread))

    def test_the_other_rows_say_whether_the_day_comes_first(self):
        for later, days, notice in [
            ("30/9/2021", ["2021-10-01", "2021-09-30"], ""),
            ("9/30/2021", ["2021-01-10", "2021-09-30"], ""),
            ("9/9/2021", ["1970-01-01", "2021-09-09"], "'1/10/2021' may have the day or the month"),
        ]:
            self.forget()
            self.write("dump", ["Summary,Issue id,Created", "A,1,1/10/2021", f"B,2,{later}"])
            said = self.run_culprit("index", "dump", "--corpus", "corpus.db").stderr
            self.assertIn(notice, said)
            self.assertEqual(bool(said), bool(notice))
            self.assertEqual(
                [time.strftime("%F", time.gmtime(t)) for t in self.bugs("created")], days
            )

    def test_every_wrapping_gives_the_same_issues(self):
        rng = random.Random(1)
        pieces = ['"', "\\", "{", "}", "[", "]", "\n{", '"items":[', "é", "😀", ","]
        bodies = ["a" + "".join(rng.choices(pieces, k=rng.randrange(400))) for _ in range(200)]
        records = [issue(number, body=body) for number, body in enumerate(bodies)]
        pages = [records[:70], [], records[70:]]
        searches = [{"total_count": 200, "items": page, "more": [{"a": 1}]} for page in pages]
        texts = [lines(records), json.dumps(pages), json.dumps(searches, indent=1)]
        texts += [json.dumps(records, indent=indent, ensure_ascii=False) for indent in (None, 0, 2)]
        texts += ["".join(map(json.dumps, parts)) for parts in (pages, searches)]
        texts += ["\n".join(json.dumps(record, indent=2) for record in records)]
        for text in texts:
            saved = text.replace("\n", rng.choice(["\n", "\r\n"]))
            saved = saved.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
            saved = rng.choice([bytes, gzip.compress, bz2.compress, lzma.compress])(saved)
            self.forget()
            self.assertEqual(self.counts("-", stdin=saved), (200, 0, 0))
            self.assertEqual(self.bugs("body"), bodies)

    def test_odd_characters_do_not_cost_a_record(self):
        self.load(lines([issue(1, body="a\0b\ud83dc😀@")]).encode().replace(b"@", b"\xff"), "github")
        self.assertEqual(self.bugs("body"), ["a\ufffdb\ufffdc😀ÿ"])

    def test_only_a_true_escape_of_a_bad_character_is_replaced(self):
        self.load(lines([issue(1, body="\\u0000 \\\0 \udc00\ud83d😀")]), "github")
        self.assertEqual(self.bugs("body"), ["\\u0000 \\\ufffd \ufffd\ufffd😀"])

    def test_an_empty_list_is_a_dump(self):
        self.load("[]\n", "empty")


class Damage(CorpusCase):
    def assert_skipped(self, content, place, numbers):
        self.forget()
        name = self.write("dump", content)
        done = self.run_culprit("index", name, "--corpus", "corpus.db", status=1)
        self.assertIn(place, done.stderr)
        self.assertIn("skipped 1 broken record ", done.stderr)
        self.assertEqual(self.bugs("number"), numbers)

    def test_a_line_cut_anywhere_costs_only_itself(self):
        line = json.dumps({"number": 2, "title": 'a"', "labels": [{"name": "b"}]})
        for broken in [line[:end] for end in range(1, len(line))] + ["oops {", "null", "{}"]:
            with self.subTest(broken):
                text = lines([issue(1)]) + broken + "\n" + lines([issue(3)])
                self.assert_skipped(text, "dump:2: record 2 ", ["#1", "#3"])

    def test_the_first_record_may_be_the_broken_one(self):
        self.assert_skipped('{"title": "a\n' + lines([issue(2)]), "dump:1: record 1 ", ["#2"])

    def test_an_array_is_read_around_a_broken_record(self):
        records = [issue(1), issue(2), issue(3)]
        flat = json.dumps(records).replace('"Bug 2"', "Bug")
        self.assert_skipped(flat, "dump:1: record 2 ", ["#1", "#3"])
        indented = json.dumps(records, indent=2).replace('"Bug 2"', '"Bug 2')
        self.assert_skipped(indented, "dump:15: record 2 ", ["#1", "#3"])

    def test_a_dump_that_breaks_off_keeps_its_start(self):
        text = json.dumps([issue(1), issue(2)])
        self.assert_skipped(text[:-9], "breaks off", ["#1"])
        self.assert_skipped(text[:-1], "breaks off", ["#1", "#2"])
        self.assert_skipped(gzip.compress(text.encode())[:-4], "record 3", ["#1", "#2"])

    def test_a_row_with_other_cells_is_skipped(self):
        rows = ["Summary,Issue key", "A,T-1", "B,b,T-2", "C,T-3"]
        self.assert_skipped(rows, "dump:3: record 2 ", ["T-1", "T-3"])
        self.assert_skipped([*rows[:2], '"B,T-2'], "never closed", ["T-1"])

    def test_a_huge_record_is_skipped(self):
        self.assert_skipped(lines([issue(1, body="a" * 2**24), issue(2)]), "16 MB", ["#2"])

    def test_other_files_are_refused(self):
        for content in ("", "[INFO] Building\n", '{"message": "Not Found"}', "a,b\n1,2\n", "[1]"):
            other = self.write("other", content)
            self.assert_refused(["index", other], "other is not a file of issues")
        self.assert_refused(["index", self.write("other", bytes(range(256)))], "binary")
        self.assert_refused(["index", "absent"], "absent", "No such file")

    def test_an_interrupted_import_changes_nothing(self):
        self.index(self.write("few", lines([issue(1, title="Old")])))
        size = (self.folder / "corpus.db").stat().st_size
        self.write("many", lines(issue(n, body=f"word{n} " * 50) for n in range(60_000)))
        for stop in (signal.SIGINT, signal.SIGKILL):
            argv = [CULPRIT, "index", "many", "--corpus", "corpus.db", "--quiet"]
            with subprocess.Popen(argv, cwd=self.folder, env=self.env) as child:
                while child.poll() is None and (self.folder / "corpus.db").stat().st_size == size:
                    pass
                child.send_signal(stop)
                self.assertNotEqual(child.wait(PATIENCE), 0)
            self.assertEqual([row["bugs"] for row in self.index("--list")["sources"]], [1])
            self.assertEqual(self.bugs("title"), ["Old"])


class Sources(CorpusCase):
    def test_indexing_again_updates(self):
        self.assertEqual(self.counts(self.write("a", lines([issue(1), issue(2)]))), (2, 0, 0))
        self.write("a", lines([issue(1), issue(2, title="New"), issue(3)]))
        self.assertEqual(self.counts("./a"), (1, 1, 1))
        from_gh = [{"url": f"{SITE}/issues/3", "title": "Newer"}]
        self.assertEqual(self.counts(self.write("b", json.dumps(from_gh))), (0, 1, 0))
        self.assertEqual(self.bugs("title"), ["Bug 1", "New", "Newer"])

    def test_bare_numbers_of_two_dumps_do_not_collide(self):
        for title in "AB":
            self.index(self.write(title, lines([{"number": 1, "title": title}])))
            self.index("-", stdin=lines([{"number": 1, "title": title * 2}]).encode())
        self.assertEqual(self.bugs("title"), ["A", "AA", "B", "BB"])

    def test_sources_are_listed_and_removed(self):
        self.assertIn("No sources yet", self.text("index", "--list"))
        self.index(self.write("a", lines([issue(1)])), "-", stdin=lines([issue(2)]).encode())
        listed = [row["source"] for row in self.index("--list")["sources"]]
        self.assertEqual(listed, [str(self.folder / "a"), "standard input"])
        (self.folder / "a").unlink()
        self.assertEqual(self.index("--remove", "a")["removed"][0]["bugs"], 1)
        self.assertEqual(self.bugs("number"), ["#2"])
        self.assert_refused(["index", "--remove", "a", "--corpus", "corpus.db"], "no source a")
        self.assertEqual(self.index("--remove", "standard input", "--list")["sources"], [])

    def test_an_issue_stays_while_any_dump_has_it(self):
        self.write("a", lines([issue(1), issue(2)]))
        self.write("b", lines([issue(2), issue(3)]))
        for order, left in ("aba", ["#2", "#3"]), ("bab", ["#1", "#2"]):
            for name in order:
                self.index(name)
            self.assertEqual(self.index("--remove", order[0])["removed"][0]["bugs"], 1)
            self.assertCountEqual(self.bugs("number"), left)

    def test_one_bad_source_does_not_stop_the_others(self):
        rows = self.index("absent", self.write("a", lines([issue(1)])), status=1)["imports"]
        self.assertIn("No such file", rows[0]["error"])
        self.assertEqual(self.bugs("number"), ["#1"])

    def test_a_source_is_needed(self):
        self.assert_refused(["index"], "--list", status=2)
        self.assert_refused(["index", "--remove"], "needs a source", status=2)
