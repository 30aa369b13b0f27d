"""The stored files of each format version, which tests/fixtures keeps as SQL."""
from support.case import SOURCE
from support.faults import script

FOLDER = SOURCE / "tests/fixtures"


def versions(kind):
    return sorted(int(path.stem.partition("-")[2]) for path in FOLDER.glob(f"{kind}-*.sql"))


def restore(kind, version, path):
    path.parent.mkdir(exist_ok=True)
    text = (FOLDER / f"{kind}-{version}.sql").read_text(encoding="utf-8")
    script(path, "PRAGMA synchronous = OFF;" + text)
    return path
