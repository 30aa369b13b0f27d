"""What src/binary/image.h reads from built programs, against their sources and binutils."""
import os
import platform
import re
import shutil
import subprocess
import unittest
from collections import namedtuple
from pathlib import Path

from support.case import CULPRIT, PATIENCE, Case

INSPECT = Path(CULPRIT).parent / "tests/binary/inspect"

Site = namedtuple("Site", "address symbol name path line outer")

# It stops in a signal's handler, which a function that the C library calls back has raised.
C_SOURCE = """#include <signal.h>
#include <stdlib.h>
#include "twice.h"
#define APART __attribute__((noinline))
__attribute__((cold)) APART static void give_up(int n) { exit(n); }
APART static void handle(int signal) { if (signal) __builtin_trap(); }
APART static int compare(const void *a, const void *b) { return raise(SIGUSR1) + (a < b); }
INLINE int order(int *list) { qsort(list, 2, sizeof *list, compare); return list[0]; }
APART int work(int n) { int list[n + 1]; list[0] = list[1] = n; return order(list) + 1; }
int main(int count, char **words) {
    if (count > 5) { signal(SIGUSR2, handle); give_up(atoi(words[1])); }
    signal(SIGUSR1, handle);
    return twice(work(count)) > 9;
}
"""
C_HEADER = """#define INLINE static inline __attribute__((always_inline))
INLINE int twice(int n) { return n + rand(); }
"""
C_FUNCTIONS = {
    ("give_up", "src/a.c", 5),
    ("handle", "src/a.c", 6),
    ("compare", "src/a.c", 7),
    ("order", "src/a.c", 8),
    ("work", "src/a.c", 9),
    ("main", "src/a.c", 10),
    ("twice", "src/twice.h", 2),
}
C_STACK = ["handle", "compare", "order", "work", "main"]

MUSL_SOURCE = """#include <assert.h>
#include <signal.h>
#include <string.h>
static void handle(int signal) { if (signal) __builtin_trap(); }
__attribute__((noinline)) int work(const char *text) { int n = 0; FAULT; return n + 1; }
int main(int count, char **words) {
    signal(SIGABRT, handle);
    signal(SIGSEGV, handle);
    return work((char *)0 + count) > 9;
}
"""

CXX_SOURCE = """#include <vector>
namespace shop {
template <class T> struct Cart {
    std::vector<T> items;
    void add(T item) { items.push_back(item); }
};
}
int main(int count, char **) {
    auto fill = [](int n) { shop::Cart<int>().add(n); shop::Cart<long>().add(n); };
    fill(count);
}
"""

GO_MAIN = """package main
import ("ex.org/dep"; "ex.org/m/shape")
func main() { dep.Call(func() { println(shape.Area(2), shape.Same(1), shape.Same("")) }) }
"""
GO_SHAPE = """package shape
var sink [2]int
func stop()
func last(n int) int { stop(); return n }
//go:noinline
func large(n int) int { var room [9000]int; room[n] = n; return last(n) + room[sink[0]] }
//go:noinline
func Area(n int) int { var room [40]int; room[n] = n; return large(n) + room[sink[1]] }
//go:noinline
func Same[T any](value T) T { return value }
"""
GO_DEPENDENCY = "package dep\n//go:noinline\nfunc Call(f func()) { f() }"
GO_STOP = "\nTEXT ·stop(SB),4,$0-0; UD2; RET\n"

RUST_SOURCE = """#[path = "../vendor/dep/lib.rs"] mod dep;
fn same<T>(value: T) -> T { value }
fn stop() { unsafe { std::arch::asm!("ud2") } }
fn main() { dep::call(|| { same(1); same(""); stop() }) }
"""


def read_site(address, symbol, name, path, line, outer):
    return Site(int(address, 16), symbol, name, path, int(line), outer)


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


