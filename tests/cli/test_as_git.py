"""Settings and work trees are read as git reads them, and git itself is the reference."""
import hashlib
import os
import random
import re
import subprocess
import unittest

from support.case import CULPRIT, Case

NOBODY = 65534


class GitCase(Case):
    def setUp(self):
        super().setUp()
        (self.home / "leaks").write_text("leak:git_config_foreach_match\n")
        self.env["LSAN_OPTIONS"] = f"suppressions={self.home}/leaks:print_suppressions=0"
        self.git = self.repo()

    def run_culprit(self, *args, **options):
        # libgit2 1.5 leaks while it reads a repository's extensions. Only slow unwinding sees that,
        # and it costs many times the rest of a run.
        config = self.folder / ".git/config"
        if config.is_file() and re.search(rb"(?i)formatversion = 1", config.read_bytes()):
            options["ASAN_OPTIONS"] = self.env["ASAN_OPTIONS"] + ":fast_unwind_on_malloc=0"
        return super().run_culprit(*args, **options)


@unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
class Trust(GitCase):
    def setUp(self):
        super().setUp()
        self.git.commit({"sub/a.c": ["int a;"]})
        self.git.git("worktree", "add", "-q", "../linked")
        self.git.git("clone", "-q", "--bare", ".", "../bare")
        self.git.git("config", "safe.directory", "*")
        self.give_away("work", "linked", "bare")

    def give_away(self, *names):
        subprocess.run(["chown", "-R", str(NOBODY), *names], cwd=self.home, check=True)

    def check(self, expected, folder="work/sub", asks_git=True, **env):
        with self.subTest(folder=folder, **env):
            done = self.run_culprit("-C", self.home / folder, "fixes", status=None, **env)
            self.assertEqual(done.returncode == 0, expected, done.stderr)
            self.assertEqual("--add safe.directory" in done.stderr, not expected)
            if asks_git:
                words = ["git", "-C", self.home / folder, "log"]
                git = subprocess.run(words, env={**self.env, **env}, capture_output=True)
                self.assertEqual(git.returncode == 0, expected)

    def declare(self, *values, name=".gitconfig"):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("[safe]\n" + "".join(f"directory = {value}\n" for value in values))
        return path

    def test_every_form(self):
        top = self.folder
        for expected, values in [
            (True, ["*"]),
            (True, ["/elsewhere", top, "/other"]),
            (True, ["~/work"]),
            (True, [f"%(prefix)/{top}"]),
            (True, ["*", "", top]),
            (False, []),
            (False, ["*", top, ""]),
            (False, [self.home, top / "sub", f"{top}x", "work", f"{self.home}/wo*", f"{top}/*"]),
        ]:
            with self.subTest(values):
                self.declare(*values)
                self.check(expected)

    def test_the_forms_of_git_2_46(self):
        version = tuple(map(int, re.findall(r"\d+", self.git.git("version"))[:3]))
        (self.home / "link").symlink_to("work")
        for value in ("~/*", "/*", "~/link", "~/work/"):
            self.declare(value)
            self.check(True, asks_git=version >= (2, 46, 1))

    def test_every_place(self):
        file = str(self.declare("*", name="other"))
        self.check(True, GIT_CONFIG_GLOBAL=file)
        self.check(True, GIT_CONFIG_SYSTEM=file, GIT_CONFIG_NOSYSTEM="0")
        self.check(False, GIT_CONFIG_SYSTEM=file)
        self.check(
            True, GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="Safe.Directory", GIT_CONFIG_VALUE_0="*"
        )
        self.check(True, GIT_CONFIG_PARAMETERS="'a.b'='c d' 'safe.directory'='*'")
        self.check(True, GIT_CONFIG_PARAMETERS="'safe.directory=*'")
        self.check(True, SUDO_UID=str(NOBODY))
        self.check(False, SUDO_UID="7")

        self.declare("*", name=".config/git/config")
        self.check(True)
        self.check(False, XDG_CONFIG_HOME=str(self.home / "tmp"))
        self.check(False, GIT_CONFIG_GLOBAL=os.devnull)
        self.check(False, GIT_CONFIG_PARAMETERS="'safe.directory'=''")
        reset = self.declare("")
        self.check(False)
        reset.write_text(reset.read_text() + "[include]\npath = other\n")
        self.check(True)

    def test_git_c_reaches_git_culprit(self):
        (self.home / "git-culprit").symlink_to(CULPRIT)
        self.git.env["PATH"] += f":{self.home}"
        self.git.git("-c", "safe.directory=*", "culprit", "fixes")

    def test_linked_work_trees_and_bare_repositories_go_by_their_own_paths(self):
        for trusted in ("work", "linked", "bare"):
            self.declare(self.home / trusted)
            for folder in ("work", "linked", "bare"):
                self.check(folder == trusted, folder)

    def test_a_repository_cannot_borrow_trust_by_naming_a_work_tree(self):
        with open(self.folder / ".git/config", "a") as config:
            config.write(f"[core]\nworktree = {self.home}/tmp\n")
        self.declare(self.home / "tmp")
        self.check(False)


