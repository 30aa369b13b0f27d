"""A test case that fills a corpus, and reads its file to see what was kept."""
import contextlib
import sqlite3

from support.case import Case

STATES = ("open", "closed", "fixed")


class CorpusCase(Case):
    def index(self, *args, **options):
        return self.json("index", *args, "--corpus", "corpus.db", **options)

    def counts(self, source, **options):
        (row,) = self.index(source, **options)["imports"]
        return row["added"], row["updated"], row["unchanged"]

    def rows(self, table):
        with contextlib.closing(sqlite3.connect(self.folder / "corpus.db")) as db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid")]

    def bugs(self, *columns):
        """A tuple of the columns for each bug, or the value itself if there is one column."""
        rows = [{**row, "state": STATES[row["state"]]} for row in self.rows("bugs")]
        picked = [tuple(row[column] for column in columns) for row in rows]
        return picked if len(columns) > 1 else [value for (value,) in picked]

    def forget(self):
        for path in self.folder.glob("corpus.db*"):
            path.unlink()
