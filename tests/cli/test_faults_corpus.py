"""An import is all or nothing, and a damaged corpus is never written to."""
import json
import random
import signal

from support.faults import FaultCase, break_table, query, ruins, script

BUGS = 150


class Corpus(FaultCase):
    def setUp(self):
        super().setUp()
        self.data = self.home / ".local/share/culprit"
        self.file = self.data / "corpus.db"
        self.text("index", self.dump("first"))

    def dump(self, project):
        issues = [
            {
                "number": number,
                "html_url": f"https://example.invalid/o/{project}/issues/{number}",
                "title": f"{project} crashes in step{number}",
                "body": "It overflows the frame. " * 9,
                "state": "closed",
            }
            for number in range(1, BUGS + 1)
        ]
        return self.write(project, json.dumps(issues))

    def sources(self, **env):
        listed = self.json("index", "--list", **env)["sources"]
        return {row["source"].rpartition("/")[2]: row["bugs"] for row in listed}

    def found(self, text, **env):
        return self.json("similar", "--query", text, "--no-session", **env)["matches"][0]["title"]

    def test_two_imports_killed_at_random_are_each_whole_or_absent(self):
        rng, finished, statuses = random.Random(1), {"first"}, set()
        for turn in range(8):
            names = [self.dump(f"{who}{turn}") for who in ("left", "right")]
            runs = [
                (["index", name], self.faults(self.data, kill_at=rng.randint(1, 150)))
                for name in names
            ]
            for name, (status, _, errors) in zip(names, self.together(*runs)):
                self.assertIn(status, (0, -signal.SIGKILL), errors)
                statuses.add(status)
                finished |= {name} if status == 0 else set()

        sources = self.sources()
        self.assertEqual(len(statuses), 2)
        self.assertLessEqual(finished, set(sources))
        self.assertEqual(set(sources.values()), {BUGS})
        self.assertEqual(query(self.file, "SELECT bugs FROM totals"), [(BUGS * len(sources),)])
        self.assert_sound(self.file)
        for name in sources:
            self.assertEqual(self.found(f"{name} step7"), f"{name} crashes in step7")

    def test_a_full_disk_leaves_it_as_it_was(self):
        before = self.file.read_bytes()
        for room in (0, 20000, 70000):
            faults = self.faults(self.data, room=room)
            self.assert_refused(["index", self.dump("second")], "corpus", "disk is full", **faults)
            self.assertEqual(self.sources(**faults), {"first": BUGS})
            self.assertEqual(self.file.read_bytes(), before)

    def test_a_read_only_one_is_searched_and_not_changed(self):
        self.make_read_only(self.data)
        faults = self.faults()
        self.assertEqual(self.found("step7", **faults), "first crashes in step7")
        self.assert_refused(["index", self.dump("second")], "read-only", **faults)
        self.assert_refused(["index", "--remove", "first"], "read-only", **faults)
        self.assert_refused(
            ["index", "first"], "XDG_DATA_HOME", "denied", XDG_DATA_HOME=str(self.data), **faults
        )

    def test_a_ruined_one_is_refused_untouched(self):
        for name, ruin in ruins(self.file.read_bytes()).items():
            with self.subTest(name):
                self.file.write_bytes(ruin)
                for args in (["index", "first"], ["similar", "--query", "step7"]):
                    self.assert_refused(args, str(self.file), "damaged", "culprit index makes")
                self.assertEqual(self.file.read_bytes(), ruin)

    def test_damage_that_an_import_would_not_meet_stops_it_too(self):
        break_table(self.file, "links")
        before = self.file.read_bytes()
        self.assert_refused(["index", self.dump("second")], "damaged", "left as it is")
        self.assertEqual(self.file.read_bytes(), before)

    def test_a_newer_one_is_refused_untouched(self):
        script(self.file, "PRAGMA user_version = 999")
        before = self.file.read_bytes()
        for args in (["index", "first"], ["index", "--list"], ["similar", "--query", "step7"]):
            self.assert_refused(args, "version 999", "use a newer culprit")
        self.assertEqual(self.file.read_bytes(), before)

    def test_a_search_makes_no_corpus_of_an_empty_file(self):
        empty = self.write("empty", "")
        self.assert_refused(["similar", "--query", "x", "--corpus", empty], "no corpus")
        self.assertEqual((self.folder / empty).read_bytes(), b"")