class Refused(GitCase):
    def assert_named(self, cause):
        self.write("failed.log", ["error: no"])
        self.assertIn(cause, self.run_culprit("report", status=None).stderr)
        self.assertIn(cause, self.run_culprit("run", "--", "false", status=1).stderr)
        report = self.text("report", status=None)
        self.assertIn(cause, " ".join(report.split()))
        self.assertNotIn("not a git repository", report)
        for command in ([], ["log", "failed.log"], ["similar", "--query", "crash"], ["commits"]):
            self.assertIn(cause, self.run_culprit(*command, status=None).stderr, command)

    def test_sha_256(self):
        self.git.git("init", "-q", "--object-format=sha256", "../sha")
        self.folder = self.home / "sha"
        self.assert_named("SHA-256")

    def test_reftable(self):
        self.git.git("config", "core.repositoryFormatVersion", "1")
        self.git.git("config", "extensions.refStorage", "reftable")
        self.assert_named("reftable")

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    def test_another_owner(self):
        os.chown(self.folder, NOBODY, -1)
        self.assert_named("another user")


class Filters(GitCase):
    INDEXES = [
        "update-index --index-version 2",
        "update-index --index-version 4",
        "update-index --split-index",
        "sparse-checkout set --sparse-index none",
    ]

    def define(self, scope):
        self.git.git("config", scope, "filter.x.clean", "touch ../ran; tr a-z A-Z")
        self.git.git("config", scope, "filter.x.smudge", "tr A-Z a-z")
        self.git.git("config", scope, "filter.x.required", "true")
        files = {".gitattributes": ["*.bin filter=x"], "d.bin": ["one", "two"], "far/a.c": ["a"]}
        self.first = self.git.commit(files)
        self.second = self.git.commit({"d.bin": ["one", "three"]})

    def check(self, expected):
        self.run_culprit("run", "--", "false", status=1)
        report = self.text("report", "--format", "json", status=None)
        self.assertEqual(re.search(r'"dirty": *(\w+)', report)[1], str(expected).lower())
        traced = self.run_culprit("trace", "--uncommitted", status=int(not expected))
        self.assertEqual("no uncommitted changes" in traced.stderr, not expected)
        self.assertEqual(bool(self.git.git("status", "--short")), expected)

    def check_every_index(self):
        for command in self.INDEXES:
            with self.subTest(command):
                self.git.git(*command.split())
                self.check(False)
                self.write("d.bin", ["one", "other"])
                self.check(True)
                self.git.git("add", "d.bin")
                self.check(True)
                self.git.git("rm", "-qf", "d.bin")
                self.check(True)
                self.git.git("reset", "-q", "--hard")
                self.git.git("update-index", "--no-split-index")

    def test_the_user_s_filter_with_every_index(self):
        self.define("--global")
        self.check_every_index()

    def test_the_repository_s_filter_with_every_index(self):
        self.define("--local")
        self.check_every_index()

    def test_an_lfs_file_that_is_touched_is_not_edited(self):
        digest = hashlib.sha256(b"data").hexdigest()
        pointer = ["version https://git-lfs.github.com/spec/v1", f"oid sha256:{digest}", "size 4"]
        self.git.commit({".gitattributes": ["*.bin filter=lfs -text"], "d.bin": pointer})
        clean = (
            f"echo {pointer[0]}; echo oid sha256:$(sha256sum | cut -c-64); echo size $(wc -c <%f)"
        )
        self.git.git("config", "filter.lfs.clean", clean)
        self.write("d.bin", "data")
        self.git.git("add", "d.bin")
        os.utime(self.folder / "d.bin", (1, 1))
        self.check(False)
        self.write("d.bin", "date")
        self.check(True)

    def test_a_long_split_index_after_any_changes(self):
        chance = random.Random(1)
        names = [f"folder{number % 7}/file{number}.c" for number in range(400)]
        self.git.commit({name: ["0"] for name in names})
        self.git.git("config", "splitIndex.maxPercentChange", "100")
        for turn in range(1, 7):
            if turn in (1, 4):
                self.git.git("update-index", "--split-index", f"--index-version={2 + turn // 2}")
            names.sort()
            edited = names[100:300] if turn % 3 == 0 else chance.sample(names, 20)
            files = {name: [str(turn)] for name in [*edited, f"new{turn}.c"]}
            self.git.commit({**files, names.pop(chance.randrange(len(names))): None})
            self.check(False)

    def test_a_damaged_index_hides_no_edit(self):
        self.git.commit({"a.c": ["a"], "b.c": ["b"]})
        self.git.git("update-index", "--split-index")
        self.write("a.c", ["edited"])
        index = self.folder / ".git/index"
        whole = index.read_bytes()
        for size in range(0, len(whole), 13):
            index.write_bytes(whole[:size])
            self.run_culprit("trace", "--uncommitted", "--algorithm", "b")

    def test_an_index_with_no_checksum(self):
        self.define("--local")
        index = self.folder / ".git/index"
        index.write_bytes(index.read_bytes()[:-20] + bytes(20))
        self.check(False)

    def test_the_repository_s_filter_is_never_run_and_the_index_not_written(self):
        self.define("--local")
        (self.home / "ran").unlink()
        index = (self.folder / ".git/index").read_bytes()
        self.write("d.bin", ["one", "other"])
        self.run_culprit("run", "--", "true")
        self.run_culprit("trace", "--uncommitted")
        self.assertFalse((self.home / "ran").exists())
        self.assertEqual((self.folder / ".git/index").read_bytes(), index)

    def test_a_working_tree_encoding(self):
        attributes = ["*.txt working-tree-encoding=UTF-16"]
        self.git.commit({".gitattributes": attributes, "a.txt": "a\nb\n".encode("utf-16")})
        os.utime(self.folder / "a.txt", (1, 1))
        self.check(False)
        self.write("a.txt", "a\nc\n".encode("utf-16"))
        self.check(True)

    def test_a_deletion_and_a_staged_new_file_with_a_split_index(self):
        self.git.commit({"a.c": ["a"], "b.c": ["b"]})
        self.git.git("update-index", "--split-index")
        (self.folder / "a.c").unlink()
        self.check(True)
        self.git.git("reset", "-q", "--hard")
        self.git.git("add", self.write("new.py", ["pass"]))
        self.check(True)


