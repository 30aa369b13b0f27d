"""What recording costs, as a ratio to the same command without culprit, and as the calls grow.

Usage: CULPRIT=build/culprit python3 -m bench.recording
"""
import os
import random
import subprocess
import tempfile
from pathlib import Path

from bench.measure import measure, median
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
WIDE_FUNCTIONS, WIDE_TESTS, CALLS_IN_A_TEST = 50_000, 2_000, 10


def compare(title, command, env, folder, *options):
    """The two take turns, so that a busy spell of the machine falls on both."""
    recorded = [CULPRIT, "run", "--quiet", *options, "--", *command]
    pairs = [(measure(command, env, folder), measure(recorded, env, folder)) for _ in range(3)]
    before, after = sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)[1]
    print(
        f"{title:<52}{before.seconds:8.2f}{after.seconds:10.2f}"
        f"{after.seconds / before.seconds:7.2f}{after.megabytes:7.0f}",
        flush=True,
    )


def run_quietly(argv, env, folder):
    subprocess.run(argv, env=env, cwd=folder, check=True, capture_output=True)


def dense(folder, env):
    (folder / "calc.c").write_text(PARSER_C)
    (folder / "test.c").write_text(TEST_C)
    for level, rounds in (("-O0", ROUNDS), ("-O2", 10 * ROUNDS)):
        run_quietly(["cc", "-g", level, "calc.c", "test.c", "-o", "test"], env, folder)
        compare(f"C parser, {level}, {rounds:,} rounds", ["./test", rounds], env, folder)

    run_quietly(["git", "init"], env, folder)
    script = ["sh", "-c", f"cc -O2 calc.c test.c -o test && ./test {ROUNDS}"]
    compare("  with --full-stacks and its build", script, env, folder, "--full-stacks")

    (folder / "calc.py").write_text(PARSER_PY)
    (folder / "test_calc.py").write_text(TEST_PY)
    command = ["sh", "-c", "python3 -m unittest 2>&1"]
    for rounds in (ROUNDS // 200, ROUNDS // 20):
        title = f"Python parser, {rounds:,} rounds"
        compare(title, command, {**env, "ROUNDS": str(rounds)}, folder)


def suite(folder, env):
    """Programs that make starts in turn, and the sample project with its build."""
    (folder / "calc.c").write_text(PARSER_C)
    (folder / "test.c").write_text(TEST_C)
    (folder / "Makefile").write_text("check:\n" + f"\t./test {ROUNDS // 50}; true\n" * 100)
    run_quietly(["cc", "-g", "calc.c", "test.c", "-o", "test"], env, folder)
    compare("A suite of 100 programs", ["make", "check"], env, folder)

    run_quietly([CULPRIT, "demo", "sample"], env, folder)
    rebuild = ["sh", "-c", "for i in 1 2 3; do make clean check; done 2>&1; true"]
    compare("The sample project, built and tested three times", rebuild, env, folder / "sample")


def write_wide(folder, functions, tests):
    """Each test calls a few functions from all over the program. Assembly is quick to build."""
    lines = ['.section .note.GNU-stack, ""', ".text"]

    def define(name, body):
        lines.extend([f".globl {name}", f".type {name}, @function", f"{name}: .cfi_startproc"])
        lines.extend([*body, "ret", ".cfi_endproc", f".size {name}, . - {name}"])

    for i in range(functions):
        define(f"f{i}", [".skip 60, 0x90"])
    chance = random.Random(1)
    for i in range(tests):
        callees = chance.sample(range(functions), CALLS_IN_A_TEST)
        define(f"test_{i}", [f"call f{n}" for n in callees])
    define("main", [f"call test_{i}" for i in range(tests)] + ["xor %eax, %eax"])
    (folder / "wide.s").write_text("\n".join(lines) + "\n")


def wide(folder, env):
    """What recording adds must follow the hits, and not the functions times the tests."""
    print(f"\n{'CPU seconds added':<52}    hits     added  microseconds a hit")
    for functions, tests in (
        (WIDE_FUNCTIONS // 10, WIDE_TESTS),
        (WIDE_FUNCTIONS, WIDE_TESTS // 10),
        (WIDE_FUNCTIONS, WIDE_TESTS),
    ):
        write_wide(folder, functions, tests)
        run_quietly(["cc", "-g", "wide.s", "-o", "wide"], env, folder)
        command = [CULPRIT, "run", "--quiet", "--case", "test_*", "./wide"]
        plain = median(["./wide"], env, folder)
        added = median(command, env, folder, runs=3).seconds - plain.seconds
        hits = tests * (CALLS_IN_A_TEST + 1)
        title = f"{functions:,} functions, {tests:,} tests"
        print(f"{title:<52}{hits:8}{added:10.2f}{added / hits * 1e6:7.0f}", flush=True)


def main():
    print(f"{'CPU seconds; peak megabytes when recorded':<52}   plain  recorded  ratio     MB")
    with tempfile.TemporaryDirectory(prefix="culprit-bench-") as scratch:
        env = {"PATH": os.environ["PATH"], "HOME": scratch}
        for part in (suite, dense, wide):
            folder = Path(scratch) / part.__name__
            folder.mkdir()
            part(folder, env)


if __name__ == "__main__":
    main()
