"""A session or a corpus that any earlier release wrote opens whole."""
import json
import signal
from pathlib import Path

from support.faults import FaultCase, query, script
from support.fixtures import restore, versions
from support.samples import CAUSE, STACKS

COMMIT = "c" * 40

# The first version that was released.
OLDEST = {"session": 4, "corpus": 1}


def layout(path, tables):
    return {
        table: ",".join(row[1] for row in query(path, f"PRAGMA table_info({table})"))
        for table in tables
    }


def rows(path, columns):
    return {table: query(path, f"SELECT {names} FROM {table}") for table, names in columns.items()}


class Formats(FaultCase):
    def test_every_released_version_up_to_today_s_has_a_fixture(self):
        self.text("note", "x", "--session", "session")
        self.repo().commit({"f": "x"})
        self.text("index", ".", "--corpus", "corpus")
        for kind in ("session", "corpus"):
            [(today,)] = query(self.folder / kind, "PRAGMA user_version")
            released = list(range(OLDEST[kind], today + 1))
            self.assertEqual(versions(kind), released, "add tests/fixtures/*.sql")


class Sessions(FaultCase):
    def each(self):
        for version in versions("session"):
            self.file = restore("session", version, self.home / f"v{version}/old.session")
            self.env["CULPRIT_SESSION"] = str(self.file)
            yield version

    def assert_whole(self):
        runs = self.json("session", "runs")["runs"]
        self.assertEqual(
            [runs[0][key] for key in ("run", "command", "commit", "dirty", "created")],
            [1, "suspects s --formula ochiai", COMMIT, True, "2023-11-14T22:13:21Z"],
        )
        self.assertEqual(
            [(run["outcome"], run["status"], run["baselines"]) for run in runs[1:]],
            [(None, None, []), ("green", 0, []), ("red", 3, [3])],
        )

        answer = self.json("--run", 1)
        [(saved,)] = query(self.file, "SELECT answer FROM results WHERE run = 1")
        self.assertEqual(answer["suspects"], json.loads(saved))
        self.assertEqual(
            [(note["id"], note["text"], note["about"], note["quote"]) for note in answer["notes"]],
            [
                (1, "look here", "p.c:3-4 at ccccccc", "int parse(void)"),
                (3, "the caf\u00e9's disk", "standard input:2", CAUSE),
            ],
        )

        report = self.json("report")
        self.assertEqual(
            [(mark["mark"], mark["name"], mark["by"]) for mark in report["marks"]],
            [("ruled out", "p.c:next", "user"), ("confirmed", COMMIT, "bisect")],
        )
        self.assertEqual([pin["name"] for pin in report["pins"]], ["p.c:parse"])

    def test_runs_results_notes_marks_and_pins_are_all_there(self):
        for _ in self.each():
            self.assert_whole()

    def test_no_value_is_lost_in_opening(self):
        for _ in self.each():
            tables = query(self.file, "SELECT name FROM sqlite_master WHERE type = 'table'")
            columns = layout(self.file, [name for (name,) in tables])
            before = rows(self.file, columns)
            self.text("note")
            self.assertEqual(rows(self.file, columns), before)

    def test_its_copies_are_ranked_again_and_it_takes_recordings(self):
        fresh = self.json("suspects", self.write("s", STACKS), "--no-session")
        for _ in self.each():
            self.assertEqual(self.json("suspects"), fresh)
            self.assertIn(CAUSE, self.text("log", "--run", 2))
            self.text("run", "--", "true")
            newest = self.json("session", "runs")["runs"][-1]
            self.assertEqual((newest["run"], newest["status"]), (5, 0))

    def test_listing_migrates_none(self):
        self.text("note", "x")
        [listed] = self.json("session", "list")["sessions"]
        old = restore("session", 4, Path(listed["path"]).with_name("old.session"))
        before = old.read_bytes()
        self.assertEqual(len(self.json("session", "list")["sessions"]), 2)
        self.assertEqual(old.read_bytes(), before)

    def test_a_read_only_one_is_read_as_it_is(self):
        self.env.update(self.faults())
        for _ in self.each():
            before = self.file.read_bytes()
            self.make_read_only(self.file.parent)
            self.assert_whole()
            self.assert_refused(["note", "x"], "read-only")
            self.assertEqual(self.file.read_bytes(), before)

    def test_one_that_is_killed_or_fills_the_disk_as_it_is_made_is_made_later(self):
        file = self.home / "new.session"
        self.env["CULPRIT_SESSION"] = str(file)
        self.assert_refused(["note", "x"], "disk is full", **self.faults(file, room=9000))
        for last in range(1, 18, 2):
            self.run_culprit("note", "x", status=-signal.SIGKILL, **self.faults(file, kill_at=last))
        self.text("note", "kept")
        self.assertEqual([note["text"] for note in self.json("note")["notes"]], ["kept"])

    def test_one_from_before_the_first_release_is_refused_untouched(self):
        next(self.each())
        for version in range(1, OLDEST["session"]):
            script(self.file, f"PRAGMA user_version = {version}; DROP TABLE IF EXISTS pins")
            before = self.file.read_bytes()
            for args in (["note", "x"], [], ["session", "export", "out"]):
                self.assert_refused(args, f"version {version}", "start a new session")
            self.assertEqual(self.file.read_bytes(), before)


class Corpora(FaultCase):
    def each(self):
        for version in versions("corpus"):
            yield restore("corpus", version, self.folder / f"corpus{version}")

    def search(self, corpus, text):
        matches = self.json("similar", "--query", text, "--corpus", corpus)["matches"]
        return [(match["title"], match["state"]) for match in matches]

    def test_its_sources_bugs_and_links_are_all_there(self):
        for corpus in self.each():
            sources = self.json("index", "--list", "--corpus", corpus)["sources"]
            self.assertEqual(
                [(row["kind"], row["bugs"], row["fixed"]) for row in sources],
                [("git", 1, 1), ("github", 2, 1)],
            )
            self.assertEqual(
                self.search(corpus, "trailer"), [("Overflow in a long frame", "fixed")]
            )
            self.assertEqual(self.search(corpus, "checksum"), [("Slow checksum", "open")])

    def test_a_source_can_be_removed(self):
        for corpus in self.each():
            self.text("index", "--remove", "/home/user/frames", "--corpus", corpus)
            self.assertEqual(
                self.search(corpus, "parser trailer"), [("Overflow in a long frame", "closed")]
            )

    def test_words_that_another_version_split_are_indexed_again(self):
        for corpus in self.each():
            query(corpus, "UPDATE totals SET terms_version = 0")
            query(corpus, "DELETE FROM terms")
            self.assertEqual(self.search(corpus, "checksum"), [("Slow checksum", "open")])
