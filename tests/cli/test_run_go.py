"""The stacks and verdicts of go test."""
import json

from support.native import NativeCase, Test, read_stacks

SHAPE = """package shape
type Box struct{ Side int }
//go:noinline
func times(a, b int) int { return a * b }
//go:noinline
func plus(a, b int) int { return a + b }
//go:noinline
func Area(a, b int) int { return times(a, b) }
//go:noinline
func Perimeter(a, b int) int { return times(2, plus(a, b)) }
//go:noinline
func load(b *Box) int { return b.Side }
//go:noinline
func Peek(b *Box) int { return load(b) }
func (Box) Scaler(a int) func(int) int { return func(b int) int { return times(a, b) } }
var Scale func(int) int
func Sum(n int) (sum int) { for i := 0; i < n; i++ { sum = plus(sum, i) }; return }
"""
TESTS = """package shape_test
import ("fmt"; "os"; "os/signal"; "runtime"; "syscall"; "testing"; "time"; . "ex.org/shape.v1")
func TestMain(m *testing.M) { Sum(1); status := m.Run(); Sum(2); os.Exit(status) }
func TestArea(t *testing.T) { if Area(2, 3) != 5 { t.Fatal("wrong") } }
func TestSkipped(t *testing.T) { Area(1, 1); t.Skip() }
func TestRecovered(t *testing.T) { defer func() { recover() }(); Peek(nil) }
func TestClosure(t *testing.T) { Scale = Box{}.Scaler(2); Sum(0); Scale(1) }
func TestOwnTrap(t *testing.T) {
    got := make(chan os.Signal, 1)
    signal.Notify(got, syscall.SIGTRAP)
    Area(1, 1)
    syscall.Kill(os.Getpid(), syscall.SIGTRAP)
    <-got
}
func TestSides(t *testing.T) {
    Area(1, 1)
    t.Run("a b", func(t *testing.T) { Perimeter(1, 1); t.Error("wrong") })
    t.Run("c", func(t *testing.T) {})
}
func TestAfter(t *testing.T) {
    t.Run("first", func(t *testing.T) { Area(1, 1) })
    Area(1, 1)
    done := make(chan int)
    go func() { done <- Sum(3) }()
    <-done
}
func TestParallel(t *testing.T) {
    for i := 0; i < 40; i++ {
        i := i
        t.Run(fmt.Sprint(i), func(t *testing.T) {
            t.Parallel()
            runtime.GC()
            if i%2 == 0 { Area(1, 1) } else { Sum(100000) }
            if i == 7 { t.Error("wrong") }
        })
    }
}
func TestFromGoroutines(t *testing.T) {
    done := make(chan bool)
    for i := 0; i < 50; i++ {
        go func(i int) {
            done <- t.Run(fmt.Sprint(i), func(t *testing.T) { Sum(100000); Area(1, 1) })
        }(i)
    }
    for i := 0; i < 50; i++ { <-done }
}
func TestMeeting(t *testing.T) {
    met, done := make(chan int), make(chan bool)
    go func() { done <- t.Run("sender", func(*testing.T) { met <- 1; Area(1, 1) }) }()
    t.Run("receiver", func(*testing.T) { <-met; time.Sleep(1e6); Area(1, 1) })
    <-done
}
var meeting = make(chan int)
func TestSender(t *testing.T) { t.Parallel(); meeting <- 1; Area(1, 1) }
func TestReceiver(t *testing.T) { t.Parallel(); <-meeting; time.Sleep(1e6); Area(1, 1) }
func FuzzArea(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, a int) { Area(a, a) }) }
func ExampleArea() { fmt.Println(Area(2, 2))
    // Output: 4
}
func ExampleSum() { fmt.Println(Sum(3))
    // Output: 4
}
"""
AREA = {"Area;times"}
SUM = {"Sum;plus"}


class Go(NativeCase):
    def setUp(self):
        super().setUp()
        self.env["GOFLAGS"] = "-vet=off"
        self.write("go.mod", ["module ex.org/shape.v1", "go 1.19"])
        self.write("shape.go", SHAPE)

    def go_test(self, *options):
        """The tests without their package, each stack without its file; and what failed."""
        output = self.home / "out.stacks"
        self.done = self.run_culprit(
            "run", "--format", "json", "--output", output, "--", "go", "test", *options, status=1
        )
        output.write_text(output.read_text().replace("shape.go:", ""))
        tests = read_stacks(output)
        failed = {failure["name"] for failure in json.loads(self.done.stdout)["failures"]}
        self.assertEqual({name for name in tests if tests[name].verdict == "fail"}, failed)
        return {name.removeprefix("ex.org/shape.v1."): test for name, test in tests.items()}

    def test_each_kind_of_test_has_its_own_stacks_and_verdict(self):
        self.write("shape_test.go", TESTS)
        expected = {
            "TestArea": Test("fail", AREA),
            "TestRecovered": Test("pass", {"Peek;load"}),
            "TestClosure": Test("pass", {"Box.Scaler", "Sum", "Box.Scaler.func;times"}),
            "TestOwnTrap": Test("pass", AREA),
            "TestSides/a_b": Test("fail", AREA | {"Perimeter;plus", "Perimeter;times"}),
            "TestSides/c": Test("pass", AREA),
            "TestAfter": Test("pass", AREA | SUM),
            "TestAfter/first": Test("pass", AREA),
            "TestFromGoroutines": Test("pass", set()),
            "TestMeeting": Test("pass", set()),
            "TestSender": Test("pass", AREA),
            "TestReceiver": Test("pass", AREA),
            "FuzzArea": Test("pass", set()),
            "FuzzArea/seed#0": Test("pass", AREA),
            "ExampleArea": Test("pass", AREA),
            "ExampleSum": Test("fail", SUM),
        }
        for i in range(40):
            verdict = "fail" if i == 7 else "pass"
            expected[f"TestParallel/{i}"] = Test(verdict, SUM if i % 2 else AREA)
        for i in range(50):
            expected[f"TestFromGoroutines/{i}"] = Test("pass", SUM | AREA)
        for name in "sender", "receiver":
            expected[f"TestMeeting/{name}"] = Test("pass", AREA)
        self.maxDiff = None
        self.assertEqual(self.go_test("-parallel=8", "./..."), expected)

    def test_a_panic_is_a_crash_and_cached_passes_are_pointed_out(self):
        head = 'package shape\nimport "testing"\n'
        self.write("calm/calm_test.go", head + "func TestCalm(t *testing.T) {}\n")
        self.write(
            "shape_test.go",
            head + "func TestArea(t *testing.T) { Area(1, 1) }\n"
            'func TestPeek(t *testing.T) { t.Run("nil", func(*testing.T) { Peek(nil) }) }\n',
        )
        self.write("idle/idle.go", "package idle\nvar N int\nfunc init() { N++ }\n")
        self.write("idle/idle_test.go", "package idle\n")
        self.shell("go test ./calm")
        crashed = Test("fail", {"Peek;load"}, "Peek;load")
        self.assertEqual(
            self.go_test("./..."), {"TestArea": Test("pass", AREA), "TestPeek/nil": crashed}
        )
        self.assertIn("add -count=1", self.done.stderr)
