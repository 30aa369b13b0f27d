"""The results of any program that speaks TAP."""
from support.runners import RunnerCase


class Tap(RunnerCase):
    def test_points_directives_and_diagnostics(self):
        answer = self.read_output(
            [
                "1..4",
                "ok 1 - square",
                "not ok 2 - oblong",
                "# tests/shape.c:9: expected 6, got 4",
                "ok 3 - circle # SKIP no pi",
                "not ok 4 - cube # TODO",
            ]
        )
        self.assert_counts(answer, passed=1, failed=1, skipped=2)
        self.assert_failure(answer, "oblong", runner="TAP", path="tests/shape.c", line=9)