class IgnoredRevisions(GitCase):
    def blame(self, *options, **env):
        lines = self.json("blame", "a.c", *options, **env)["lines"]
        return [(line["commit"], line["path"], line["origin_line"]) for line in lines]

    def test_every_file_is_read_until_an_empty_value(self):
        texts = ["f(a,b);", "f(a, b);", "f( a, b );"]
        commits = [self.git.commit({"a.c": [text]}) for text in texts]
        plain = self.git.blame("a.c")
        self.write(".git-blame-ignore-revs", commits[1:])
        self.assertEqual(self.blame(), plain)

        self.git.git("tag", "-am", "Tidy", "tidy", commits[1])
        (self.home / "one").write_text(self.git.git("rev-parse", "tidy") + "\n")
        self.git.git("config", "--global", "blame.ignoreRevsFile", "~/one")
        self.git.git("config", "blame.ignoreRevsFile", self.write("two", ["# why", commits[2]]))
        self.assertEqual(self.blame(), self.git.blame("a.c"))
        self.assertEqual(self.blame()[0][0], commits[0])
        self.assertEqual(self.blame("--no-ignore-revs"), plain)

        self.git.git("config", "--add", "blame.ignoreRevsFile", "")
        self.assertEqual(self.blame(), plain)
        passed = "'blame.ignoreRevsFile'='two'"
        self.assertEqual(self.blame(GIT_CONFIG_PARAMETERS=passed)[0][0], commits[1])

    def test_lines_go_where_git_sends_them(self):
        chance = random.Random(1)
        words = "count total next item size buffer index value Result x y 0 1 + = ( ) ;".split()

        def fresh():
            return " ".join(chance.choices(words, k=chance.randint(3, 9)))

        def rework(line):
            half = len(line) // 2
            ways = [[line], [f"\t{line}"], [line[:half], line[half:]], [], [fresh(), line + ";"]]
            return chance.choice(ways + [[line.upper() + " "], [fresh()]])

        self.git.git("config", "blame.ignoreRevsFile", str(self.home / "ignored"))
        lines, ignored = [fresh() for _ in range(80)], []
        self.git.commit({"a.c": lines})
        for turn in range(12):
            # With no two lines equal, there is only one way to place the hunks.
            lines = list(dict.fromkeys(new for line in lines for new in rework(line)))
            commit = self.git.commit({"a.c": lines})
            ignored += [commit] if turn % 4 != 3 else []
            (self.home / "ignored").write_text("\n".join(ignored) + "\n")
            self.assertEqual(self.blame(), self.git.blame("a.c"), turn)


