"""Prints a compile_commands.json for every C file, for clangd and clang-tidy.

Usage: compile_commands.py SOURCE_FOLDER FLAG...
"""
import json
import sys
from pathlib import Path


def main(folder: str, *flags: str) -> None:
    top = Path(folder).resolve()
    paths = [path for part in ("src", "ui", "tests") for path in (top / part).rglob("*.c")]
    entries = [
        {"directory": str(top), "file": file, "arguments": ["cc", *flags, "-c", file]}
        for file in sorted(str(path.relative_to(top)) for path in paths)
    ]
    print(json.dumps(entries, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
