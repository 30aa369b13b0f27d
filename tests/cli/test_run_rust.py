"""The stacks and verdicts of cargo test."""
import json
import os
from pathlib import Path

from support.native import NativeCase, Test, read_stacks

LIBRARY = """
fn times(a: i32, b: i32) -> i32 { a * b }
fn plus(a: i32, b: i32) -> i32 { a + b }
/// ```
/// assert_eq!(shape::area(2, 3), 5);
/// ```
pub fn area(a: i32, b: i32) -> i32 { times(a, b) }
pub fn sum(n: i32) -> i32 { let mut s = 0; for _ in 0..n { s = plus(s, 1) } s }
fn load(l: &[i32]) -> i32 { l[0] }
/// ```should_panic
/// shape::peek(&[]);
/// ```
pub fn peek(l: &[i32]) -> i32 { load(l) }

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    #[test] fn an_area_with_a_long_name() { assert_eq!(area(2, 3), 5) }
    #[test] fn crashes() { peek(&[]); }
    #[test] #[should_panic] fn panics() { peek(&[]); }
    #[test] #[should_panic] fn stays_calm() { sum(1); }
    #[test] fn errs() -> Result<(), i32> { Err(sum(1)) }
    #[test] #[ignore] fn slow() {}
    #[test] fn spawns() { std::thread::spawn(|| area(1, 1)).join().unwrap(); }

    static ARRIVED: AtomicU32 = AtomicU32::new(0);
    fn meet() {
        ARRIVED.fetch_add(1, SeqCst);
        while ARRIVED.load(SeqCst) < 2 { std::thread::sleep(std::time::Duration::from_millis(1)) }
    }
    #[test] fn meets_a() { meet(); area(1, 1); }
    #[test] fn meets_b() { meet(); sum(1); }
    MANY
}
""".replace("MANY", "\n".join(f"#[test] fn sum_{i}() {{ sum(100000); }}" for i in range(30)))
AREA = {"area;times"}
SUM = {"sum;plus"}
PEEK = {"peek;load"}


class Cargo(NativeCase):
    def setUp(self):
        super().setUp()
        self.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        self.env["CARGO_PROFILE_TEST_BUILD_OVERRIDE_DEBUG"] = "true"
        self.write(
            "Cargo.toml", ["[package]", 'name = "shape"', 'version = "0.1.0"', 'edition = "2021"']
        )
        self.maxDiff = None

    def cargo_test(self, *options):
        output = self.home / "out.stacks"
        command = ("cargo", "test", *options)
        done = self.run_culprit(
            "run", "--format", "json", "--output", output, "--", *command, status=101
        )
        output.write_text(output.read_text().replace("src/lib.rs:shape::", ""))
        tests = read_stacks(output)
        failed = {failure["name"] for failure in json.loads(done.stdout)["failures"]}
        self.assertEqual({name for name in tests if tests[name].verdict == "fail"}, failed)
        return tests

    def test_each_kind_of_test_has_its_own_stacks_and_verdict(self):
        self.write("src/lib.rs", LIBRARY)
        self.write("build.rs", "fn main() {}\n")
        self.write("tests/outer.rs", "#[test] fn outer() { shape::area(1, 1); }\n")
        unit = {
            "tests::an_area_with_a_long_name": Test("fail", AREA),
            "tests::crashes": Test("fail", PEEK, "peek;load"),
            "tests::panics": Test("pass", PEEK),
            "tests::stays_calm": Test("fail", SUM),
            "tests::errs": Test("fail", SUM),
            "tests::spawns": Test("pass", AREA),
            **{f"tests::sum_{i}": Test("pass", SUM) for i in range(30)},
        }
        others = {
            "tests::meets_a": Test("pass", AREA),
            "tests::meets_b": Test("pass", SUM),
            "outer": Test("pass", AREA),
            "src/lib.rs - area": Test("fail", AREA),
            "src/lib.rs - peek": Test("pass", PEEK),
        }
        self.assertEqual(self.cargo_test("--no-fail-fast", "--", "--test-threads=8"), unit | others)
        self.assertEqual(
            self.cargo_test("-q", "--lib", "--", "--test-threads=1", "--skip", "meets"), unit
        )

    def test_nextest_puts_the_binary_before_each_name(self):
        """A script stands in for it, and prints what nextest 0.9 does."""
        self.write("src/lib.rs", "pub fn one() -> i32 { 1 }\n")
        self.write("tests/two-words.rs", "#[test] fn a() { assert_eq!(shape::one(), 2) }\n")
        script = [
            "target/debug/deps/two_words-*[0-9a-f][0-9a-f] --exact a --nocapture >/dev/null 2>&1",
            "echo '        FAIL [   0.004s] (1/1) shape::two-words a'",
            "exit 1",
        ]
        self.write("cargo-nextest", script)
        self.shell("cargo test --no-run --test two-words")
        self.assertEqual(
            self.record("sh cargo-nextest"),
            {"shape::two-words a": Test("fail", {"src/lib.rs:shape::one"})},
        )

    def test_a_test_that_kills_its_program_has_failed(self):
        source = [
            "pub fn stop() { std::process::abort() }",
            "#[test] fn a() {}",
            "#[test] fn b() { stop() }",
        ]
        self.write("src/lib.rs", source)
        self.assertEqual(
            self.cargo_test("--lib", "--", "--test-threads=1"),
            {"a": Test("pass", set()), "b": Test("fail", {"stop"}, "stop")},
        )
