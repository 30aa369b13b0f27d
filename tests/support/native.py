"""A small C project with one fault, and a way to record it."""
import subprocess
from collections import namedtuple
from urllib.parse import unquote

from support.case import PATIENCE, Case

# area() is right for a square, and wrong for any other rectangle.
HEADER = """
#ifdef __cplusplus
extern "C" {
#endif
int area(int width, int height);
int perimeter(int width, int height);
int volume(int side);
int peek(int *at);
int settle(void);
#ifdef __cplusplus
}
#endif
"""
LIBRARY = """
#include "shape.h"
static int times(int a, int b) { return a * b; }
static int plus(int a, int b) { return a + b; }
static int load(int *at) { return *(volatile int *)at; }
static int spin(void) { for (volatile int on = 1; on;) continue; return 0; }
int area(int width, int height) { return times(width, width) + 0 * height; }
int perimeter(int width, int height) { return times(2, plus(width, height)); }
int volume(int side) { return times(side, area(side, side)); }
int peek(int *at) { return load(at) + 1; }
int settle(void) { return spin() + 1; }
"""

INCLUDES = "".join(
    f"#include <{name}.h>\n"
    for name in "dlfcn pthread setjmp signal stdio stdlib unistd sys/wait sys/resource".split()
)

Test = namedtuple("Test", "verdict stacks crash", defaults=[None])

AREA = {"area;times"}
PERIMETER = {"perimeter;plus", "perimeter;times"}
CRASHED = Test("fail", {"peek;load"}, "peek;load")
HUNG = Test("fail", {"settle;spin"}, "settle;spin")


def program(condition):
    """A test program that passes if the condition holds."""
    return f'#include "shape.h"\nint main(void) {{ return !({condition}); }}\n'


def read_stacks(path):
    """Each test by name; a second of one name gets a +. Frames of src/shape.c lose their path."""
    tests = {}
    for line in path.read_text().replace("src/shape.c:", "").splitlines():
        fields = line.split("\t")
        if fields[0] == "test":
            name = unquote(fields[2])
            while name in tests:
                name += "+"
            tests[name] = Test(fields[1], set())
        elif fields[0] == "crash":
            tests[name] = tests[name]._replace(crash=fields[1])
        elif not line.startswith("#"):
            tests[name].stacks.add(line)
    return tests


class NativeCase(Case):
    def setUp(self):
        super().setUp()
        self.write("src/shape.h", HEADER)
        self.write("src/shape.c", LIBRARY)

    def shell(self, script):
        """Runs a script without culprit."""
        subprocess.run(
            ["sh", "-ec", script],
            cwd=self.folder,
            env=self.env,
            check=True,
            capture_output=True,
            timeout=PATIENCE,
        )

    def record(self, script, *options, status=1, **env):
        """Runs a script under culprit, keeps what was printed in self.done, and gives the tests."""
        output = self.home / "out.stacks"
        self.done = self.run_culprit(
            "run", "--output", output, *options, "--", "sh", "-c", script, status=status, **env
        )
        return read_stacks(output)

    def record_program(self, source, *options, build="cc", libraries="", name="t.c", status=1):
        """Builds tests/t from the source and the library, and records it."""
        self.write(f"tests/{name}", source)
        return self.record(
            f"cc -c src/shape.c && {build} -Isrc -o tests/t tests/{name} shape.o {libraries}"
            " && tests/t",
            *options,
            status=status,
        )

    def only(self, body, *options, before="", **how):
        source = f'{INCLUDES}#include "shape.h"\n{before}\nint main(void) {{ {body} }}\n'
        [test] = self.record_program(source, *options, **how).values()
        return test

    def product(self, source, build="cc", name="p.c", status=0):
        """The stacks of a program that is all product, without its path."""
        self.write(f"src/{name}", source)
        [test] = self.record(f"{build} -o p src/{name} && ./p", status=status).values()
        return {stack.replace(f"src/{name}:", "") for stack in test.stacks}

    def assert_advised(self, *words):
        for word in words:
            self.assertIn(word, self.done.stderr)
