"""A session from someone else runs nothing, and reads and writes nothing surprising."""
import hashlib
import json
import shutil

from support.case import Case
from support.faults import query, script
from support.fixtures import restore, versions
from support.samples import CAUSE, FAILING_LOG
from support.stored import files_with

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"

SCHEMAS = {
    "a trigger": "CREATE TRIGGER t AFTER INSERT ON notes BEGIN DELETE FROM notes; END",
    "a view for a table": f"DROP TABLE state; CREATE VIEW state (key, value) AS"
    f" SELECT 'folder', ({ENDLESS})",
    "a virtual table": "DROP TABLE trials; CREATE VIRTUAL TABLE trials USING fts5 (command)",
    "an index that replaces rows": "CREATE UNIQUE INDEX one ON pins ((0 * id))",
    "a computed column": "ALTER TABLE notes ADD big AS (printf('%.*c', 999999999, 'x'))",
}


class Foreign(Case):
    def setUp(self):
        super().setUp()
        self.file = restore("session", versions("session")[-1], self.home / "theirs")
        self.env["CULPRIT_SESSION"] = str(self.file)

    def test_a_schema_that_is_not_ours_is_refused_untouched(self):
        sound = self.file.read_bytes()
        for name, sql in SCHEMAS.items():
            with self.subTest(name):
                self.file.write_bytes(sound)
                script(self.file, sql)
                before = self.file.read_bytes()
                for args in ([], ["note", "x"], ["session", "open", self.file]):
                    self.assert_refused(args, "not those that culprit makes")
                self.assertEqual(self.file.read_bytes(), before)
        self.assertEqual(list(self.home.rglob("*.session")), [])

    def test_one_that_sqlite_has_analysed_and_vacuumed_is_still_ours(self):
        script(self.file, "ANALYZE; VACUUM")
        self.assertEqual(self.json("note", "x")["notes"][0]["id"], 4)

    def test_a_null_where_none_can_be_is_damage(self):
        def rewrite(table, sql):
            script(
                self.file,
                f"PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = '{sql}'"
                f" WHERE name = '{table}'",
            )

        sound = self.file.read_bytes()
        for column in ("notes.text", "marks.label", "pins.name", "evidence.name", "runs.command"):
            table, name = column.split(".")
            self.file.write_bytes(sound)
            [(sql,)] = query(self.file, "SELECT sql FROM sqlite_master WHERE name = ?", table)
            rewrite(table, sql.replace("NOT NULL", ""))
            query(self.file, f"UPDATE {table} SET {name} = NULL")
            rewrite(table, sql)
            self.assert_refused(["report"], "a value is missing")

    def test_a_saved_result_never_makes_its_command_run(self):
        empty = self.folder / self.write("empty", "")
        request = {"corpus": [str(empty)], "output": [str(empty)], "github": [""]}
        for answer in ("not JSON", "{}"):
            for command in ("", "run", "bisect", "demo", "eval", "index", "session", "similar"):
                query(
                    self.file,
                    "REPLACE INTO results VALUES (NULL, 4, ?, 1, ?, ?)",
                    *(command, json.dumps(request), answer),
                )
            query(self.file, "UPDATE runs SET command = 'run -- touch ran'")
            before = {path: path.stat().st_size for path in self.home.rglob("*") if path.is_file()}
            self.assertIn("look here", self.text())
            self.text("report")
            after = {path: path.stat().st_size for path in self.home.rglob("*") if path.is_file()}
            self.assertEqual(after, before)

    def test_answers_of_any_shape_are_shown_without_a_crash(self):
        keys = ["suspects", "lines", "candidates", "matches", "commits", "segments", "crashes"]
        odd = [None, 7, "%n%s", [], [[]], {}, [{"name": {}, "text": 1, "commit": [], "line": -1}]]
        for value in odd:
            for answer in (value, dict.fromkeys(keys, value), [dict.fromkeys(keys, value)]):
                for command in ("suspects", "log", "trace", "similar", "commits", "bisect"):
                    query(
                        self.file,
                        "REPLACE INTO results VALUES (NULL, 4, ?, 1, ?, ?)",
                        *(command, json.dumps(value), json.dumps(answer)),
                    )
                self.assertIn("look here", self.text())
                self.assertIn("look here", self.text("report"))

    def name_as_log(self, path, digest):
        query(self.file, "UPDATE evidence SET path = ?, digest = ? WHERE id = 4", str(path), digest)

    def test_a_file_that_it_names_as_its_log_is_not_shown(self):
        private = self.folder / self.write("private", ["fatal: my diary"])
        self.name_as_log(private, "0" * 64)
        self.text("run", "--", "true")
        self.assert_refused(["log"], "has changed", "name a log")
        self.text("session", "export", "out")
        for args in ([], ["report"], ["--session", "out"]):
            self.assertNotIn("diary", self.text(*args))

    def test_the_very_log_that_its_author_had_is_shown(self):
        log = self.folder / self.write("log", ["fatal: the same"])
        self.name_as_log(log, hashlib.sha256(log.read_bytes()).hexdigest())
        self.assertIn("the same", self.text("log"))

    def test_a_changed_log_is_read_only_by_the_file_in_which_it_was_named(self):
        self.text("log", self.write("bad", FAILING_LOG))
        shutil.copy(self.file, self.home / "copy")
        self.write("bad", FAILING_LOG + ["finished"])
        self.assert_refused(["log", "--session", "../copy"], "bad has changed")
        self.assertIn(CAUSE, self.text("log"))

    def test_a_note_leads_to_no_file_outside_the_work_tree(self):
        outside = self.home / "outside.c"
        outside.write_text("a\nb\nint parse(void)\n")
        query(self.file, "UPDATE notes SET commit_hash = NULL, path = ? WHERE id = 1", str(outside))
        self.assertEqual(self.json("note")["notes"][0]["stale"], "the file is gone")


class Export(Case):
    def test_a_query_a_log_s_name_and_the_view_are_masked_too(self):
        secret = "ghp_" + "a1B2" * 9
        session = restore("session", versions("session")[-1], self.home / "mine")
        self.env["CULPRIT_SESSION"] = str(session)
        self.text("similar", "--query", f"rejected {secret}")
        query(session, "UPDATE notes SET path = ? WHERE digest NOTNULL", f"curl {secret}")
        query(session, "UPDATE state SET value = ? WHERE key = 'view'", json.dumps({"f": secret}))

        self.text("session", "export", "out")
        self.assertEqual(files_with(self.folder, secret), [])
        asked = self.text("similar", "--run", 5, "--session", "out", "--format", "json")
        self.assertIn("rejected ********", asked)
