"""Draws the demo's real screen as an SVG picture, for the README.

Usage: picture.py CULPRIT OUTPUT [--size 132x40] [--theme dark] [--paper light] [KEY...]
"""
import argparse
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Optional
from xml.sax.saxutils import escape

CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, BASELINE, MARGIN = 8, 17, 13.3, 13, 10
PATIENCE = 120

# A terminal's own ink and paper, and its sixteen colours.
PAPERS = {"dark": ("#d4d4d4", "#1c1c1c"), "light": ("#1c1c1c", "#ffffff")}
SIXTEEN = (
    "000000 cd3131 0dbc79 c4a000 2472c8 bc3fbc 11a8cd d3d7cf "
    "666666 f14c4c 23d18b f5f543 3b8eea d670d6 29b8db ffffff"
).split()
EMPHASES = {1: "bold", 2: "dim", 4: "underline", 7: "reverse"}
ENDS = {22: {"bold", "dim"}, 24: {"underline"}, 27: {"reverse"}}


@dataclass(frozen=True)
class Pen:
    ink: Optional[str] = None
    paper: Optional[str] = None
    emphases: frozenset[str] = frozenset()


def colour(number: int) -> str:
    if number < 16:
        return "#" + SIXTEEN[number]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = [(number - 16) // unit % 6 for unit in (36, 6, 1)]
    return "#" + "".join(f"{55 + 40 * level if level else 0:02x}" for level in levels)


def change_pen(pen: Pen, parameters: str) -> Pen:
    """Applies one SGR sequence."""
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            pen = Pen()
        elif code in EMPHASES:
            pen = replace(pen, emphases=pen.emphases | {EMPHASES[code]})
        elif code in ENDS:
            pen = replace(pen, emphases=pen.emphases - ENDS[code])
        elif code // 10 in (3, 4, 9, 10):
            chosen = None
            if code % 10 == 8:
                next(codes)
                chosen = colour(next(codes))
            elif code % 10 < 8:
                chosen = colour(code % 10 + (8 if code >= 90 else 0))
            pen = replace(pen, ink=chosen) if code // 10 in (3, 9) else replace(pen, paper=chosen)
    return pen


def runs(capture: str) -> Iterator[tuple[int, int, str, Pen]]:
    """Each stretch of text in one pen, with its row and column. Every character is one cell."""
    pen = Pen()
    for row, line in enumerate(capture.splitlines()):
        column = 0
        for index, part in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
            if index % 2:
                pen = change_pen(pen, part)
            elif part:
                yield row, column, part, pen
                column += len(part)


def draw(capture: str, width: int, height: int, own_ink: str, own_paper: str) -> str:
    papers, texts = [], []
    for row, column, text, pen in runs(capture):
        ink, paper = pen.ink or own_ink, pen.paper or own_paper
        if "reverse" in pen.emphases:
            ink, paper = paper, ink
        x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
        if paper != own_paper:
            size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            papers.append(f'<rect x="{x}" y="{y}" {size} fill="{paper}"/>')

        # Each word is placed on the grid, whatever font the reader has.
        look = f'fill="{ink}" class="{" ".join(sorted(pen.emphases))}"'.replace(' class=""', "")
        for word in re.finditer(r"\S+( \S+)*", text):
            place = f'x="{x + word.start() * CELL_WIDTH}" y="{y + BASELINE}"'
            length = f'textLength="{len(word[0]) * CELL_WIDTH}"'
            texts.append(f"<text {place} {length} {look}>{escape(word[0])}</text>")

    box = f"0 0 {width * CELL_WIDTH + 2 * MARGIN} {height * CELL_HEIGHT + 2 * MARGIN}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-size="{FONT_SIZE}"'
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            "<style>.bold{font-weight:bold}.dim{opacity:.6}"
            ".underline{text-decoration:underline}</style>",
            f'<rect width="100%" height="100%" rx="6" fill="{own_paper}"/>',
            *papers,
            *texts,
            "</svg>\n",
        ]
    )


def wait_until_idle(frames: Path, keys: int) -> None:
    deadline = time.monotonic() + PATIENCE
    while not frames.exists() or f"idle {keys} " not in frames.read_text()[-30:]:
        if time.monotonic() > deadline:
            raise SystemExit("the workbench never came to rest")
        time.sleep(0.05)
    time.sleep(0.2)  # tmux reads the frame a moment after it is sent


def capture_demo(culprit: str, width: int, height: int, theme: str, keys: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        frames = Path(home, "frames")
        env = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "CULPRIT_THEME": theme}

        def tmux(*args: str) -> str:
            command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{home}/socket", *args]
            return subprocess.check_output(command, env=env, cwd=home, text=True)

        settings = ["TERM=tmux-256color", f"CULPRIT_IDLE_FILE={frames}"]
        size = ["-x", str(width), "-y", str(height)]
        tmux("new-session", "-d", *size, "env", *settings, os.path.abspath(culprit), "demo")
        try:
            for count, key in enumerate(keys):
                wait_until_idle(frames, count)
                tmux("send-keys", "--", key)
            wait_until_idle(frames, len(keys))
            return tmux("capture-pane", "-p", "-e", "-N")
        finally:
            tmux("kill-server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit")
    parser.add_argument("output", type=Path)
    parser.add_argument("keys", nargs="*")
    parser.add_argument("--size", default="132x40")
    parser.add_argument("--theme", default="dark")
    parser.add_argument("--paper", default="dark", choices=PAPERS)
    args = parser.parse_intermixed_args()

    width, height = map(int, args.size.split("x"))
    capture = capture_demo(args.culprit, width, height, args.theme, args.keys)
    args.output.write_text(draw(capture, width, height, *PAPERS[args.paper]))


if __name__ == "__main__":
    main()
