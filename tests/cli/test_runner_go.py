"""The results of go test."""
import json

from support.runners import RunnerCase

SHAPE = ["package shape", "func At(l []int, i int) int { return l[i] }"]
TESTS = [
    "package shape",
    'import ("fmt"; "testing")',
    "func TestArea(t *testing.T) {",
    '    t.Log("starting")',
    '    t.Errorf("got %d,\\nwant 6", 4)',
    "}",
    "func TestAreaOfSquare(t *testing.T) {}",
    "func TestCircle(t *testing.T) { t.Skip() }",
    "func TestSides(t *testing.T) {",
    '    for _, name := range []string{"a (1)", "a", "b"} {',
    "        name := name",
    "        t.Run(name, func(t *testing.T) {",
    "            t.Parallel()",
    '            if name != "a" { t.Fatal("bad", name) }',
    "        })",
    "    }",
    "}",
    "func ExampleAt() { fmt.Println(1)",
    "    // Output: 2",
    "}",
]


class Go(RunnerCase):
    def setUp(self):
        super().setUp()
        self.env["GOFLAGS"] = "-vet=off"
        self.write("go.mod", ["module ex.org/m", "go 1.19"])
        self.write("shape/shape.go", SHAPE)

    def test_each_form_and_the_selection(self):
        self.write("shape/shape_test.go", TESTS)
        self.write("Makefile", "check: ; go test -v ./...\n")
        for command, status, passed, skipped in (
            (["go", "test", "./..."], 1, 2, 0),  # only the recording has the passes
            (["go", "test", "-json", "-run", ".", "./..."], 1, 2, 1),
            (["make", "check"], 2, 2, 1),
        ):
            answer = self.run_tests(*command, status=status)
            self.assert_counts(answer, passed=passed, failed=4, skipped=skipped)
            self.assert_failure(
                answer,
                "ex.org/m/shape.TestArea",
                message="got 4, want 6",
                path="shape/shape_test.go",
                line=5,
            )
            self.assert_failure(answer, "ex.org/m/shape.TestSides/a_(1)", message="bad a (1)")
            self.assert_failure(answer, "ex.org/m/shape.TestSides/b", message="bad b")
            self.assert_failure(answer, "ex.org/m/shape.ExampleAt", message="got: 1 want: 2")
            if skipped:
                self.assert_selects(answer, status=status)

    def test_a_panic_beside_a_package_that_does_not_build(self):
        test = ["package shape", 'import "testing"', "func TestAt(t *testing.T) { At(nil, 3) }"]
        self.write("shape/shape_test.go", test)
        self.write("odd/odd.go", ["package odd", "var Y = x"])
        self.write("odd/odd_test.go", ["package odd"])
        answer = self.run_tests("sh", "-c", "! go test ./...; exit 1")
        self.assert_failure(answer, "ex.org/m/shape.TestAt", path="shape/shape.go", line=2)
        self.assert_failure(answer, "ex.org/m/odd", signature="undefined: x in odd.go", line=2)

        answer = self.run_tests("sh", "-c", "! go test ./odd; exit 1")
        self.assert_failure(answer, "the build", signature="undefined: x in odd.go", line=2)

    def test_the_test_that_was_running_at_a_timeout_fails(self):
        answer = self.read_output(
            [
                "--- FAIL: TestFirst (0.00s)",
                "    a_test.go:4: got 1",
                "panic: test timed out after 1s",
                "\trunning tests:",
                "\t\tTestSlow (1s)",
                "",
                "goroutine 5 [running]:",
                "FAIL\tm\t1.004s",
            ]
        )
        self.assert_failure(answer, "m.TestFirst", signature="assertion")
        self.assert_failure(answer, "m.TestSlow", signature="timeout")

    def test_a_compile_error_within_json(self):
        events = [
            {"ImportPath": "m", "Action": "build-output", "Output": "# m\n"},
            {"ImportPath": "m", "Action": "build-output", "Output": "./a.go:2:9: undefined: x\n"},
            {"Action": "output", "Package": "m", "Output": "FAIL\tm [build failed]\n"},
        ]
        answer = self.read_output([json.dumps(event) for event in events])
        self.assert_failure(answer, "the build", signature="undefined: x in a.go")
        self.assertIsNone(answer["only_failing"])

    def test_a_panic_after_the_verdicts_of_a_subtest_and_its_parent_is_the_subtests(self):
        lines = [
            "--- FAIL: TestAt/empty (0.00s)",
            "--- FAIL: TestAt (0.00s)",
            "panic: no side [recovered, repanicked]",
            "",
            "goroutine 8 [running]:",
            "m.At(...)",
            "\tshape/shape.go:2",
            "FAIL\tm\t0.004s",
        ]
        events = [{"Action": "output", "Package": "m", "Output": f"{line}\n"} for line in lines]
        answer = self.read_output([json.dumps(event) for event in events])
        self.assert_counts(answer, failed=1)
        self.assert_failure(answer, "m.TestAt/empty", path="shape/shape.go", line=2)
