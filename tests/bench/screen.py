"""What the workbench costs a slow link, and how soon it appears, beside tig and less.

Usage: CULPRIT=build/culprit python3 -m bench.screen [DIR[:FILE]...]
"""
import os
import statistics
import sys
import tempfile
from pathlib import Path

from bench.logs import write_log
from support.case import CULPRIT
from support.generate import long_history
from support.repo import Repo
from support.wire import Wire

COMMITS = 2000
ROWS = 100
IDLE_SECONDS = 3
STARTS = 31

# A frame comes in one burst, and a view has loaded once it has been still for a while.
FRAME_SECONDS = 0.08
LOAD_SECONDS = 2


def scroll(name, argv, env, cwd, opening=b"", loaded=b""):
    """After @opening, takes the cursor to the screen's last row, and then scrolls row by row."""
    with Wire(argv, env, cwd) as wire:
        wire.read_until(loaded)
        wire.read_until_quiet(LOAD_SECONDS)
        wire.send(opening + b"j" * 30)
        wire.read_until_quiet(LOAD_SECONDS)

        sizes = []
        for _ in range(ROWS):
            wire.send(b"j")
            sizes.append(wire.read(LOAD_SECONDS) + wire.read_until_quiet(FRAME_SECONDS))

        wire.read_until_quiet(LOAD_SECONDS)
        before = wire.wakings()
        idle = wire.read_until_quiet(IDLE_SECONDS)
        print(
            f"  {name:8} {statistics.median(sizes):5.0f} bytes a row, at most {max(sizes):4};"
            f" idle for {IDLE_SECONDS} s: {idle} bytes, {wire.wakings() - before} wakings",
            flush=True,
        )


def first_frame(env, cwd):
    """The starts take turns, so that both meet the same machine."""
    starts = {"culprit": ([CULPRIT, "trace"], b"Suspects"), "tig": (["tig"], b"[main]")}
    seconds = {name: [] for name in starts}
    for _ in range(STARTS):
        for name, (argv, sign) in starts.items():
            with Wire(argv, env, cwd) as wire:
                seconds[name].append(wire.read_until(sign))
    ours, theirs = (statistics.median(seconds[name]) for name in starts)
    print(f"  the first frame: {ours / theirs:.2f} times tig's wait", flush=True)


def browse(folder, path, env):
    print(f"{folder.name}, blame of {path}:")
    scroll("culprit", [CULPRIT, "blame", path], env, folder, loaded=b" diff")
    scroll("tig", ["tig", "blame", path], env, folder, loaded=b"[blame]")
    scroll("less", ["less", path], env, folder)
    first_frame(env, folder)


def main(*repositories):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        env = {"PATH": os.environ["PATH"], "HOME": name, "LANG": "C.UTF-8"}
        write_log(scratch / "failed.log", 1, True)
        write_log(scratch / "passed.log", 1, False)
        print("A generated log, at 80x24:")
        ranking = [CULPRIT, "log", "failed.log", "--passed", "passed.log"]
        scroll("culprit", ranking, env, scratch, opening=b"\rg")
        scroll("less", ["less", "-S", "failed.log"], env, scratch)

        (scratch / "generated").mkdir()
        repo = Repo(scratch / "generated", env)
        long_history(repo, COMMITS)
        repo.git("checkout", "-qf", "main")
        browse(scratch / "generated", "dir0/sub0/file0.c", env)
        for repository in repositories:
            folder, _, path = repository.partition(":")
            if path:
                browse(Path(folder), path, env)


if __name__ == "__main__":
    main(*sys.argv[1:])
