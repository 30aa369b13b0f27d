"""One small investigation that puts a question to every command, for tests of all their output."""
import json
import os
import re
import subprocess
from collections import namedtuple
from urllib.parse import quote

from support.case import CULPRIT, PATIENCE
from support.model import HAS_CURL, model
from support.samples import STEPS
from support.server import Server
from support.wired import WiredCase

# `name` is the command, with its action if it has several. `output` and `errors` are bytes.
Printed = namedtuple("Printed", "name output errors")

BUILD = """cc -o check size*.c check.c || exit 125
./check fine
./check "$(cat test-name)" && exec cat passing
cat failing
exit 1
"""
CHECK = """#include <string.h>
#include <unistd.h>
int size(int), zero(void);
int main(int count, char **words)
{
    return strcmp(words[1], "fine") ? size(8) != 8 && access("../lucky", F_OK) : zero();
}
"""


def source(body, remark):
    return raw(
        f"int zero(void)\n{{\n    return 0;\n}}\n\n"
        f"int size(int bytes)\n{{\n    return {body}; /* {remark} */\n}}\n"
    )


def raw(text):
    """Text or lines as bytes, where a lone surrogate stands for a broken byte."""
    return os.fsencode(text if isinstance(text, str) else "".join(f"{line}\n" for line in text))