class Mailmap(GitCase):
    AUTHORS = [("Dev", ""), ("Ann", "Ann@x"), ("Bo Jr.", "bo@x"), ("Cy", "bo@x"), ("Di", "di@x")]
    LINES = [
        "Real <real@x> Dev <>",
        "Nobody <>",
        "<>",
        "odd < line",
        "odd > <",
        "no address",
        "",
        "# Hidden <di@x>",
        " # Shown <di@x>",
        "Ann Lee <ann@X>",
        "<new@x> <ANN@x>",
        "Both <both@x> <bo@x> trailing words",
        "Junior <jr@x> bo jr. <BO@x> # why",
        "<only@x> Cy <bo@x>\r",
        "\tDi  Two\t<di@x> <unclosed",
        "Empty <e@x> <>",
        "Three <3@x> Di <di@x> <more@x>",
    ]

    def setUp(self):
        super().setUp()
        self.git.commit({})
        for number, (name, email) in enumerate(self.AUTHORS):
            self.write("a.c", [str(line) for line in range(number + 1)])
            self.git.git("add", "a.c")
            tree, parent = self.git.git("write-tree"), self.git.git("rev-parse", "HEAD")
            who = f"{name} <{email}> {self.git.time} +0000"
            raw = f"tree {tree}\nparent {parent}\nauthor {who}\ncommitter {who}\n\nAdd\n".encode()
            commit = self.git.git("hash-object", "-wt", "commit", "--stdin", stdin=raw)
            self.git.git("update-ref", "HEAD", commit)

    def check(self, context=None):
        commits = self.json("blame", "a.c")["commits"]
        theirs = self.git.git("log", "--format=%H %aN", "--", "a.c").splitlines()
        self.assertCountEqual([f"{c['commit']} {c['author']}" for c in commits], theirs, context)

    def test_any_lines_in_any_order(self):
        chance = random.Random(1)
        for _ in range(30):
            lines = chance.sample(self.LINES, chance.randint(2, len(self.LINES)))
            self.write(".mailmap", "\n".join(lines))
            self.check(lines)

    def test_the_blob_and_the_file_come_later_and_a_link_is_not_followed(self):
        self.git.commit({"map": ["Blob <ann@x>", "Blob <di@x>"]})
        self.write(".mailmap", ["Usual <ann@x>", "Usual <di@x>", "Usual <bo@x>"])
        (self.home / "map").write_text("File <di@x>\n")
        self.git.git("config", "mailmap.blob", "HEAD:map")
        self.git.git("config", "mailmap.file", "~/map")
        self.check()
        (self.folder / ".mailmap").rename(self.home / "target")
        (self.folder / ".mailmap").symlink_to(self.home / "target")
        self.check()
