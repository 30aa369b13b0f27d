"""trace --assist, against a loopback server that speaks the documented Chat Completions API."""
import gzip
import random
import signal
import subprocess
import unittest

from support.case import CULPRIT, PATIENCE, Case
from support.model import HAS_CURL, distant_bug, main_c, model, prompt_of, refusal
from support.server import HANG_UP, STALL, Reply, Server, refusing_url
from support.stored import files_with

KEY = "k3y-of-the-tests"
MOST_PROMPT_BYTES = 16384


class Assisted(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.first, self.caller, self.origin, self.fix = distant_bug(self.git)

    def serve(self, answer):
        self.server = Server(self, answer)
        self.env["CULPRIT_MODEL_URL"] = self.server.url

    def assist(self, *args, fix="HEAD", **env):
        (entry,) = self.json("trace", fix, "--assist", "--algorithm", "b", *args, **env)
        return entry

    def prompts(self):
        return [prompt_of(request.json()) for request in self.server.requests]

    def assert_unhelped(self, entry, *words):
        """The ordinary ranking is all there is, and one printable line says why."""
        self.assertEqual([found["commit"] for found in entry["candidates"]], [self.caller])
        self.assertEqual(entry["inducing_commit_hash"], [self.caller])
        self.assertEqual(entry["assist"]["candidates"], [])
        self.assertRegex(entry["remark"], r"\A[ -~]{1,400}\Z")
        for word in words:
            self.assertIn(word, entry["remark"])


@unittest.skipUnless(HAS_CURL, "built without libcurl")
class Choices(Assisted):
    def test_a_line_of_another_file_adds_its_writer_after_the_rest(self):
        self.serve(model())
        entry = self.assist()
        ordinary, added, earlier = entry["candidates"]
        self.assertEqual((ordinary["commit"], added["commit"]), (self.caller, self.origin))
        self.assertEqual(added["commit"], self.git.blame("lib/size.c")[7][0])
        self.assertEqual(added["score"], 0)
        self.assertEqual(
            added["reasons"], ["wrote a line that the model chose: lib/size.c:8 in size"]
        )
        self.assertEqual(earlier["commit"], self.first)
        self.assertEqual(
            earlier["reasons"],
            ["changed an earlier form of a line that the model chose: lib/size.c:8 in size"],
        )
        self.assertEqual(entry["inducing_commit_hash"], [self.caller])

    def test_a_line_is_followed_as_by_git_log(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                rng, path = random.Random(seed), f"notes{seed}"
                lines = [f"line {seed} {n}" for n in range(12)]
                self.git.commit({path: lines})
                for turn in range(10):
                    at = rng.randrange(len(lines))
                    lines[at : at + rng.randrange(4)] = [
                        f"edit {seed} {turn} {n}" for n in range(rng.randrange(4))
                    ]
                    self.git.commit({path: lines})
                self.git.commit({path: None, f"moved{seed}": lines})
                self.git.commit({"main.c": main_c(seed)})

                chosen = range(1, len(lines) + 1, 2)
                self.serve(model(f"moved{seed}", lines=", ".join(map(str, chosen))))
                logs = [
                    self.git.git("log", "-s", "--format=%H", f"-L{n},{n}:moved{seed}")
                    for n in chosen
                ]
                found = [one["commit"] for one in self.assist()["assist"]["candidates"]]
                self.assertCountEqual(found, set(" ".join(logs).split()))

    def test_the_default_ranking_keeps_its_order_scores_and_answer(self):
        self.serve(model("main.c", "main", "1-4"))
        (plain,), (helped,) = self.json("trace", "HEAD"), self.json("trace", "HEAD", "--assist")
        before, after = (
            [(found["commit"], found["score"]) for found in entry["candidates"]]
            for entry in (plain, helped)
        )
        self.assertEqual(after[: len(before)], before)
        self.assertEqual(len(dict(after)), len(after))
        self.assertEqual(helped["inducing_commit_hash"], plain["inducing_commit_hash"])
        marked = {found["commit"] for found in helped["assist"]["candidates"]}
        self.assertEqual(marked, {self.first, self.caller})

    def test_the_models_candidate_is_printed_whatever_top_cuts(self):
        self.serve(model())
        for form in ("text", "markdown", "csv", "json"):
            asked = ("trace", "HEAD", "--assist", "--algorithm", "b", "--format", form)
            self.assertIn("that the model chose", self.text(*asked, "--top", 1))
            if form != "json":
                self.assertEqual(self.text(*asked).count("that the model chose"), 2)

    def test_the_default_text_marks_the_models_candidate(self):
        self.serve(model())
        text = self.text("trace", "HEAD", "--assist", "--top", 1)
        self.assertRegex(text, rf"{self.origin[:7]} .*Grow the buffer")
        self.assertIn("The model chose lib/size.c:8 in size.", text)

    def test_a_candidate_of_the_model_alone_is_no_answer(self):
        self.serve(model())
        self.git.commit({"new.txt": ["words"]})
        entry = self.assist()
        found = [one["commit"] for one in entry["candidates"]]
        self.assertEqual(found, [self.origin, self.first])
        self.assertEqual(entry["inducing_commit_hash"], [])
        text = self.text("trace", "HEAD", "--assist", "--algorithm", "b")
        self.assertNotRegex(text, "Fixes:|Origin|is the answer")

    def test_a_reply_may_be_wrapped(self):
        self.serve(
            model(
                "<think>main.c? No.</think>I suspect **`./lib/size.c`**.",
                [{"type": "text", "text": "```\nsize()\n```"}],
                "Line 6 is fine.\n\nANSWER: L8",
            )
        )
        self.assertEqual(self.assist()["assist"]["lines"], [8])

    def test_a_file_without_functions_takes_two_questions(self):
        self.serve(model("limits", lines="1"))
        self.assertEqual(self.assist()["candidates"][1]["commit"], self.first)
        self.assertEqual(len(self.prompts()), 2)

    def test_a_commit_after_the_date_limit_is_left_out(self):
        self.serve(model())
        limit = self.git.git("show", "-s", "--format=%aI", self.caller)
        entry = self.assist("--before", limit)
        self.assertEqual([one["commit"] for one in entry["assist"]["candidates"]], [self.first])
        self.assertIn("left out of the model's candidates: 1 commit", entry["remark"])

    def test_each_fix_of_a_batch_is_helped(self):
        self.serve(model())
        entries = self.json("trace", self.fix, self.origin, self.first, "--assist", "--jobs", 2)
        found = [{one["commit"] for one in entry["assist"]["candidates"]} for entry in entries]
        self.assertEqual(found, [{self.origin, self.first}, {self.first}, set()])

    def test_an_uncommitted_fix_is_helped(self):
        self.serve(model())
        self.write("main.c", main_c("size() - 2"))
        (entry,) = self.json("trace", "--uncommitted", "--assist")
        found = {one["commit"] for one in entry["assist"]["candidates"]}
        self.assertEqual(found, {self.origin, self.first})
        self.assertIn("+    fill(size() - 2);", self.prompts()[0])


@unittest.skipUnless(HAS_CURL, "built without libcurl")
class Sending(Assisted):
    def test_a_request_is_as_the_api_documents(self):
        self.serve(model())
        self.assist("--model", "given", CULPRIT_MODEL="default", CULPRIT_MODEL_KEY=KEY)
        self.assist("--endpoint", self.server.url + "/api/v1/", CULPRIT_MODEL="default")
        seen = [
            (one.method, one.path, one.json()["model"], one.headers["Authorization"])
            for one in self.server.requests
        ]
        self.assertEqual(
            seen,
            [("POST", "/v1/chat/completions", "given", f"Bearer {KEY}")] * 3
            + [("POST", "/api/v1/chat/completions", "default", None)] * 3,
        )
        self.assertEqual(self.server.requests[0].headers["Content-Type"], "application/json")

    def test_a_local_model_is_not_reached_through_a_proxy(self):
        self.serve(model())
        proxy = Server(self, lambda request: HANG_UP)
        self.assist(http_proxy=proxy.url, no_proxy="")
        self.assertEqual((len(proxy.requests), len(self.server.requests)), (0, 3))

    def test_nothing_is_sent_without_assist_on_the_command_line(self):
        self.serve(model())
        self.assist()
        self.server.requests.clear()
        self.assertIn("The model chose", self.text())
        earlier = self.text("trace", "HEAD", "--assist", "--dry-run", "--format", "json")
        self.write("earlier.json", earlier)
        for args in (["HEAD"], [], ["--run", 1], ["--fixes", "earlier.json"]):
            self.assertNotIn("assist", self.json("trace", *args)[0])
        self.assertEqual(self.server.requests, [])

    def test_origins_and_secrets_are_kept_from_the_model(self):
        body = ["QUJD" * 16] * 9
        pem = ["-----BEGIN PRIVATE KEY-----", *body, "-----END PRIVATE KEY-----"]
        self.git.commit({"pem": pem, "settings": ["password = hunter22"]})
        self.git.commit(
            {"pem": pem[:6] + pem[7:], "main.c": main_c(7)},
            f'Stop a crash\n\nSince {self.origin[:9]} ("Grow the buffer"), with token=abcd1234.\n\n'
            f"Fixes: {self.origin}\nSigned-off-by: Tests <tests@example.invalid>",
        )
        self.serve(model("settings", lines="1"))
        self.assist()
        sent = "".join(self.prompts())
        self.assertIn("Stop a crash", sent)
        self.assertIn("1: password = ********", sent)
        for hidden in (self.origin[:7], "Grow", "abcd1234", "example.invalid", "QUJD", "hunter22"):
            self.assertNotIn(hidden, sent)

    def test_prompts_stay_small_and_an_unlisted_file_may_be_chosen(self):
        files = {f"a/{'long' * 20}{number}": "" for number in range(200)}
        functions = [f"int {'f' * 60}{number}(void) {{ }}" for number in range(300)]
        big = [*functions, "int big(void) {", *["    é();" * 80] * 500, "}"]
        self.git.commit({**files, "z/big.c": big})
        self.git.commit({"main.c": b"\xff\n" * 9000}, "Fix it\n\n" + "é word " * 9000)
        self.serve(model("z/big.c", "big", "302, 800"))
        self.assertEqual(self.assist()["assist"]["lines"], [302])
        self.assertNotIn("z/big.c", self.prompts()[0])
        for prompt in self.prompts():
            self.assertLessEqual(len(prompt.encode()), MOST_PROMPT_BYTES)

    def test_a_dry_run_shows_the_very_requests_and_sends_none(self):
        self.serve(model("main.c", "main", "3"))
        shown = self.assist("--dry-run")["assist"]["requests"]
        text = self.text("trace", "HEAD", "--assist", "--dry-run", CULPRIT_MODEL_KEY=KEY)
        self.assertEqual(self.server.requests, [])
        self.assertNotIn(KEY, text)

        self.assist()
        self.assertEqual(shown, [request.json() for request in self.server.requests])
        for prompt in self.prompts():
            self.assertIn(prompt, text)

    def test_a_model_that_refuses_a_temperature_is_asked_without(self):
        no = refusal(400, "'temperature' does not support 0")
        self.serve(lambda request: no if "temperature" in request.json() else model()(request))
        self.assertEqual(self.assist()["assist"]["lines"], [8])


@unittest.skipUnless(HAS_CURL, "built without libcurl")
class Failures(Assisted):
    def test_a_time_out(self):
        self.serve(lambda request: STALL)
        self.assert_unhelped(self.assist("--timeout", 1), "did not answer within 1 second")

    def test_a_refused_connection(self):
        url = refusing_url(self)
        self.assert_unhelped(self.assist("--endpoint", url), f"cannot connect to {url}")

    def test_an_interrupt_does_not_wait_for_the_server(self):
        self.serve(lambda request: STALL)
        command = [CULPRIT, "trace", "HEAD", "--assist", "--timeout", "9999"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.env, stderr=subprocess.DEVNULL
        ) as process:
            self.addCleanup(process.kill)
            self.assertTrue(self.server.was_asked.wait(PATIENCE))
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(PATIENCE), 128 + signal.SIGTERM)

    def test_replies_that_are_no_completion(self):
        huge = b" " * (20 << 20)
        for reply, words in [
            (refusal(503, "Loading model"), "status 503 (Loading model)"),
            (refusal(401, ""), "needs an API key"),
            (refusal(400, "temperature"), "status 400"),
            (refusal(500, "\x1b[2J\u202e\n" + "x" * 9000), "^[[2J<U+202E> xxx"),
            (Reply({"error": "no such model"}, 404), "no such model"),
            (Reply(b"<html>"), "no chat completion"),
            (Reply({"choices": [7]}), "no chat completion"),
            (Reply(b"[" * 100_000), "no chat completion"),
            (Reply(huge), "too long"),
            (Reply(gzip.compress(huge), headers={"Content-Encoding": "gzip"}), "too long"),
            (Reply(headers={f"X-{n}": "x" * 9000 for n in range(40)}), "too long"),
            (Reply(b"{", headers={"Content-Length": 99}), "no reply from"),
            (HANG_UP, "no reply from"),
        ]:
            with self.subTest(words):
                self.serve(lambda request: reply)
                self.assert_unhelped(self.assist(), words)

    def test_choices_that_do_not_exist(self):
        outside = self.home / "outside.txt"
        outside.write_text("private words\n")
        self.write("untracked.txt", "private words\n")
        for answer, words in [
            (model(None), "names no file"),
            (model("I cannot tell."), "names no file"),
            (model(f"{outside} ../outside.txt ../work/main.c .git/config"), "names no file"),
            (model("untracked.txt lib"), "names no file"),
            (model("\x1b]0;x\x07\0\r" * 20_000), "names no file"),
            (model("logo"), "logo has no lines"),
            (model(function="main"), "names no function of lib/size.c"),
            (model(lines="0, 3, 10, -8, 4294967304"), "names none of the lines"),
        ]:
            with self.subTest(words):
                self.serve(answer)
                self.assert_unhelped(self.assist(), words)
                self.assertNotIn("private words", "".join(self.prompts()))

    def test_a_redirect_is_not_followed(self):
        other = Server(self, model())
        self.serve(lambda request: Reply(status=307, headers={"Location": other.url}))
        self.assert_unhelped(self.assist(CULPRIT_MODEL_KEY=KEY), "status 307")
        self.assertEqual(other.requests, [])

    def test_a_key_that_the_server_echoes_is_neither_shown_nor_stored(self):
        self.serve(lambda request: refusal(401, request.headers["Authorization"]))
        entry = self.assist(CULPRIT_MODEL_KEY=KEY)
        self.assert_unhelped(entry, "refusing the key (Bearer ********)")
        self.text("session", "export", "../exported.culprit")
        self.assertEqual(files_with(self.home, KEY), [])

    def test_nor_is_one_that_the_model_repeats(self):
        self.serve(model(f"{KEY} lib/size.c", f"{KEY} size", f"{KEY} 8"))
        for extra in [], ["--dry-run"]:
            self.assertNotIn(KEY, str(self.assist(*extra, CULPRIT_MODEL_KEY=KEY)))
        self.assertEqual(len(self.server.requests), 3)
        self.assertEqual(files_with(self.home, KEY), [])

    def test_a_batch_gives_up_on_a_failing_server(self):
        self.serve(lambda request: refusal(500, "down"))
        entries = self.json("trace", *[self.fix] * 8, "--assist", "--algorithm", "b", "--jobs", 1)
        self.assertEqual(len(self.server.requests), 5)
        self.assert_unhelped(entries[-1], "not asked again")


class Usage(Assisted):
    def test_there_is_no_default_host(self):
        asked = ["trace", "HEAD", "--assist"]
        self.assert_refused(asked, "--endpoint", "CULPRIT_MODEL_URL", status=2)

    def test_its_options_need_assist(self):
        for option in (["--endpoint", refusing_url(self)], ["--model", "m"], ["--dry-run"]):
            self.assert_refused(["trace", "HEAD", *option], option[0], "--assist", status=2)

    def test_a_bad_address_or_key_is_refused_and_not_repeated(self):
        url = refusing_url(self)
        for endpoint, key in [
            (url.removeprefix("http://"), ""),
            (url.replace("http", "ftp"), ""),
            (url.replace("//", f"//me:{KEY}@"), ""),
            (f"{url}/v1?key={KEY}", ""),
            (url, f"{KEY}\r\nX: y"),
        ]:
            asked = ["trace", "HEAD", "--assist", "--endpoint", endpoint]
            done = self.run_culprit(*asked, status=2, CULPRIT_MODEL_KEY=key)
            self.assertNotIn(KEY, done.stderr)

    @unittest.skipIf(HAS_CURL, "built with libcurl")
    def test_a_build_without_libcurl_says_so(self):
        asked = ["trace", "HEAD", "--assist", "--endpoint", refusing_url(self)]
        self.assert_refused(asked, "built without libcurl")
