"""Indexing as a dump grows, and a query as a ratio to one grep over the same dump.

Usage: CULPRIT=build/culprit python3 -m bench.similar [ISSUES...]
"""
import itertools
import json
import os
import random
import string
import sys
import tempfile
from pathlib import Path

from bench.measure import median
from support.case import CULPRIT

SIZES = (10_000, 100_000)
VOCABULARY = 200_000
URL = "https://github.com/shop/till/issues/{}"

# A body's length in words is log-normal: half are under 90, and the mean is 150.
LENGTH_MU, LENGTH_SIGMA = 4.5, 1.0


class Language:
    """Words with Zipf's frequencies. The rarer are the longer, and some are identifiers."""

    def __init__(self):
        self.rng = random.Random(1)
        self.words = [self.new_word(rank) for rank in range(1, VOCABULARY + 1)]
        self.odds = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def new_word(self, rank):
        length = 2 + rank.bit_length() // 3 + self.rng.randrange(3)
        word = "".join(self.rng.choices(string.ascii_lowercase, k=length))
        return word[:4] + word[4:].capitalize() if rank > 2000 and rank % 5 == 0 else word

    def text(self, count):
        return " ".join(self.rng.choices(self.words, cum_weights=self.odds, k=count))

    def issue(self, number):
        length = round(self.rng.lognormvariate(LENGTH_MU, LENGTH_SIGMA))
        return {
            "html_url": URL.format(number),
            "number": number,
            "title": self.text(self.rng.randint(4, 12)),
            "state": "closed",
            "labels": [{"name": "bug"}],
            "comments": self.rng.randrange(8),
            "created_at": "2026-03-01T12:00:00Z",
            "body": self.text(length),
        }


def write_dump(path, language, count):
    """Returns an issue of ordinary length from the middle."""
    wanted = None
    with open(path, "w") as dump:
        for number in range(count):
            issue = language.issue(number)
            dump.write(json.dumps(issue) + "\n")
            if not wanted and number > count / 2 and 100 < issue["body"].count(" ") < 200:
                wanted = issue
    return wanted


def query(language, wanted, scratch, env):
    """The report shares half its words with the wanted issue."""
    report = scratch / "report.txt"
    title, body = (wanted[part].split()[::2] for part in ("title", "body"))
    report.write_text(
        "\n\n".join(" ".join([*words, language.text(len(words))]) for words in (title, body))
    )
    argv = [CULPRIT, "similar", report, "--corpus", scratch / "corpus.db", "--no-session"]
    cost = median([*argv, "--format", "json"], env, cwd=scratch, runs=9)
    if json.loads(cost.output)["matches"][0]["url"] != wanted["html_url"]:
        raise SystemExit("the wanted issue is not first")
    peer = median(["grep", "-c", max(body, key=len), scratch / "dump.jsonl"], env, runs=9)
    return (
        f"a query takes {cost.seconds * 1e3:.0f} ms, {cost.seconds / peer.seconds:.2f} times grep's"
    )


def index_and_query(language, count, scratch):
    dump, corpus = scratch / "dump.jsonl", scratch / "corpus.db"
    wanted = write_dump(dump, language, count)
    env = {**os.environ, "HOME": str(scratch)}
    argv = [CULPRIT, "index", dump, "--corpus", corpus, "--format", "json", "--quiet"]
    cost = median(argv, env, runs=1, before=lambda: corpus.unlink(missing_ok=True))
    if json.loads(cost.output)["imports"][0]["added"] != count:
        raise SystemExit("some issues were not indexed")

    print(
        f"{count:7} issues, {dump.stat().st_size / 1e6:.0f} MB: indexed in {cost.seconds:.1f} s "
        f"and {cost.megabytes:.0f} MB of memory, to {corpus.stat().st_size / 1e6:.0f} MB",
        flush=True,
    )
    print(f"{'':8}{query(language, wanted, scratch, env)}", flush=True)
    return count, cost.seconds


def main(*sizes):
    language = Language()
    with tempfile.TemporaryDirectory() as name:
        costs = [index_and_query(language, int(size), Path(name)) for size in sizes or SIZES]
    for (count, seconds), (more, longer) in zip(costs, costs[1:]):
        print(
            f"{more / count:.1f} times the issues: {longer / seconds:.1f} times the time to index"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
