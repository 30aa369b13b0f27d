"""What recording costs, as a ratio to the same command without culprit, and as the calls grow.

Usage: CULPRIT=build/culprit python3 -m bench.recording
"""
import os
import subprocess
import tempfile
from pathlib import Path

from bench.measure import median
from support.case import CULPRIT

# A recursive-descent parser: a handful of instructions between any two calls.
PARSER_C = r"""
static const char *at;
static long sum(void);
static int peek(void) { return *at; }
static int take(int wanted) { return peek() == wanted ? at++, 1 : 0; }
static long number(void) { long n = 0; while (peek() >= '0') n = n * 10 + *at++ - '0'; return n; }
static long atom(void) { if (!take('(')) return number(); long n = sum(); take(')'); return n; }
static long product(void) { long n = atom(); while (take('*')) n *= atom(); return n; }
static long sum(void) { long n = product(); while (take('+')) n += product(); return n; }
long evaluate(const char *text) { at = text; return sum(); }
"""
TEST_C = r"""
#include <stdlib.h>
long evaluate(const char *text);
int main(int count, char **words)
{
    for (long i = atol(words[count - 1]); i > 0; i--)
        if (evaluate("(1+22)*(333+4*(5+66))+7") != 14198)
            return 1;
}
"""
PARSER_PY = """
class Parser:
    def __init__(self, text): self.text, self.at = text + " ", 0
    def peek(self): return self.text[self.at]
    def take(self, wanted):
        found = self.peek() == wanted
        self.at += found
        return found
    def atom(self):
        if self.take("("): return (self.sum(), self.take(")"))[0]
        start = self.at
        while self.peek().isdigit(): self.at += 1
        return int(self.text[start:self.at])
    def product(self): return self.atom() * (self.product() if self.take("*") else 1)
    def sum(self): return self.product() + (self.sum() if self.take("+") else 0)
"""
TEST_PY = """
import os, unittest
from calc import Parser
class Dense(unittest.TestCase):
    def test(self):
        for _ in range(int(os.environ["ROUNDS"])):
            self.assertEqual(Parser("(1+22)*(333+4*(5+66))+7").sum(), 14198)
"""
ROUNDS = 2_000_000


def compare(title, plain, recorded, env, folder):
    before = median(plain, env, folder, runs=3)
    after = median([CULPRIT, "run", "--quiet", "--", *recorded], env, folder, runs=3)
    print(
        f"{title:<44}{before.seconds:8.2f}{after.seconds:10.2f}"
        f"{after.seconds / before.seconds:7.1f}{after.megabytes:7.0f}",
        flush=True,
    )


def run_quietly(argv, env, folder):
    subprocess.run(argv, env=env, cwd=folder, check=True, capture_output=True)


def dense(folder, env):
    (folder / "calc.c").write_text(PARSER_C)
    (folder / "test.c").write_text(TEST_C)
    for level in ("-O0", "-O2"):
        build = ["cc", level, "calc.c", "test.c", "-o"]
        run_quietly([*build, "plain"], env, folder)
        run_quietly([CULPRIT, "run", "--", *build, "hooked"], env, folder)
        for rounds in (ROUNDS // 10, ROUNDS):
            title = f"C parser, {level}, {rounds:,} rounds"
            compare(title, ["./plain", rounds], ["./hooked", rounds], env, folder)
        title = "  over the same with hooks that do nothing"
        compare(title, ["./hooked", ROUNDS], ["./hooked", ROUNDS], env, folder)

    (folder / "calc.py").write_text(PARSER_PY)
    (folder / "test_calc.py").write_text(TEST_PY)
    command = ["sh", "-c", "python3 -m unittest 2>&1"]
    for rounds in (ROUNDS // 200, ROUNDS // 20):
        title = f"Python parser, {rounds:,} rounds"
        compare(title, command, command, {**env, "ROUNDS": str(rounds)}, folder)


def suite(folder, env):
    """The sample project, which has a process for each test."""
    for name, wrapper in (("plain", []), ("hooked", [CULPRIT, "run", "--"])):
        run_quietly([CULPRIT, "demo", name], env, folder)
        run_quietly(["make", "-C", name, "clean"], env, folder)
        run_quietly([*wrapper, "make"], env, folder / name)

    def check(name, *targets):
        return ["sh", "-c", f"make -C {name} {' '.join(targets)} 2>&1 || true"]

    compare("Sample project: tests", check("plain", "check"), check("hooked", "check"), env, folder)
    rebuild = check("plain", "clean", "check")
    compare("Sample project: build and tests", rebuild, rebuild, env, folder)


def main():
    print(f"{'CPU seconds; peak megabytes when recorded':<44}   plain  recorded  ratio     MB")
    with tempfile.TemporaryDirectory(prefix="culprit-bench-") as scratch:
        env = {"PATH": os.environ["PATH"], "HOME": scratch}
        for part in (suite, dense):
            folder = Path(scratch) / part.__name__
            folder.mkdir()
            part(folder, env)


if __name__ == "__main__":
    main()
