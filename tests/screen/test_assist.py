"""trace --assist in the workbench."""
import unittest

from support.model import HAS_CURL, distant_bug, model
from support.server import Server
from support.terminal import TerminalCase


class Assist(TerminalCase):
    def setUp(self):
        super().setUp()
        distant_bug(self.repo())
        self.server = Server(self, model())
        self.env["CULPRIT_MODEL_URL"] = self.server.url

    @unittest.skipUnless(HAS_CURL, "built without libcurl")
    def test_the_models_candidate_is_shown_and_reopening_sends_nothing(self):
        self.start("trace", "HEAD", "--assist", "--algorithm", "b")
        self.see("Grow the buffer")
        self.press("j")
        self.see("that the model chose")
        self.quit()

        self.start()
        self.see("Fill it all")
        self.quit()
        self.assertEqual(len(self.server.requests), 3)

    def test_a_dry_run_shows_its_requests(self):
        self.start("trace", "HEAD", "--assist", "--dry-run", size=(100, 60))
        self.see("Request 1, not sent", "A commit fixed a bug")
        self.quit()
        self.assertEqual(self.server.requests, [])
