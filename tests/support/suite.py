"""A project in the shell's language whose tests take milliseconds, for "why" and "bisect"."""
import json

from support.case import Case

# It "builds" by reading src/, and reports each file of tests/ in TAP.
CHECK = """\
echo >> "$HOME/ran"
for file in src/*; do . "./$file"; done
count=0 status=0
for file in tests/*; do
    count=$((count + 1))
    if (. "./$file"); then echo "ok $count - $file"
    else echo "not ok $count - $file"; status=1; fi
done
echo "1..$count"
exit $status
"""

COMMAND = ("sh", "check.sh")


def library(**bodies):
    """A function for each body, so far apart that no two share a hunk's context."""
    gap = "\n" * 7
    return "".join(f"{name}() {{\n    {body}\n}}\n{gap}" for name, body in bodies.items())


def findings(verdict, kind):
    return [finding for finding in verdict["findings"] if finding["kind"] == kind]


class SuiteCase(Case):
    def ask(self, *args, command=COMMAND, **keywords):
        words = ["--", *command] if command else []
        return json.loads(self.text(*args, "--format", "json", *words, **keywords))

    def runs(self):
        """How often the suite has started."""
        path = self.home / "ran"
        return len(path.read_text()) if path.exists() else 0
