"""Seeded random keys and resizes must neither crash the workbench nor hang it.

RANDOM_KEYS and RANDOM_SEED in the environment ask for more keys, or for others.
"""
import os
import random
import signal

from support.case import CULPRIT, PATIENCE, Case
from support.frames import POLL_SECONDS, Frames
from support.wire import Wire

KEYS = int(os.environ.get("RANDOM_KEYS", 1500))
SEED = int(os.environ.get("RANDOM_SEED", 1))

MOVES = ["j", "k", "\r", "\t", "q", "<", ">", "}", "{", "1", "2", "3", "4", "5"]
LETTERS = [chr(code) for code in range(ord(" "), ord("~") + 1) if chr(code) != "Q"]
CONTROLS = [chr(ord(letter) - ord("@")) for letter in "ABDEFKLOUW"] + ["\x7f"]
SEQUENCES = ["\x1bO" + end for end in "ABCDFHP"] + ["\x1b[Z", "\x1b[5~", "\x1b[6~", "\x1b[3~"]
OTHERS = ["\u6f22", "\u0301", "\U0001f41b"]
LINES = [
    *("/frame", "?o", "&opt", "&no such row", "&", "/(", ":7", ":99999", "aa note"),
    *(":messages", ":suspects tests.stacks", ":passed nightly-41.log", ":log nightly-43.log"),
    *(":candidate HEAD~2", ":trace fix", ":blame src/frame.c", ":theme dark", ":report out.md"),
]


def random_burst(rng):
    """A few keys, which arrive at once."""
    kind = rng.random()
    if kind < 0.08:
        return [*rng.choice(LINES), "\r"]
    if kind < 0.16:
        return ["\x1b"]
    pools = rng.choices([MOVES, LETTERS, CONTROLS, SEQUENCES, OTHERS], [10, 12, 1, 2, 0.2], k=4)
    return [rng.choice(pool) for pool in pools[: rng.randint(1, 4)]]


def random_size(rng):
    edges = [(39, 8), (40, 8), (59, 16), (60, 16), (119, 30), (120, 30), (80, 24), (1, 1)]
    return rng.choice(edges) if rng.random() < 0.5 else (rng.randint(30, 260), rng.randint(6, 70))


class RandomKeys(Case):
    def wait(self, wire, frames, keys, **wanted):
        """False once the workbench has quit."""
        has_frame = frames.wait(
            keys, lambda: wire.read(POLL_SECONDS), lambda: wire.child.poll() is not None, **wanted
        )
        self.assertTrue(has_frame or wire.child.poll() is not None, f"it hangs after {self.trail}")
        return has_frame

    def visit(self, rng, most, env):
        """Presses keys until there have been @most, or one of them quits, and counts them."""
        frames = Frames(self.home / "frames")
        env = {**self.env, **env, "CULPRIT_IDLE_FILE": str(frames.path), "EDITOR": "/bin/true"}
        env["PATH"] = "/nowhere"  # so that the keys that run the tests build nothing
        size, keys, self.trail = random_size(rng), 0, []
        with open(self.home / "errors", "w+") as errors:
            with Wire([CULPRIT], env, self.folder / "demo", size, errors) as wire:
                while self.wait(wire, frames, keys, size=size, needs_idle=rng.random() < 0.5):
                    if keys >= most:
                        wire.child.terminate()
                        break
                    if rng.random() < 0.06:
                        size = random_size(rng)
                        wire.resize(size)
                        self.trail.append(size)
                        continue
                    burst = random_burst(rng)
                    self.trail.append("".join(burst))
                    wire.send(self.trail[-1].encode())
                    keys += len(burst)
                wire.read_until_quiet(PATIENCE)
                status = wire.child.wait(PATIENCE)
            errors.seek(0)
            self.assertEqual(errors.read(), "", self.trail)
        self.assertIn(status, (0, 128 + signal.SIGTERM), self.trail)
        return keys

    def wander(self, seed, **env):
        self.text("demo", "demo")
        rng, left = random.Random(seed), KEYS
        while left > 0:
            left -= max(1, self.visit(rng, left, env))

    def test_on_an_xterm(self):
        self.wander(SEED)

    def test_on_a_vt100_without_utf_8(self):
        self.wander(-SEED - 1000, TERM="vt100", LANG="C")
