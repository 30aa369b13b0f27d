"""Work that the pane with the keys did not start: a typed command's, or another pane's."""
import os
import threading
import unittest

from support.model import HAS_CURL, distant_bug, model
from support.samples import STACKS
from support.server import Server
from support.terminal import TerminalCase

PROGRESS = r"\d+ s\. z stops\.$"


@unittest.skipUnless(HAS_CURL, "built without libcurl")
class TypedCommand(TerminalCase):
    def setUp(self):
        super().setUp()
        distant_bug(self.repo())
        self.gate, answer = threading.Event(), model()
        server = Server(self, lambda request: self.gate.wait() and answer(request))
        self.addCleanup(self.gate.set)
        self.env["CULPRIT_MODEL_URL"] = server.url
        self.start("suspects", self.write("s", STACKS), is_busy=True)
        self.see(r"^> +1 .* parse")
        self.type(":trace HEAD --assist")

    def test_its_progress_outlasts_keys_and_messages(self):
        self.see(PROGRESS)
        self.press("j", "%")
        self.see(r"^% does nothing.*\n.*" + PROGRESS)
        self.press("z")
        self.see("Stopped :trace", r"\[1 Suspects\]")
        self.quit()

    def test_its_answer_does_not_pull_the_user_from_another_pane(self):
        self.press("3")
        self.see(r"\[3 Log\]")
        self.gate.set()
        self.see("The result is in Trace. Press 2 to go there.", r"\[3 Log\]")
        self.press("2")
        self.see("Stop an overflow")
        self.quit()


class AnotherPane(TerminalCase):
    def test_its_work_shows_beside_the_lists_and_can_be_stopped(self):
        os.mkfifo(self.folder / "pipe")
        self.start("suspects", "pipe", size=(132, 40), is_busy=True)
        self.press("3")
        self.see(r"^Suspects: Waiting for input, " + PROGRESS)
        self.press("C-c")
        self.see("Stopped the work in Suspects. R there", r"^  Stopped\. ")
        self.quit()
