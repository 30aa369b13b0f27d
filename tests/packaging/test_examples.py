"""The commands in the manual's code blocks parse, and those that can run on the demo succeed."""
import gzip
import json
import re
import shlex
import shutil
import zipfile

from support.case import SOURCE, Case
from support.server import Reply, Server

# "culprit" where a command starts, and its words up to what is the shell's own.
EXAMPLE = re.compile(
    r"""(?:^|run: |- |[|;&] |\$\(|sh '|parallel --\S+ )\s*culprit(?![^\s'])(?! \[)"""
    r"""((?:'[^'\n]*'|"[^"\n]*"|\\\n|(?!:::)[^\n'"|;&<>#)])*)""",
    re.M,
)

# They need a server, another kind of project, or another tool's output.
ONLY_PARSED = re.compile(
    r"--assist(?! --dry-run)|--github|https?:|mvn|gradlew|java |python3|\./configure"
    r"|gzoltar|junit\.xml|-- (?:go|cargo|npm|node) "
)

# It is only the folder that is wrong if the rest has parsed.
NO_FOLDER = "no-such-folder"


def examples():
    """The words of each page's examples, by its name."""
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("doc/*.md"))]:
        blocks = re.findall(r"^ *```\w*\n(.*?)^ *```", page.read_text(), re.M | re.S)
        found = EXAMPLE.findall("".join(blocks))
        yield page.name, [
            shlex.split(rest.replace("\\\n", "").replace("{}", "1")) for rest in found
        ]


class Examples(Case):
    def test_they_are_found_wherever_a_command_starts(self):
        pages = dict(examples())
        self.assertEqual(pages["README.md"][0], ["why", "--", "make", "check"])
        self.assertIn([], pages["README.md"])
        self.assertIn(["report", "--format", "sarif"], pages["ci.md"])
        self.assertIn(["index", "-"], pages["corpus.md"])
        self.assertIn(["trace", "--uncommitted", "--format", "json"], pages["history.md"])
        self.assertIn("--no-session", pages["fixes.md"][-1])

    def test_those_that_cannot_run_here_parse(self):
        for page, commands in examples():
            for words in commands:
                if ONLY_PARSED.search(" ".join(words)):
                    with self.subTest(page=page, words=words):
                        self.assert_refused(["-C", NO_FOLDER, *words], NO_FOLDER)

    def test_the_others_succeed(self):
        """Each page starts from the session that the demo leaves."""
        server = Server(self, lambda _: Reply(status=500))
        self.env["CULPRIT_MODEL_URL"] = server.url
        self.make_project()
        state = self.home / ".local/state"
        shutil.copytree(state, self.home / "demo-state")

        for page, commands in examples():
            shutil.rmtree(state)
            shutil.copytree(self.home / "demo-state", state)
            for words in commands:
                if not ONLY_PARSED.search(" ".join(words)):
                    with self.subTest(page=page, words=words):
                        self.try_example(words)
        self.assertEqual(server.requests, [])

    def try_example(self, words):
        source = self.folder / "src/option.c"
        before = source.read_bytes()
        if "--uncommitted" in words:
            source.write_text(self.git.git("show", "fix:src/option.c") + "\n")
        if words[:2] == ["session", "export"]:
            (self.folder / words[2]).unlink(missing_ok=True)

        if words[:1] == ["run"]:
            self.assertRegex(self.run_culprit(*words, status=2).stderr, r"option_next")
        elif words[:1] == ["why"]:
            verdict = self.text(*words, status=2 if "--" in words else 0)
            self.assertRegex(verdict, r"(?m)^Change .*\n +Proven: ")
        else:
            piped = "issues.jsonl" if "index" in words else "failed.log"
            stdin = (self.folder / piped).read_bytes() if "-" in words else b""
            self.assertTrue(self.text(*words, stdin=stdin))
        source.write_bytes(before)

    def make_project(self):
        """The demo, with the files and revisions that the examples name."""
        self.text("demo", ".")
        self.git = self.repo()
        for tag, commit in {"v2.0": "main~13", "v2.1": "main~5", "FIX": "fix"}.items():
            self.git.git("tag", tag, commit)
        self.git.git("clone", "-q", ".", "../zlib")
        self.write("fixes.json", json.dumps([{"fix_commit_hash": "fix"}] * 4))
        self.write("oracle.json", self.text("fixes", "--declared", "--format", "json"))
        self.make_logs()
        self.make_issues()

        faults = [{"file": "tests.stacks", "faulty": ["src/option.c:option_next"]}]
        self.write("recordings/bugs.json", json.dumps(faults))
        shutil.copy(self.folder / "tests.stacks", self.folder / "recordings")
        self.write("ranks.csv", ["bug,auto,ochiai", "one,1,2", "two,3,1"])

    def make_logs(self):
        failed = (self.folder / "nightly-43.log").read_bytes()
        for name in ("failed.log", "build.log", "node*.log", "crash.txt", "report.txt"):
            self.write(name, failed)

        passed = (self.folder / "nightly-42.log").read_bytes()
        self.write("ok/good.log", passed)
        self.write("good.log.gz", gzip.compress(passed))
        with zipfile.ZipFile(self.folder / "older.zip", "w") as archive:
            archive.writestr("older.log", passed)

    def make_issues(self):
        url = "https://example.invalid/ringd/ringd/issues/1"
        issue = {"number": 1, "title": "An option overruns", "state": "closed", "html_url": url}
        self.write("issues.jsonl", [json.dumps(issue)])
        self.write("issues.jsonl.gz", gzip.compress(json.dumps(issue).encode()))
        self.write("jira.csv", ["Issue key,Summary,Status", "RING-1,A frame is lost,Resolved"])
        self.write("queries.jsonl", [json.dumps({"title": "option overruns", "relevant": [url]})])
