"""Runs clang-tidy on the files of a compile_commands.json, but not on one that has passed as it is.

A pass is an empty file in the cache, named by a hash of all that it rests on: the file and every
header that it includes, its flags, clang-tidy's version and settings, and this script.
"""
import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

JOBS = len(os.sched_getaffinity(0))


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, text=True).stdout


@cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def inputs_by_source(tidy: Path, commands: list[object]) -> dict[Path, list[str]]:
    """What clang reads for each source. One that it cannot preprocess is left out."""
    scanner = tidy.with_name("clang-scan-deps")
    with tempfile.NamedTemporaryFile("w") as database:
        json.dump(commands, database)
        database.flush()
        rules = output_of(scanner, f"-compilation-database={database.name}", f"-j={JOBS}")
    inputs = {}
    for rule in rules.replace("\\\n", " ").splitlines():
        _, *words = re.findall(r"(?:\\ |\S)+", rule)
        paths = [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]
        inputs[Path(paths[0]).resolve()] = paths
    return inputs


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--nodes", type=int, required=True, help="the analyzer's budget a function")
    parser.add_argument("files", nargs="*", help="all of them, if none is named")
    options = parser.parse_args()

    commands = {entry["file"]: entry for entry in json.loads(options.database.read_text())}
    files = [os.path.relpath(file) for file in options.files] or list(commands)
    if unknown := [file for file in files if file not in commands]:
        parser.error(f"{unknown[0]} is not in {options.database}")
    if not (found := shutil.which("clang-tidy")):
        parser.error("there is no clang-tidy; run ./bootstrap packages lint")

    tidy = Path(found).resolve()
    budget = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={options.nodes}"]
    inputs = inputs_by_source(tidy, [commands[file] for file in files])
    settings = [output_of(tidy, "--version"), digest(".clang-tidy"), digest(__file__), budget]
    options.cache.mkdir(parents=True, exist_ok=True)

    def check(file: str) -> str:
        read = [digest(path) for path in inputs.get(Path(file).resolve(), [])]
        key = json.dumps([settings, commands[file]["arguments"], read])
        mark = options.cache / hashlib.sha256(key.encode()).hexdigest()
        if mark.exists():
            return "unchanged"

        done = subprocess.run(
            [tidy, "--quiet", file, "--", *commands[file]["arguments"][1:-2], *budget],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        print(re.sub(r"(?m)^\d+ .* generated\.\n", "", done.stdout), end="", flush=True)
        if done.returncode:
            return "with findings"
        if read:
            mark.touch()
        return "clean"

    with ThreadPoolExecutor(JOBS) as pool:
        results = list(pool.map(check, sorted(files, key=os.path.getsize, reverse=True)))
    counts = (f"{results.count(kind)} {kind}" for kind in ("unchanged", "clean", "with findings"))
    print("Files:", ", ".join(counts))
    return "with findings" not in results


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
