"""culprit similar: the query, and the search of a corpus and of this repository."""
import json
import sqlite3
import textwrap

from support.case import Case
from support.faults import query, script
from support.samples import function

ISSUES = {
    1: ("Crash in parseHeader on an empty frame", "It dereferences NULL."),
    2: ("Update zlib to 1.2.13", "For a CVE."),
    3: ("Update zlib to 1.3.1", "For a CVE."),
    4: ("Timers drift", "java.lang.IllegalStateException: clock went backwards"),
    5: ("Document the flags", 'Such as "--all" OR NOT (none).'),
}
TRACE = """java.lang.RuntimeException: job failed
\tat app.Job.run(Job.java:10)
Caused by: java.lang.IllegalStateException: clock went backwards
\tat app.Timer.tick(Timer.java:22)
"""


class Similar(Case):
    def index(self, issues):
        records = [
            dict(number=n, title=title, body=body, state="open", html_url=f"https://x.invalid/{n}")
            for n, (title, body) in issues.items()
        ]
        self.text("index", self.write("dump.jsonl", [json.dumps(record) for record in records]))

    def numbers(self, *args, **options):
        matches = self.json("similar", *args, **options)["matches"]
        return [int(match["url"].rpartition("/")[2]) for match in matches]

    def test_names_are_split_words_stemmed_and_versions_kept(self):
        self.index(ISSUES)
        self.assertEqual(self.numbers("--query", "parse_header crashes"), [1])
        self.assertEqual(self.numbers("--query", "updating to zlib 1.3.1"), [3, 2])
        self.assertEqual(self.numbers("--query", "the 0xdeadbeef of 12"), [])

    def test_a_crash_is_asked_about_by_its_root_cause(self):
        self.index(ISSUES)
        answer = self.json("similar", "-", stdin=TRACE.encode())
        self.assertIn("clock went backwards", answer["query"]["title"])
        self.assertIn("backwards", answer["matches"][0]["terms"])
        self.assertEqual(
            self.numbers("--ranking", "crossfix", self.write("r", "Bug\n" + TRACE)), [4]
        )

    def test_the_papers_query_is_stemmed_and_lacks_the_projects_name(self):
        self.index({1: ("Crash in a nested table", "")})
        asked = ("--ranking", "crossfix", "--query", "Widget crashes on nesting tables")
        self.assertEqual(self.numbers(*asked), [])
        self.repo().git("remote", "add", "origin", "https://git.invalid/acme/widget.git")
        self.index({1: ("Crash in a nested table", "")})
        self.assertEqual(self.numbers(*asked), [1])

    def test_what_a_fix_changed_decides_between_like_messages(self):
        git = self.repo()
        names = ("unpack_header", "close_socket", "read_config")
        files = {f"{n}.c": function(name) for n, name in enumerate(names)}
        git.commit(files)
        fixes = [
            git.commit({path: function(name, "0"), "NEWS": f"{other} overflow"}, "Stop an overflow")
            for path, name, other in zip(files, names, names[1:] + names[:1])
        ]
        for name, fix in zip(names, fixes):
            first = self.json("similar", "--query", f"overflow in {name}")["matches"][0]
            self.assertEqual(first["fix_commit"], fix)

    def test_a_fix_stands_among_other_bugs_by_all_the_words_that_it_shares(self):
        git = self.repo()
        git.commit({"a.c": "int a;\n"})
        fix = git.commit({"a.c": "int mock, autospec, descriptor, wrapper;\n"}, "Handle a proxy")
        self.index({1: ("Typos in the dictionary", ""), 2: ("Timers drift backwards", "")})
        for asked, first in (
            ("proxy mock autospec descriptor wrapper dictionary typos", fix),
            ("timers drift backwards in a wrapper", None),
        ):
            matches = self.json("similar", "--query", asked)["matches"]
            self.assertEqual((len(matches), matches[0]["fix_commit"]), (2, first))

    def test_the_table_names_projects_unless_all_is_from_this_one(self):
        self.repo().commit({"a.c": "1"}, "Stop a leak in the ring")
        self.repo(self.home / "other").commit({"b.c": "1"}, "Stop a leak in the timer")
        self.text("index", "../other")
        for asked in "leak", "timer":
            self.assertRegex(self.text("similar", "--query", asked), r"\d +other +\w{7} +commit")
        self.assertRegex(self.text("similar", "--format", "markdown"), r"\| `?other`? \|")
        self.assertNotIn("project", self.text("similar", "--query", "ring"))
        headers = {
            self.text("similar", "--query", asked, "--format", "csv").splitlines()[0]
            for asked in ("leak", "ring")
        }
        self.assertEqual(headers, {"rank,number,state,score,shared,title,project,fix_commit,url"})

    def test_a_commit_that_is_also_in_the_corpus_counts_once(self):
        git = self.repo()
        git.commit({"a.c": "1"})
        self.text("index", ".")
        git.commit({"a.c": "2"})
        self.assertEqual(self.json("similar", "--query", "x")["searched"], 2)
        self.index(ISSUES)
        self.assertEqual(self.json("similar", "--query", "x")["searched"], 2 + len(ISSUES))

    def test_a_partial_clone_says_which_file_it_lacks(self):
        self.excuse_libgit2_leak()
        git = self.repo()
        git.commit({"a.c": "int a;\n"})
        git.commit({"a.c": "int b;\n"}, "Stop a leak")
        git.git("config", "uploadpack.allowFilter", "true")
        git.git("clone", "-q", "--bare", "--no-local", "--filter=blob:none", ".", "../clone")
        done = self.run_culprit("-C", "../clone", "similar", "--query", "leak")
        self.assertIn("Stop a leak", done.stdout)
        self.assertRegex(done.stderr, "without its patch: the partial clone .* version of a.c; git")

    def test_a_file_that_is_no_corpus_is_not_to_be_deleted(self):
        notes = self.write("README.md", "words " * 99)
        done = self.run_culprit("similar", "--query", "x", "--corpus", notes, status=1)
        self.assertIn("not a corpus", done.stderr)
        self.assertNotIn("delete", done.stderr)

    def test_a_fix_is_found_by_its_code_alone_but_not_by_layout_or_a_list_of_changes(self):
        git = self.repo()
        git.commit({"ring.c": function("drain_queue"), "old.c": "int a;\nint spare_slot;\n"})
        wanted = {
            "drain_queue": git.commit({"ring.c": function("drain_queue", "0")}, "One"),
            "checksum": git.commit({"b.c": 'char *why = "bad checksum";\n'}, "Two"),
            "spare_slot": git.commit({"old.c": "int a;\n"}, "Three"),
            "timer": git.commit({"lib/timer.txt": "1"}, "Four"),
        }
        for path in "CHANGELOG.md", "changes.xml", "NEWS", "vendor/timer.c":
            git.commit({path: " ".join(wanted)}, "Five")
        git.commit({"b.c": '\tchar *why = "bad checksum";\n'}, "Indent")
        for word, fix in wanted.items():
            (match,) = self.json("similar", "--query", word)["matches"]
            self.assertEqual(
                (match["fix_commit"], match["terms"], match["code_terms"]), (fix, [], [word])
            )
        self.assertRegex(self.text("similar", "--query", "checksum"), r" commit +checksum +Two")

    def test_changes_are_indexed_once_and_found_only_while_head_has_them(self):
        git = self.repo()
        base = git.commit({"a.c": "int a;\n"})
        fix = git.commit({"a.c": "int backlog;\n"}, "Tidy")
        for head, found in (fix, [fix]), (base, []), (fix, [fix]):
            git.git("checkout", "-q", head)
            matches = self.json("similar", "--query", "backlog")["matches"]
            self.assertEqual([match["fix_commit"] for match in matches], found)
            (cache,) = (self.home / ".cache/culprit").glob("commits-*.db")
            self.assertEqual(query(cache, "SELECT count(*) FROM changes"), [(2,)])

    def test_a_fix_that_is_too_old_for_the_index_is_read_when_its_message_matches(self):
        git = self.repo()
        git.commit({"a.c": function("unpack"), "b.c": function("connect")})
        fixes = {
            name: git.commit({path: function(name, "0")}, "Stop an overflow")
            for path, name in (("a.c", "unpack"), ("b.c", "connect"))
        }
        latest = git.commit({"c.c": "int unpack, connect;\n"}, "Tidy")
        self.text("similar", "--query", "x")
        (cache,) = (self.home / ".cache/culprit").glob("commits-*.db")
        script(
            cache,
            f"DELETE FROM changes WHERE hash != '{latest}'; UPDATE changes SET cost = 1 << 40",
        )
        for name, fix in fixes.items():
            matches = self.json("similar", "--query", f"overflow in {name}")["matches"]
            self.assertEqual((matches[0]["fix_commit"], matches[0]["code_terms"]), (fix, [name]))
        self.assertEqual(query(cache, "SELECT hash FROM changes"), [(latest,)])

    def test_a_crash_is_the_same_however_it_was_pasted(self):
        self.index({**ISSUES, 6: ("The web text of 2026", "")})
        plain = self.json("similar", "-", stdin=TRACE.encode())["query"]
        pastes = [f"```text\n{TRACE}```\n"] + [
            textwrap.indent(TRACE, prefix)
            for prefix in ("2026-01-02T03:04:05.1234567Z ", "web-1  | ", "> ")
        ]
        for paste in pastes:
            self.assertEqual(self.json("similar", "-", stdin=paste.encode())["query"], plain)
            titled = self.json("similar", "--query", f"```tick``` fails\n\n{paste}")["query"]
            self.assertEqual(titled["title"], "```tick``` fails")
            self.assertEqual(titled["cause"], plain["cause"])

    def test_a_sanitizers_shadow_bytes_are_not_asked_about(self):
        self.index({1: ("Heap redzone fa legend", ""), 2: ("Overflow in read_row", "")})
        report = [
            "=" * 65,
            "==7==ERROR: AddressSanitizer: global-buffer-overflow on address 0x602000000014",
            "    #0 0x4011a6 in read_row src/parse.c:12",
            "SUMMARY: AddressSanitizer: global-buffer-overflow src/parse.c:12 in read_row",
            "Shadow bytes around the buggy address:",
            "  0x0c047fff7ff0:" + " fa" * 16,
            "=>0x0c047fff8000: fa fa[04]fa" + " fa" * 12,
            "Shadow byte legend (one shadow byte represents 8 application bytes):",
            "  Partially addressable: 01 02 03 04 05 06 07 ",
            "  Heap left redzone:       fa",
            "==7==ABORTING",
        ]
        for lines in report, ["It stops", *(f"> {line}\r" for line in report)]:
            self.assertEqual(self.numbers(self.write("report", lines)), [2])
        self.assertIn("overflow", self.json("similar", self.write("r", report))["query"]["title"])
        self.run_culprit("run", "sh", "-c", "cat r; exit 1", status=1)
        self.assertEqual(self.numbers(), [2])

    def test_lines_of_a_log_are_titled_by_the_first_message(self):
        for text in "```\nframe lost\n```", "2026-01-02 03:04:05 WARN frame lost\nretrying":
            self.assertEqual(self.json("similar", "--query", text)["query"]["title"], "frame lost")

    def test_the_failure_is_asked_about_without_its_folders(self):
        self.index({1: ("Move the tests home", ""), 2: ("A short read in frame.c", "")})
        line = "error: read/write of /home/ci/tests/data failed in tests/frame.c"
        self.run_culprit("run", "sh", "-c", f"echo {line}; exit 1", status=1)
        self.assertIn(
            "read/write of data failed in frame.c", self.json("similar")["query"]["title"]
        )
        self.assertEqual(self.numbers(), [2])

    def test_an_issue_is_shown_with_the_commit_that_closed_it(self):
        url = "https://x.invalid/o/r/issues/7"
        issue = dict(number=7, title="Timers drift", state="closed", html_url=url)
        fix = self.repo(self.home / "other").commit({"a.c": "1"}, "Use one clock\n\nFixes o/r#7")
        self.text("index", self.write("dump", json.dumps(issue)), "../other")
        (match,) = self.json("similar", "--query", "drift")["matches"]
        self.assertEqual((match["url"], match["state"], match["fix_commit"]), (url, "fixed", fix))

    def test_a_commit_is_not_called_fixed_in_text(self):
        self.repo().commit({"a.c": "1"}, "Add a ring buffer")
        self.assertRegex(self.text("similar", "--query", "ring"), r" commit +ring +Add a ring")
        (match,) = self.json("similar", "--query", "ring")["matches"]
        self.assertEqual((match["kind"], match["state"]), ("commit", "fixed"))

    def test_a_report_as_people_save_it(self):
        self.index(ISSUES)
        text = "\n\n# Empty frame\r\n\r\n\033[31mcrash\033[0m\r\n"
        for encoding in ("utf-8-sig", "utf-16"):
            answer = self.json("similar", self.write("report", text.encode(encoding)))
            self.assertEqual(answer["query"]["title"], "Empty frame")
            self.assertEqual(sorted(answer["matches"][0]["terms"]), ["Empty", "crash", "frame"])

    def test_a_query_is_never_syntax(self):
        self.index(ISSUES)
        for ranking in ("auto", "crossfix"):
            typed = "flags\" OR title:* NEAR(a b) ^ -- '; DROP"
            found = self.numbers("--query", typed, "--ranking", ranking)
            self.assertEqual(found[:1], [5] if ranking == "auto" else [])

    def test_an_updated_bug_is_found_only_by_its_new_words(self):
        self.index(ISSUES)
        self.index({1: ("Leak in the decoder", "")})
        self.assertEqual(self.numbers("--query", "parseHeader"), [])
        self.assertEqual(self.numbers("--query", "decoder"), [1])
        self.assertEqual(self.json("similar", "--query", "x")["searched"], len(ISSUES))

    def test_terms_of_another_version_are_made_again(self):
        self.index(ISSUES)
        with sqlite3.connect(self.home / ".local/share/culprit/corpus.db") as db:
            db.executescript("DELETE FROM terms; UPDATE totals SET terms_version = 0")
        self.assertEqual(self.numbers("--query", "timers"), [4])

    def test_this_repository_needs_no_set_up_and_the_failure_no_report(self):
        git = self.repo()
        git.commit({"a.c": "1"}, "Add the reader")
        fix = git.commit({"a.c": "2"}, "Close the socket when the handshake times out")
        self.run_culprit("run", "sh", "-c", "echo error: handshake timed out; exit 1", status=1)
        for cache in (self.home / "cache", "/dev/null"):
            answer = self.json("similar", XDG_CACHE_HOME=str(cache))
            self.assertEqual([match["fix_commit"] for match in answer["matches"]], [fix])
        self.assertEqual(self.json()["similar"], answer)

    def test_what_is_missing_is_said(self):
        self.assert_refused(["similar"], "--query")
        self.assert_refused(["similar", self.write("empty", " \n")], "is empty")
        self.assert_refused(
            ["similar", "--query", "x", "--corpus", "absent"], "no corpus at absent"
        )
        self.assert_refused(["similar", "--query", "x", "--corpus", "empty"], "empty")
        self.assertIn("culprit index", self.text("similar", "--query", "x"))