class Tour(WiredCase):
    def words(self, kind):
        """What someone else wrote, as a file's name, a commit's message and so on."""
        return kind

    def put(self, name, content):
        return self.write(f"../{name}", raw(content))

    def put_json(self, name, *values):
        return self.put(name, [json.dumps(value, ensure_ascii=False) for value in values])

    def call(self, *args, status=0):
        done = subprocess.run(
            [CULPRIT, *map(str, args)],
            cwd=self.folder,
            env=self.env,
            input=b"",
            capture_output=True,
            timeout=PATIENCE,
        )
        self.assertEqual(done.returncode, status, (args, done.stderr))
        return done

    def commands(self):
        """The names that the program's help lists."""
        listing = self.text("--help").partition("Commands:\n")[2].partition("\n\n")[0]
        return re.findall(r"^  (\S+)", listing, re.M)

    def make_history(self):
        """A green recording, the bug behind a reformat, and on a branch its fix."""
        words, git = self.words, self.repo()
        git.env["GIT_AUTHOR_NAME"] = words("author")
        self.path = path = f"size {words('file')}.c"
        self.passing = STEPS * 2 + [f"all done {words('log')}"]
        self.failing = STEPS + [
            f"{words('log')} error: the buffer size overflows",
            f"{path}:8:5: error: buffer size overflows {words('log')}",
            "Traceback (most recent call last):",
            f'  File "{words("file")}.py", line 3, in {words("function")}',
            f"OSError: No space left on device {words('log')}",
            "",
        ]
        files = {"build.sh": BUILD, "check.c": CHECK, ".gitignore": "check\n"}
        files |= {"passing": raw(self.passing), "failing": raw(self.failing)}
        files |= {"test-name": raw(words("test")), path: source("bytes", words("code"))}
        self.good = git.commit(files, f"{words('message')} Fix a buffer size that overflows")
        self.env["CXXFLAGS"] = words("flags")
        self.call("run", "--", "sh", "build.sh", words("command"))
        self.env["CPPFLAGS"] = self.env.pop("CXXFLAGS")

        self.bug = git.commit({path: source("bytes + 1", words("code"))}, words("message"))
        git.commit({path: source("bytes  +  1", words("code"))}, words("message"))
        git.git("tag", "v1@zq`<b>")
        git.git("checkout", "-q", "-b", "fix")
        trailers = f"Fixes: {self.bug[:12]}\nFixes: 0123456789ab"
        self.fix = git.commit(
            {path: source("bytes + 0", words("code"))}, f"{words('message')} Fix it\n\n{trailers}"
        )
        git.git("checkout", "-q", "main")
        self.git = git

    def make_files(self):
        words = self.words
        name = words("file")
        frame = f"{quote(raw(name.replace(':', '')))}.c:{quote(raw(words('function')))}"
        self.log = self.put(f"cases/{name}/failed {name}.log", self.failing)
        self.passed = self.put(f"cases/{name}/passed {name}.log", self.passing)
        self.put_json(f"cases/{name}/truth.json", {"lines": [len(STEPS) + 1]})
        self.put_json(f"cases/{name} without logs/truth.json", {"lines": [1]})

        tests = [f"test\tfail\t{quote(raw(words('test')))}", f"a.c:main;{frame}"]
        self.stacks = self.put(
            "recordings/bug.stacks", ["# culprit stacks 1", *tests, "test\tpass\tfine", "a.c:main"]
        )
        bugs = [{"file": file, "faulty": ["a.c:main"]} for file in ("bug.stacks", "gone")]
        self.put_json("recordings/bugs.json", bugs)
        for verdict, count in (("pass", 0), ("fail", 1)):
            lines = [f"SF:{self.path}", "FN:6,size", f"FNDA:{count},size", f"DA:8,{count}"]
            self.put(f"coverage/{verdict}/{verdict} {name}.info", lines + ["end_of_record"])
        cell = '"' + words("cell").replace('"', '""') + '"'
        self.put("ranks.csv", [f"project,bug,ochiai,{cell}", f"{cell},1,2,1"])

        # JSON has no way to hold a broken byte.
        title = raw(f"{words('issue')} buffer size overflows").decode(errors="replace")
        url = "https://example.invalid/o/r/issues/1"
        issue = {"number": 1, "title": title, "body": title, "state": "closed", "html_url": url}
        self.dump = self.put_json(f"{name}.jsonl", issue)
        self.put_json("queries.jsonl", {"title": title, "relevant": [url]})
        self.put_json("oracle.json", [{"fix_commit_hash": self.fix, "bug_commit_hash": [self.bug]}])
        self.put("fixes.txt", [self.fix, words("revision").replace(" ", "")])

    def leave_marks(self):
        """A pin, and notes on a line of the log and on a line of source."""
        typed = [*"a@zqnote <b>", "\r"]
        for args in (["log"], ["blame", "--", self.path]):
            self.start(*args)
            self.press("m", *typed)
            self.send("Q")
            self.assertEqual(self.end(), 0)

    def questions(self):
        """Yields each command line with its exit status, and moves the story on between them."""
        words, fix, gone = self.words, self.fix, self.words("gone")
        yield 1, "run", "--", "sh", "build.sh", words("command")
        yield 0, "index", self.dump, "."
        yield 1, "index", self.dump, gone
        yield 0, "index", "--list"
        for name in ("suspects", "log", "similar", "commits"):
            yield 0, name
        yield 0, "commits", "--candidate", self.good
        yield 0, "note", words("note")
        yield 0, "report"
        yield 0, "bisect", "--", "sh", "build.sh", words("command")
        yield 0, "why"
        self.leave_marks()
        yield 0, "report"
        yield 0, "note"

        self.put("lucky", "")
        yield 0, "run", "--", "sh", "build.sh", words("command")
        yield 0, "report"
        yield 0, "report", "--run", 2

        yield 0, "suspects", "../coverage"
        yield 0, "suspects", self.stacks
        yield 0, "log", self.log, "--passed", self.passed
        yield 0, "report"
        yield 0, "templates", self.log
        yield 0, "similar", self.log
        yield 0, "similar", "--query", words("query")
        yield 0, "blame", "--", self.path
        yield 0, "blame", "--chain", "--", self.path
        yield 0, "fixes", "fix"
        yield 0, "fixes", "fix", "--declared"
        yield 1, "trace", "--fixes", "../fixes.txt"
        yield 0, "trace", fix, "--algorithm", "tc"
        yield 0, "trace", fix, "--algorithm", "ma", "--candidate", self.good
        yield 0, "trace", self.good
        if HAS_CURL:
            url = Server(self, model(file=self.path)).url
            yield 0, "trace", fix, "--assist", "--endpoint", url, "--model", words("model")
            yield 0, "trace", fix, "--assist", "--endpoint", url, "--dry-run"
        self.write(self.path, source("bytes", words("code")))
        yield 0, "trace", "--uncommitted"
        self.git.git("checkout", "-q", ".")
        yield 0, "trace", fix, "--features"
        yield (0,)

        self.git.git("clone", "-q", "--depth", "2", "-b", "fix", self.folder.as_uri(), "../shallow")
        yield 0, "blame", "-C", "../shallow", "--chain", "--", self.path
        yield 0, "trace", "-C", "../shallow", "HEAD"
        yield 0, "trace", "-C", "../shallow", "HEAD", "--algorithm", "tc"

        yield 1, "eval", "suspects", "../recordings"
        yield 0, "eval", "suspects", "../ranks.csv"
        yield 0, "eval", "trace", "../oracle.json"
        yield 1, "eval", "log", "../cases"
        yield 0, "eval", "similar", "../queries.jsonl"
        yield 0, "session", "runs"
        yield 0, "session", "list"

    def chores(self, form):
        """Those that cannot be done twice."""
        export = f"../{self.words('file')}.{form}"
        yield 0, "session", "export", export
        yield 0, "session", "open", export
        yield 0, "session", "new"
        older = [row["name"] for row in self.json("session", "list")["sessions"] if row["notes"]]
        yield 0, "session", "delete", older[0], "--force"
        self.call("index", self.dump)
        yield 1, "index", "--remove", self.dump, self.words("gone")
        yield 0, "session", "open", export

    def ask(self, form, status, *args):
        has_action = args[:1] in [("eval",), ("session",)]
        name = " ".join(args[: 1 + has_action]) or "(none)"
        is_refused = form == ("csv" if name in ("report", "why") else "sarif")
        if is_refused:
            return []
        done = self.call("--format", form, *args, status=status)
        return [Printed(name, done.stdout, done.stderr)]

    def tour(self, *forms):
        """What each command printed, by format."""
        printed = {form: [] for form in forms}
        self.make_history()
        self.make_files()
        for question in self.questions():
            for form in forms:
                printed[form] += self.ask(form, *question)
        for form in forms:
            for chore in self.chores(form) if form != "sarif" else ():
                printed[form] += self.ask(form, *chore)

        # With no compiler, the demo is quick.
        path, self.env["PATH"] = self.env["PATH"], str(self.home / "tmp")
        for form in forms:
            printed[form] += self.ask(form, 0, "demo")
        self.env["PATH"] = path
        return printed
