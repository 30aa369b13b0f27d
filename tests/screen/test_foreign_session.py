"""The workbench replays no command line that came with a copied session."""
import json

from support.faults import query
from support.fixtures import restore, versions
from support.terminal import TerminalCase


class ForeignSession(TerminalCase):
    def test_its_unanswered_command_is_not_run(self):
        session = restore("session", versions("session")[-1], self.home / "theirs")
        line = "log " + self.write("private", ["fatal: my diary"])
        view = {"recording": 4, "unanswered": {"line": line, "folder": str(self.folder)}}
        query(session, "UPDATE state SET value = ? WHERE key = 'view'", json.dumps(view))

        self.start("--session", session)
        self.press("3")
        self.see("no such frame")
        self.quit()
        self.assertEqual(query(session, "SELECT max(id) FROM runs"), [(4,)])
