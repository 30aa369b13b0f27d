"""Ranking a log, as a ratio to lnav's indexing of the same files, and as the input grows.

Usage: CULPRIT=build/culprit python3 -m bench.logs [MEGABYTES...]
"""
import json
import os
import random
import string
import sys
import tempfile
from pathlib import Path

from bench.measure import median
from support.case import CULPRIT

SIZES = (20, 200)
LNAV_MEGABYTES = 200
CAUSE = "cannot renew the lease: connection refused"
SHAPES = 3000
BATCH = 10_000


def new_shapes(rng):
    """Each has a place for a number and for a name, which no mask hides."""
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(2000)]
    shapes = []
    for _ in range(SHAPES):
        rest = rng.choices(words, k=rng.randint(4, 10)) + ["{0}", "{1}"]
        rng.shuffle(rest)
        shapes.append(" ".join([rng.choice(words), *rest]))
    return words, shapes


def write_log(path, megabytes, failed):
    """No two lines are equal. Each thread mostly walks through the shapes in order."""
    words, shapes = new_shapes(random.Random(1))
    rng = random.Random(failed)
    places, count = [0] * 8, 0
    with open(path, "w") as log:
        while log.tell() < megabytes * 1e6:
            lines = []
            for count in range(count + 1, count + BATCH + 1):
                bits = rng.getrandbits(48)
                thread = bits & 7
                places[thread] = (places[thread] + 1 if bits & 0xF8 else bits >> 8) % SHAPES
                name = words[(bits >> 20) % len(words)] + words[(bits >> 32) % len(words)]
                seconds = count // 1000
                lines.append(
                    f"2026-03-01 {seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},"
                    f"{count % 1000:03} [worker-{thread}] INFO  org.shop.Till - "
                    f"{shapes[places[thread]].format(count, name)}\n"
                )
            log.writelines(lines)
            if failed and count == BATCH:
                log.write(lines[-1].partition(" - ")[0] + f" - {CAUSE}\n")


def rank(megabytes, scratch):
    failed, passed = scratch / "failed.log", scratch / "passed.log"
    write_log(failed, megabytes / 2, True)
    write_log(passed, megabytes / 2, False)
    env = {**os.environ, "HOME": str(scratch)}
    runs = 3 if megabytes <= LNAV_MEGABYTES else 1
    argv = [CULPRIT, "log", failed, "--passed", passed, "--format", "json", "--no-session"]
    cost = median(argv, env, runs=runs)
    if json.loads(cost.output)["lines"][0]["message"] != CAUSE:
        raise SystemExit("the cause is not first")

    size = failed.stat().st_size + passed.stat().st_size
    report = f"{size / 1e6:5.0f} MB: {cost.megabytes * 2**20 / size:.2f} bytes of memory a byte"
    if megabytes <= LNAV_MEGABYTES:
        peer = median(["lnav", "-n", "-q", failed, passed], env, runs=runs)
        report += f", {cost.seconds / peer.seconds:.2f} times lnav's time"
    print(report, flush=True)
    return size, cost.seconds


def main(*sizes):
    with tempfile.TemporaryDirectory() as name:
        costs = [rank(int(size), Path(name)) for size in sizes or SIZES]
    for (size, seconds), (more, longer) in zip(costs, costs[1:]):
        print(f"{more / size:.1f} times the input: {longer / seconds:.1f} times the time")


if __name__ == "__main__":
    main(*sys.argv[1:])