@unittest.skipUnless(platform.machine() == "x86_64", "only x86-64 is read")
@needs("gcc", "objdump")
class ImageCase(Case):
    def call(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, timeout=PATIENCE
        )
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout.decode()

    def inspect(self, verb, *more, program="app", root=None):
        answer = self.call(INSPECT, verb, root or self.folder, self.folder / program, *more)
        return answer.splitlines()

    def sites(self, kind="described"):
        """Each is checked to be where objdump finds an instruction."""
        found, *rows = self.inspect("sites")
        self.assertEqual(found, kind)
        sites = [read_site(*row.split("\t")) for row in rows]
        addresses = [site.address for site in sites]
        self.assertEqual(addresses, sorted(set(addresses)))
        self.assertEqual(set(addresses) - set(self.instructions(addresses[-1])), set())
        return sites

    def instructions(self, last):
        listing = self.call("objdump", "-dw", f"--stop-address={last + 16}", "app")
        rows = re.findall(r"^ +([0-9a-f]+):\t.*\t(.*)", listing, re.M)
        return {int(address, 16): text for address, text in rows}

    def assert_survives_damage(self, rounds):
        self.assertGreater(int(self.inspect("damage", str(rounds))[0]), 0)


class C(ImageCase):
    def build(self, command):
        self.write("src/a.c", C_SOURCE)
        self.write("src/twice.h", C_HEADER)
        self.call(*command.split(), "src/a.c", "-o", "app")

    def assert_described(self):
        sites = self.sites()
        self.assertEqual({(site.symbol, site.path, site.line) for site in sites}, C_FUNCTIONS)
        inlined = {(site.symbol, site.outer) for site in sites if site.outer}
        self.assertEqual(inlined, {("order", "work"), ("twice", "main")})
        self.assertEqual([site.symbol for site in sites].count("main"), 1)
        self.assertEqual(self.inspect("stack"), C_STACK)

    def assert_each_described(self, *commands):
        for command in commands:
            with self.subTest(command):
                self.build(command)
                self.assert_described()

    def test_gcc(self):
        self.assert_each_described(
            "gcc -O0 -gdwarf-4 -no-pie",
            "gcc -O2 -gdwarf-5 -gz",
            "gcc -O2 -g -flto",
            "gcc -O2 -g -gsplit-dwarf",
            "gcc -O0 -g -fno-asynchronous-unwind-tables",
            f"gcc -O2 -g -ffile-prefix-map={self.folder}=.",
        )

    @needs("clang")
    def test_clang(self):
        self.assert_each_described("clang -O0 -gdwarf-5", "clang -O2 -gdwarf-4")

    @needs("musl-gcc")
    def test_a_stack_is_read_through_a_library_without_call_frame_information(self):
        self.write("a.c", MUSL_SOURCE)
        for flags in (["-O0"], ["-O2", "-static"]):
            for fault in ("assert(!text)", "n = strlen(text)"):
                with self.subTest(flags=flags, fault=fault):
                    self.call("musl-gcc", "-g", *flags, f"-DFAULT={fault}", "a.c", "-o", "app")
                    self.assertEqual(self.inspect("stack"), ["handle", "work", "main"])

    def test_a_source_without_debugging_information_is_noticed_among_others(self):
        self.write("plain.c", "int plain(void) { return 1; }")
        self.call("gcc", "-c", "plain.c")
        self.build("gcc -g plain.o")
        self.assertIn(("plain", ""), [(site.symbol, site.path) for site in self.sites("symbols")])

        # Now it is a library's.
        (self.folder / "plain.c").unlink()
        self.assert_described()

    def test_a_linked_debug_file_counts_only_if_it_is_of_the_same_build(self):
        self.build("gcc -O2 -g")
        self.call("objcopy", "--only-keep-debug", "app", "app.debug")
        self.call("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
        self.assert_described()
        self.call("gcc", "-O0", "-g", "src/a.c", "-o", "app.debug")
        self.assertEqual(self.inspect("sites"), ["stripped"])

    def test_symbols_alone_give_the_functions_that_are_not_inlined(self):
        self.build("gcc -O2")
        listed = re.findall(r"^(\w+) [tT] (\w+)(?!\S*\.cold)\S*$", self.call("nm", "app"), re.M)
        own = {"give_up", "handle", "compare", "work", "main"}
        self.assertEqual(
            {(site.address, site.symbol) for site in self.sites("symbols")},
            {(int(address, 16), name) for address, name in listed if name in own},
        )
        self.assertEqual(self.inspect("stack"), ["handle", "compare", "work", "main"])

    def test_another_projects_program_is_foreign(self):
        self.build("gcc -g")
        self.assertEqual(self.inspect("sites", root=self.home / "tmp"), ["foreign"])
        self.assertEqual(self.inspect("sites", program=shutil.which("objdump")), ["foreign"])
        self.assertEqual(self.inspect("sites", program="src/a.c"), ["no image"])

    def test_damage(self):
        self.build("gcc -O2 -g")
        self.assert_survives_damage(300)

    @needs("g++")
    def test_the_instances_of_a_template_and_a_lambda_but_not_the_librarys_code(self):
        self.write("a.cc", CXX_SOURCE)
        self.call("g++", "-g", "a.cc", "-o", "app")
        self.assertCountEqual(
            [(site.name or site.symbol, site.line) for site in self.sites()],
            [
                ("main", 8),
                ("main::{lambda}::operator()", 9),
                ("shop::Cart::add", 5),
                ("shop::Cart::add", 5),
            ],
        )


@needs("go")
class Go(ImageCase):
    def build(self, *flags):
        self.env["GOCACHE"] = os.environ.get("GOCACHE", str(self.home / "cache"))
        self.write("go.mod", ["module ex.org/m", "go 1.18", "require ex.org/dep v1.0.0"])
        self.write("vendor/modules.txt", ["# ex.org/dep v1.0.0", "## explicit", "ex.org/dep"])
        self.write("vendor/ex.org/dep/dep.go", GO_DEPENDENCY)
        self.write("main.go", GO_MAIN)
        self.write("shape/shape.go", GO_SHAPE)
        self.write("shape/stop.s", GO_STOP)
        self.write("error.go", "package main")  # the runtime has one too
        self.call("go", "build", "-o", "app", "-ldflags=-s -w", *flags)

    def assert_described(self):
        sites = self.sites()
        shape = "ex.org/m/shape."
        self.assertEqual(
            {(site.symbol, site.path, site.line, site.outer) for site in sites},
            {
                ("main.main", "main.go", 3, ""),
                ("main.main.func1", "main.go", 3, ""),
                (shape + "last", "shape/shape.go", 4, shape + "large"),
                (shape + "large", "shape/shape.go", 6, ""),
                (shape + "Area", "shape/shape.go", 8, ""),
                (shape + "Same[...]", "shape/shape.go", 10, ""),
                (shape + "stop", "shape/stop.s", 2, ""),
            },
        )
        self.assertEqual(
            self.inspect("stack"),
            [shape + name for name in ("stop", "last", "large", "Area")]
            + ["main.main.func1", "main.main"],
        )

        # Frames of three sizes have three kinds of check, which all end in this jump.
        code = self.instructions(sites[-1].address)
        before = dict(zip(list(code)[1:], code.values()))
        for name in ("main.main", shape + "Area", shape + "large"):
            (address,) = [site.address for site in sites if site.symbol == name]
            self.assertRegex(before[address], "^jbe ")
            self.assertEqual(self.inspect("symbol", name), [f"{address:x}"])

    def test_a_stripped_program(self):
        self.build()
        self.assert_described()
        self.assertEqual(self.inspect("sites", root=self.home / "tmp"), ["foreign"])
        self.assert_survives_damage(16)

        # As -trimpath does, but without building the runtime again.
        trim = f"ex.org/m/...=-trimpath={self.folder}=>ex.org/m"
        self.build(f"-gcflags={trim}", f"-asmflags={trim}")
        self.assertIn(b"\0ex.org/m/shape/shape.go\0", (self.folder / "app").read_bytes())
        self.assert_described()


@needs("rustc")
class Rust(ImageCase):
    def test_instances_and_closures_but_not_a_vendored_crate(self):
        self.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        self.write("src/main.rs", RUST_SOURCE)
        self.write("vendor/dep/lib.rs", "pub fn call(f: impl Fn()) { f() }")
        self.write("vendor/dep/.cargo-checksum.json", "{}")
        self.call("rustc", "-g", "-Cprefer-dynamic", "-Crpath", "--crate-name=app", "src/main.rs")
        sites = self.sites()
        self.assertCountEqual(
            [(site.path, site.line) for site in sites],
            [("src/main.rs", line) for line in (2, 2, 3, 4, 4)],
        )
        names = {site.symbol: site.name for site in sites}
        stack = [names[symbol] for symbol in self.inspect("stack")]
        self.assertRegex(" ".join(stack), r"^app::stop app::main::\{+closure\S+ app::main$")
