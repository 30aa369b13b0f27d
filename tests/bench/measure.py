"""Measures a command's CPU time and peak memory."""
import os
import subprocess
import tempfile
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def measure(argv, env, cwd=None, status=0):
    """The time includes any children. GNU time forks the command, so the peak is its own."""
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as peak:
        child = subprocess.Popen(
            ["time", "-q", "-f", "%M", "-o", peak.name, *map(str, argv)],
            env=env,
            cwd=cwd,
            stdout=output,
            stdin=subprocess.DEVNULL,
        )
        _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            raise SystemExit(f"{argv[0]} {argv[1]} failed with status {child.returncode}")
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024, output.read())


def median(argv, env, cwd=None, runs=5, before=lambda: None):
    """The run of middle cost."""
    costs = []
    for _ in range(runs):
        before()
        costs.append(measure(argv, env, cwd))
    return sorted(costs)[runs // 2]
