"""Other people's text stays text, in the output of every command in every format."""
import csv
import io
import json
import re
import shlex
import unicodedata
from urllib.parse import unquote_to_bytes

from support.tour import Tour, raw

# For a spreadsheet, GitHub, a browser, a shell, printf, SQL, SARIF and a terminal.
HOSTILE = (
    "=zq{kind}(1) @zq #7 GH-7 www.zq.invalid :zq: <img src=zq> &amp; [zq](zq) *zq* ``zq` | "
    "\"zq', \\ $(touch owned); %s%n {{0}} -- \x1b]2;zq\x07\x1b[7m\x9b\u202e\udcff\x7f"
)

# For the kinds of text that can have more lines than one.
MORE_LINES = "\r\n\n```\n# @zq\t\n=zq"
LONG_KINDS = "command gone issue model note query test".split()

# Each of these must show in each format, or the test would prove nothing about it.
KINDS = "author cell code command file function issue log message note test".split()

FORMATS = ["text", "csv", "markdown", "json", "sarif"]

CODE_BLOCK = re.compile(r"^(`{3,})(?:sh|diff)\n(?:(?! {0,3}\1).*\n)*\1\n", re.M)
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)")
OUR_MARKUP = re.compile(r"^### |^- \*\*[\w ]+:\*\*|<br>")
LIVE = re.compile(r"[@#<>&\[\]*_`~$\\|]|://|www\.|GH-\d|:\w+:")


class HostileText(Tour):
    def words(self, kind):
        return HOSTILE.format(kind=kind) + (MORE_LINES if kind in LONG_KINDS else "")

    def assert_no_controls(self, text, categories=("Cc", "Cf", "Zl", "Zp")):
        found = {letter for letter in text if unicodedata.category(letter) in categories}
        self.assertLessEqual(found, {"\n"})

    def check_text(self, text):
        self.assert_no_controls(text)

    def check_csv(self, text):
        """One table, none of whose cells a spreadsheet would run."""
        self.assert_no_controls(text)
        rows = list(csv.reader(io.StringIO(text), strict=True))
        self.assertLessEqual(len({len(row) for row in rows}), 1)
        for cell in (cell for row in rows for cell in row):
            if not re.fullmatch(r"-[\d.]+(e[-+]\d+)?", cell):
                self.assertNotRegex(cell, r"^\s*[-=+@]")

        # Where the comma is a decimal point, a spreadsheet splits at semicolons.
        self.assertNotIn(";", re.sub(r'"[^"]*"', "", text))

    def check_markdown(self, text):
        """Outside code there is no markup but ours. GitHub sees through an entity or an escape."""
        self.assert_no_controls(text)
        for block in CODE_BLOCK.sub("", text).split("\n\n"):
            rows = [
                re.split(r"(?<!\\)\|", line) if line.startswith("|") else [line]
                for line in block.splitlines()
            ]
            self.assertLessEqual(len({len(row) for row in rows}), 1, block)
            titles = rows[:2] if block.startswith("|") else []
            self.assertNotIn("zq", str(titles))
            for cell in (cell for row in rows[len(titles) :] for cell in row):
                self.assertNotRegex(OUR_MARKUP.sub("", CODE_SPAN.sub(" ", cell)), LIVE)

    def check_json(self, text):
        self.assert_no_controls(text, ["Cc"])
        answer = json.loads(text)
        for command in answer.get("reproduce", []) if isinstance(answer, dict) else []:
            for word in shlex.split(command):
                self.assertTrue("zq" not in word or word.count("zq") >= HOSTILE.count("zq"), word)

    def check_sarif(self, text):
        """No message has a link or a placeholder, and a place is the file's own name as a URI."""
        self.assert_no_controls(text, ["Cc"])
        (run,) = json.loads(text)["runs"]
        for result in run["results"] + run["invocations"][0]["toolExecutionNotifications"]:
            bare = re.sub(r"\\[][\\]|\{\{|\}\}", "", result["message"]["text"])
            self.assertNotRegex(bare, r"[][\\{}]")
            for location in result.get("locations", []):
                uri = location["physicalLocation"]["artifactLocation"]["uri"]
                self.assertRegex(uri, r"\A[\w%./~-]+\Z")
                self.assertIn(b"<img src=zq>", unquote_to_bytes(uri))

    def test_every_command_in_every_format(self):
        printed = self.tour(*FORMATS)
        for form in FORMATS:
            for number, (name, output, errors) in enumerate(printed[form]):
                with self.subTest(form=form, command=name, number=number):
                    getattr(self, f"check_{form}")(output.decode())
                    if name != "run":  # which passes on what the user's command prints
                        self.assert_no_controls(errors.decode())

        for form in FORMATS[:-1]:
            with self.subTest(form=form):
                asked = {each.name.split()[0] for each in printed[form]} | {"report", "why"}
                self.assertEqual(asked, set(self.commands()))
                everything = b"".join(each.output for each in printed[form])
                unseen = [kind for kind in KINDS if raw(f"zq{kind}") not in everything]
                self.assertEqual(unseen, ["test"] if form == "csv" else [], "no table has tests")
        self.assertEqual(list(self.home.rglob("owned")), [])

    def test_the_editor_is_given_a_files_name_as_one_argument(self):
        name = f"-c +{self.words('file')}{MORE_LINES}.c"
        self.repo().commit({name: ["int one;", "int two;"]})
        path = raw(str(self.folder / name))
        expected = {"vi": [b"+2", path], "code": [b"--goto", path + b":2"]}
        for editor, words in expected.items():
            script = self.write(f"../{editor}", ["#!/bin/sh", r'printf "%s\0" "$@" > ../words'])
            (self.folder / script).chmod(0o755)
            output = self.start("blame", "--", name, EDITOR=script) + self.press("j", "e")
            self.assertEqual((self.home / "words").read_bytes().split(b"\0")[:-1], words)
            self.assertNotIn(b"\x1b]2;zq", output)
            self.send("Q")
            self.assertEqual(self.end(), 0)
        self.assertEqual(list(self.home.rglob("owned")), [])
