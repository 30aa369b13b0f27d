"""Every kind of pane, cell for cell, in one column and in two.

The pictures in expected/ pin the layout; other tests reason about what is in it. After a change
that is meant, UPDATE_SCREENS=1 writes them again: read their diff before you commit it.
"""
import os
import re
import time
from pathlib import Path

from support.case import PATIENCE
from support.frames import POLL_SECONDS
from support.terminal import TerminalCase

EXPECTED = Path(__file__).parent / "expected"

# For each tab: the keys that lead on from the picture before, and the name of the next one.
TOURS = {
    "suspects": [
        ("1", "suspects"),
        ("w", "why"),
        ("q Enter", "stacks"),
        ("q r", "tests"),
        ("q o", "formulas"),
        ("q t", "writers"),
        ("q b", "source"),
        ("q j j L", "mentions"),
    ],
    "trace": [
        ("2", "trace"),
        ("d", "diff"),
        ("q o", "chain"),
        (": fixes Enter", "fixes"),
        (": commits Space tests.stacks Enter", "commits"),
    ],
    "log": [("3", "log"), ("Enter", "log-text"), ("M", "missing")],
    "similar": [("4", "similar"), ("Enter", "bug")],
    "verdict": [("1 m 5", "verdict"), ("A", "notes"), ("q h", "help")],
}


class Snapshots(TerminalCase):
    def screen(self):
        return re.sub(r"(pin +)\d{4}-\d\d-\d\d", r"\1YYYY-MM-DD", super().screen())

    def compare(self, path):
        self.settle()
        if os.environ.get("UPDATE_SCREENS"):
            time.sleep(0.3)
            path.write_text(self.screen())

        # tmux reads a frame a moment after it is sent.
        deadline = time.monotonic() + PATIENCE / 8
        while self.screen() != path.read_text() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        self.assertEqual(self.screen(), path.read_text(), path.name)

    def tour(self, tab):
        for width, height in (80, 24), (132, 40):
            # With no compiler in sight, the demo uses the recordings that come with it.
            self.text("demo", f"{width}/ringd", PATH="")
            self.start(before=f"cd {width}/ringd; ", size=(width, height))
            for keys, name in TOURS[tab]:
                self.press(*keys.split())
                self.compare(EXPECTED / f"{name}.{width}x{height}.txt")
            self.quit()

    def test_suspects(self):
        self.tour("suspects")

    def test_trace(self):
        self.tour("trace")

    def test_log(self):
        self.tour("log")

    def test_similar(self):
        self.tour("similar")

    def test_verdict(self):
        self.tour("verdict")
