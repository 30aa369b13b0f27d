"""Progress, stopping and going on. A stalled model or an open pipe holds the work still."""
import os
import unittest

from support.model import HAS_CURL, distant_bug, model
from support.samples import CAUSE
from support.server import STALL, Server
from support.terminal import TerminalCase

QUESTIONS_PER_FIX = 3


class Progress(TerminalCase):
    @unittest.skipUnless(HAS_CURL, "built without libcurl")
    def test_a_stopped_batch_keeps_its_fixes_and_goes_on_with_the_rest(self):
        distant_bug(self.repo())
        answer, stalled = model(), QUESTIONS_PER_FIX + 1
        server = Server(self, lambda it: STALL if len(server.requests) == stalled else answer(it))
        self.env["CULPRIT_MODEL_URL"] = server.url
        options = "--assist", "--algorithm", "b", "--jobs", "1"
        self.start("trace", "HEAD", "HEAD", *options, is_busy=True)
        self.see(r"Tracing fixes 1 of 2 \(50%\), [1-9]\d* s. z stops.")

        self.press("z")
        self.see("1 of 2, partial", r"^> [0-9a-f]{7} ", "Stopped, so this is partial. R continues.")
        self.press("R")
        self.see(r"^> (.* Stop an overflow)\n  \1", r"\A(?![\s\S]*partial)")
        self.assertEqual(len(server.requests), stalled + QUESTIONS_PER_FIX)

    def test_a_stopped_pipe_keeps_its_text_and_is_ranked_as_far_as_it_came(self):
        os.mkfifo(self.folder / "gate")
        self.start("log", before=f"(echo {CAUSE}; trap '' INT; cat gate) | ", is_busy=True)
        self.see(CAUSE, r"Waiting for input, \d+ s. z stops.")
        self.press("z")
        self.see(CAUSE, "Stopped. R ranks what has been read.")
        self.press("R")
        self.see("The log is ranked")
        self.write("gate", "")
