"""similar and index with GitHub, against a loopback server written from its documentation."""
import json
import os
import re
import select
import signal
import subprocess
import time
import unittest

from support.case import CULPRIT, PATIENCE, Case
from support.faults import break_table
from support.github import BASE, DIFF, Github, parameters_of, path_of, refusal
from support.model import HAS_CURL
from support.server import HANG_UP, STALL, Reply, refusing_url
from support.stored import files_with

TOKEN = "t0ken-of-the-tests"
TITLE = "Parser crashes on nested tables"
CRASH = "java.lang.IllegalStateException: depth exceeded\n\tat a.Parser.table(Parser.java:9)"
FIX = "ab" * 20
HUNK = "@@ -1 +1 @@\n-int depth = 1;\n+int depth = 2;"
PATCH = f"diff --git a/z/y/a.c b/z/y/a.c\n--- a/z/y/a.c\n+++ b/z/y/a.c\n{HUNK}\n"


def first(count, reply, part=""):
    """Interferes with the first few requests whose path has that part."""
    replies = [reply] * count
    return lambda request: replies.pop() if replies and part in request.path else None


@unittest.skipUnless(HAS_CURL, "built without libcurl")
class Connected(Case):
    def setUp(self):
        super().setUp()
        self.hub = Github(self)
        self.known = self.hub.issue("o/r", 1, TITLE, CRASH)
        self.write("report.txt", [TITLE, "", CRASH])

    def ask(self, *args, **options):
        """The matches, and what was said beside them."""
        done = self.run_culprit(
            "similar", "--github", "report.txt", "--format", "json", *args, **options
        )
        return json.loads(done.stdout)["matches"], done.stderr

    def matches(self, *args, **options):
        return self.ask(*args, **options)[0]

    def assert_fails(self, *words, unsaid="\0", args=(), **env):
        done = self.run_culprit("similar", "--github", "report.txt", *args, status=1, **env)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"\Aculprit: [ -~]+\n\Z")
        for word in words:
            self.assertIn(word, done.stderr)
        self.assertNotIn(unsaid, done.stderr)

    def tokens(self, hub):
        return {request.headers["Authorization"] for request in hub.requests}


class Searching(Connected):
    def test_what_github_found_outlasts_the_mending_of_the_index_of_commits(self):
        self.repo().commit({"a.c": "int depth;\n"}, "Fix the crash on nested tables")
        expected = self.matches()
        self.assertEqual({match["source"] for match in expected}, {"GitHub", "this repository"})
        [index] = (self.home / ".cache/culprit").glob("commits-*.db")
        break_table(index, "terms")
        self.assertEqual(self.matches(), expected)

    def test_the_ladder_then_any_title_word_for_issues_and_pull_requests(self):
        self.hub.pull("p/q", 2, "Allow nested tables")
        found = self.matches()
        self.assertEqual(
            [(match["number"], match["state"], match["source"]) for match in found],
            [("#1", "closed", "GitHub"), ("#2", "fixed", "GitHub")],
        )
        rungs = [
            "IllegalStateException depth exceeded in:body",
            "Parser crashes nested tables in:title",
            "Parser crashes nested tables",
            "(crashes OR Parser OR nested OR tables)",
        ]
        self.assertEqual(
            self.hub.queries(),
            [f"{rung} is:{kind} is:closed" for rung in rungs for kind in ("issue", "pull-request")],
        )
        request = self.hub.requests[0]
        self.assertEqual(parameters_of(request)["advanced_search"], "true")
        self.assertEqual(request.headers["X-GitHub-Api-Version"], "2022-11-28")
        self.assertEqual(self.tokens(self.hub), {None})

    def test_the_papers_ranking_stops_at_a_rung_that_finds_five(self):
        for number in range(2, 6):
            self.hub.issue("o/r", number, "Another", CRASH)
        self.assertEqual(len(self.matches("--ranking", "crossfix")), 5)
        self.assertEqual(len(self.hub.queries()), 2)

    def test_the_papers_query_has_stems_and_not_the_projects_name(self):
        self.repo().git("remote", "add", "origin", "https://git.invalid/acme/parser.git")
        self.matches("--ranking", "crossfix")
        self.assertEqual(
            [query.partition(" is:")[0] for query in self.hub.queries()[::2]],
            [
                "IllegalStateException depth exceed in:body",
                "crash nest tabl in:title",
                "crash nest tabl",
            ],
        )

    def test_pasted_text_stays_words_within_the_limits_and_without_secrets(self):
        words = " ".join(f"word{n}" for n in range(90))
        title = f'-parser repo:x/y "OR" NOT password=swordfish {words}'
        self.write(
            "report.txt", [title, "", f"LoginError: ghp_{'a' * 36} token=opensesame {words}"]
        )
        self.matches()
        self.assertEqual(len(self.hub.queries()), 8)
        for query in self.hub.queries():
            self.assertNotRegex(query, r'repo:|"|(^| )-|NOT|swordfish|ghp_|opensesame')

    def test_pages_are_followed_by_their_links_up_to_a_thousand_hits(self):
        for number in range(2, 1200):
            self.hub.issue("o/r", number, f"tables {number}")
        for top, pages in [(5, 0), (250, 2), (5000, 9)]:
            self.hub.requests.clear()
            self.assertEqual(len(self.matches("--top", top)), min(top, 1000))
            self.assertEqual(len(self.hub.paths("/page")), pages)

    def test_incomplete_results_and_broken_records_are_noticed(self):
        page = {"incomplete_results": True, "items": [7, {"title": None}, self.known]}
        self.hub.interfere = first(1, Reply(page))
        found, said = self.ask()
        self.assertEqual(len(found), 1)
        self.assertIn("incomplete", said)
        self.assertIn("skipped", said)

    def test_finding_nothing_is_no_failure(self):
        self.hub.issues.clear()
        self.assertEqual(self.ask(), ([], ""))

    def test_nothing_is_sent_unasked_or_on_reopening(self):
        self.text("similar", "report.txt")
        self.assertEqual(self.hub.requests, [])
        self.text("similar", "--github", self.known["html_url"])
        self.hub.requests.clear()
        for args in [(), ("similar",), ("similar", "--run", 2)]:
            self.text(*args)
        self.assertEqual(self.hub.requests, [])


class Reports(Connected):
    def test_an_address_alone_reads_just_that_issue(self):
        self.known["body"] = "<!-- template -->\r\n" + CRASH
        answer = self.json("similar", self.known["html_url"] + "#issuecomment-1")
        self.assertEqual(answer["query"]["title"], TITLE)
        self.assertIn("IllegalStateException", answer["query"]["cause"])
        self.assertEqual(self.hub.paths(), ["/repos/o/r/issues/1"])

    def test_the_issue_is_never_its_own_match(self):
        other = self.hub.issue("o/r", 2, "Nested tables are slow")
        self.text("index", "--github", "o/r")
        for args in [("--github", self.known["html_url"]), (self.known["html_url"],), ()]:
            found = self.json("similar", *args)["matches"]
            self.assertEqual([match["url"] for match in found], [other["html_url"]])

    def test_an_issue_that_is_private_deleted_or_not_one(self):
        self.assert_refused(["similar", f"{self.hub.url}/o/r/issues/9"], "o/r#9", "private")
        self.assert_refused(["similar", f"{self.hub.url}/o/r"], "/issues/N", status=2)
        self.hub.interfere = first(1, refusal(410, "This issue was deleted"))
        self.assert_refused(["similar", self.known["html_url"]], "no longer", "deleted")


class Failures(Connected):
    def test_each_status_is_told_apart(self):
        invalid = {"message": "Validation Failed", "errors": [{"message": "cannot be searched"}]}
        for reply, words in [
            (refusal(400, "Unsupported version"), "GITHUB_API_VERSION"),
            (refusal(410, "This API version is retired"), "GITHUB_API_VERSION"),
            (refusal(401, "Requires authentication"), "needs a token"),
            (refusal(403, "Not accessible", x_ratelimit_remaining=9), "denied permission"),
            (refusal(404, "Not Found"), "private"),
            (Reply(invalid, 422), "cannot be searched"),
            (refusal(503, "\x1b[2J\nDown"), "try again later"),
            (Reply(status=304), "304"),
            (Reply(b"<html>"), "GITHUB_API_URL"),
            (Reply({"total_count": 0}), "no list of items"),
            (Reply(status=302), "not a web address"),
            (HANG_UP, "no reply"),
        ]:
            with self.subTest(words):
                self.hub.requests.clear()
                self.hub.interfere = first(1, reply)
                self.assert_fails("cannot search GitHub", words, unsaid="rate limit")
                self.assertEqual(len(self.hub.requests), 1)

    def test_the_advice_on_a_token_is_what_would_get_one_sent(self):
        def said(url, **env):
            return self.run_culprit("similar", url, status=1, **env).stderr

        self.assertRegex(said(f"{self.hub.url}/o/r/issues/9"), r"private .*; set GH_TOKEN\n")
        other = Github(self, is_home=False)
        absent = f"{other.url}/o/r/issues/9"
        self.assertIn(
            f"; unset GITHUB_API_URL and set GH_HOST={other.url} and GH_TOKEN\n", said(absent)
        )
        said(absent, GITHUB_API_URL="", GH_HOST=other.url, GH_TOKEN=TOKEN)
        self.assertEqual(self.tokens(other), {None, f"Bearer {TOKEN}"})

        away = Reply(status=307, headers={"Location": f"{other.url}{BASE}/repos/o/r/issues/9"})
        self.hub.interfere = first(1, away)
        self.assertNotIn("GH_", said(self.known["html_url"]))

    def test_a_server_that_is_absent_or_silent(self):
        self.assert_fails("cannot connect", GITHUB_API_URL=refusing_url(self))
        self.hub.interfere = first(1, STALL)
        self.assert_fails("within 1 second", args=["--timeout", 1])

    def test_local_matches_are_still_shown(self):
        self.text("index", self.write("dump.json", json.dumps([self.known])))
        self.hub.interfere = lambda request: refusal(503, "Down")
        done = self.run_culprit("similar", "--github", "report.txt", "--format", "json", status=1)
        answer = json.loads(done.stdout)
        self.assertEqual([match["source"] for match in answer["matches"]], ["corpus"])
        self.assertIn("503", answer["error"])
        self.assertIn("503", done.stderr)
        self.assertEqual(len(self.hub.requests), 1)

    def test_the_version_can_be_set(self):
        self.matches(GITHUB_API_VERSION="2099-01-01")
        versions = {request.headers["X-GitHub-Api-Version"] for request in self.hub.requests}
        self.assertEqual(versions, {"2099-01-01"})

    def test_bad_settings_are_named(self):
        for name, value in [
            ("GITHUB_API_URL", self.hub.url + "?key=1"),
            ("GH_HOST", "two words"),
            ("GH_TOKEN", "line\n"),
        ]:
            args = ["similar", "--github", "report.txt"]
            self.assert_refused(args, name, status=2, **{name: value})
        self.assertEqual(self.hub.requests, [])


class RateLimits(Connected):
    def test_retry_after_is_obeyed_with_either_status(self):
        for status in (403, 429):
            self.hub.interfere = first(2, refusal(status, "Slow down", retry_after=0))
            self.assertEqual(len(self.matches()), 1)

    def test_a_spent_limit_is_waited_out(self):
        reset = int(time.time()) + 1
        spent = refusal(403, "Spent", x_ratelimit_remaining=0, x_ratelimit_reset=reset)
        self.hub.interfere = lambda request: spent if time.time() < reset else None
        self.assertEqual(len(self.matches()), 1)
        self.assertLessEqual(self.hub.statuses.count(403), 1)

    def test_a_long_wait_is_refused_and_is_no_matter_of_permission(self):
        hour = {"x_ratelimit_remaining": 0, "x_ratelimit_reset": int(time.time()) + 3600}
        self.hub.interfere = first(1, refusal(403, "Forbidden", **hour))
        self.assert_fails("rate limit", "try again after", "GH_TOKEN", unsaid="permission")

    def test_without_a_header_the_wait_is_a_minute(self):
        self.hub.interfere = first(1, refusal(403, "You have exceeded a secondary rate limit"))
        self.assert_fails("rate limit", "60 more seconds", args=["--timeout", 30])

    def test_it_gives_up_in_the_end(self):
        self.hub.interfere = lambda request: refusal(429, "Slow down", retry_after=0)
        self.assert_fails("rate limit", "4 tries")
        self.assertEqual(len(self.hub.requests), 4)

    def test_nothing_is_sent_once_the_last_request_is_used(self):
        self.hub.headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 999}
        found, said = self.ask(status=1)
        self.assertEqual((len(found), len(self.hub.requests)), (1, 1))
        self.assertIn("rate limit", said)

    def test_a_wait_shows_progress_and_can_be_interrupted(self):
        self.hub.interfere = lambda request: refusal(429, "Slow down", retry_after=250)
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [CULPRIT, "similar", "--github", "report.txt", "--format", "json"]
        env = {**self.env, "TERM": "xterm"}
        process = subprocess.Popen(command, cwd=self.folder, env=env, stderr=terminal)
        self.addCleanup(process.kill)

        shown = b""
        while not re.search(rb"rate limit.* of 250", shown):
            self.assertTrue(select.select([screen], [], [], PATIENCE)[0], shown)
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE), 128 + signal.SIGTERM)


class Tokens(Connected):
    def setUp(self):
        super().setUp()
        self.env["GITHUB_TOKEN"] = TOKEN
        self.other = Github(self, is_home=False)

    def test_gh_token_comes_first(self):
        self.matches(GH_TOKEN="the-first-token")
        self.assertEqual(self.tokens(self.hub), {"Bearer the-first-token"})

    def test_a_bad_one_is_sent_once_and_not_repeated_to_the_user(self):
        self.hub.interfere = lambda request: refusal(401, f"Bad credentials {TOKEN}")
        self.assert_fails("refused the token", unsaid=TOKEN)
        self.assertEqual(len(self.hub.requests), 1)

    def test_it_is_in_no_file_even_if_an_issue_quotes_it(self):
        self.known["title"] += f" with {TOKEN}"
        self.text("index", "--github", "o/r")
        self.assertNotIn(TOKEN, str(self.ask()))
        self.assertEqual(files_with(self.home, TOKEN), [])

    def test_nor_is_it_in_an_export_or_in_a_cached_tag(self):
        issue = {**self.known, "body": f"Sent {TOKEN} and got {CRASH}"}
        self.hub.interfere = first(1, Reply(issue, headers={"ETag": f'"{TOKEN}"'}))
        self.text("similar", "--github", issue["html_url"])
        self.text("session", "export", "shared.culprit")
        self.assertEqual(files_with(self.home, TOKEN), [])
        self.assertNotEqual(files_with(self.home, "Sent ******** and got"), [])

    def test_one_with_stray_characters_is_refused_unsent(self):
        for token in f"{TOKEN} ", f"{TOKEN}\r":
            done = self.run_culprit("similar", "--github", "report.txt", status=2, GH_TOKEN=token)
            self.assertIn("GH_TOKEN contains", done.stderr)
            self.assertNotIn(TOKEN, done.stderr)
        self.assertEqual(self.hub.requests, [])

    def test_a_redirect_keeps_it_only_on_the_same_host(self):
        self.hub.issue("new/name", 1, "Moved")
        self.other.issue("new/name", 1, "Moved away")
        for host, status, title in [("", 301, "Moved"), (self.other.url, 307, "Moved away")]:
            target = f"{host}{BASE}/repos/new/name/issues/1"
            self.hub.interfere = first(1, Reply(status=status, headers={"Location": target}))
            self.assertEqual(self.json("similar", self.known["html_url"])["query"]["title"], title)
        self.assertEqual(self.tokens(self.hub), {f"Bearer {TOKEN}"})
        self.assertEqual(self.tokens(self.other), {None})

    def test_redirects_do_not_go_on_for_ever(self):
        self.hub.interfere = lambda request: Reply(status=302, headers={"Location": request.path})
        self.assert_fails("redirected more than")

    def test_a_link_to_another_host_is_followed_without_it(self):
        link = f'<{self.other.url}{BASE}/search/issues?q=is:issue>; rel="next"'
        self.hub.interfere = first(1, Reply({"items": []}, headers={"Link": link}))
        self.matches()
        self.assertEqual(self.tokens(self.other), {None})

    def test_an_address_on_another_host_is_read_without_it(self):
        self.text("similar", "--github", self.other.issue("o/r", 5, TITLE)["html_url"])
        self.text("index", f"{self.other.url}/o/r")
        self.assertEqual((self.tokens(self.other), self.hub.requests), ({None}, []))

    def test_an_imported_address_is_not_followed(self):
        self.text("index", self.write("dump.json", json.dumps([self.other.issue("x/y", 5, TITLE)])))
        self.assertEqual(len(self.matches()), 2)
        self.assertEqual((self.other.requests, self.hub.paths("x/y")), ([], []))

    def test_gh_host_names_the_site_that_the_base_serves(self):
        self.text("similar", f"{self.other.url}/o/r/issues/1", GH_HOST=self.other.url)
        self.assertEqual((self.tokens(self.hub), self.other.requests), ({f"Bearer {TOKEN}"}, []))


class Fixes(Connected):
    def setUp(self):
        super().setUp()
        self.hub.timelines["o/r", 1] = [self.hub.closing("o/r", FIX)]
        self.hub.diffs = {("o/r", FIX): PATCH, ("p/q", "7"): PATCH}

    def mention(self, body, is_merged=True):
        pull = self.hub.pull("p/q", 7, "Other words", body, is_merged)
        return {"event": "cross-referenced", "source": {"issue": pull}}

    def test_a_closing_commit_on_a_later_page_is_the_fix(self):
        self.hub.timelines["o/r", 1][:0] = [{"event": "commented", "body": "Same"}] * 150
        (match,) = self.matches()
        self.assertEqual((match["state"], match["fix_commit"]), ("fixed", FIX))
        self.assertEqual(match["fix_url"], f"{self.hub.url}/o/r/commit/{FIX}")
        self.assertEqual(self.hub.paths("/commits/"), [f"/repos/o/r/commits/{FIX}"])

    def test_only_a_merged_pull_request_that_says_so_is_a_fix(self):
        closed = {"event": "closed", "commit_id": None}
        for events, state in [
            ([self.mention("Fixes o/r#1"), closed], "fixed"),
            ([self.mention(f"closes: {self.known['html_url']}"), closed], "fixed"),
            ([self.mention("See o/r#1"), closed], "closed"),
            ([self.mention("Fixes #1, and fixes o/r#12"), closed], "closed"),
            ([self.mention("Fixes o/r#1", is_merged=False), closed], "closed"),
            ([self.mention("Fixes o/r#1"), {**closed, "state_reason": "not_planned"}], "closed"),
            ([self.hub.closing("o/r", FIX), {"event": "reopened"}, closed], "closed"),
        ]:
            self.hub.timelines["o/r", 1] = events
            self.assertEqual(self.matches()[0]["state"], state, events)
        self.assertEqual(self.hub.paths("/pulls/"), ["/repos/p/q/pulls/7"])

    def test_a_large_diff_is_pieced_together_from_the_list_of_files(self):
        self.hub.files["o/r"] = {"a/pom.xml": "a", "b/pom.xml": "b", "z/pom.xml": "z"}
        files = [{"filename": "logo.png"}, {"filename": "z/y/a.c", "patch": HUNK}]
        for status in (406, 500):
            self.hub.requests.clear()
            self.hub.interfere = lambda request: "/commits/" in request.path and (
                refusal(status, "Too large")
                if request.headers["Accept"] == DIFF
                else Reply({"files": files})
            )
            self.assertIn("may lack files", self.ask(XDG_CACHE_HOME=f"{self.home}/{status}")[1])
            self.assertEqual(self.hub.paths("/contents/")[0], "/repos/o/r/contents/z/pom.xml")

    def test_a_patch_that_is_gone_is_a_notice_and_a_failing_one_an_error(self):
        self.hub.diffs.clear()
        self.assertIn("cannot read the patch of o/r#1", self.ask()[1])
        self.hub.interfere = first(2, refusal(503, "Down"), "/commits/")
        found, said = self.ask(status=1)
        self.assertEqual(len(found), 1)
        self.assertIn("503", said)

    def test_nested_manifests_near_the_patch_come_first(self):
        paths = ["README", "a/pom.xml", "pom.xml", "z/y/pom.xml"]
        self.hub.files["o/r"] = {path: path for path in paths}
        self.matches(GH_TOKEN=TOKEN)
        read = [path.partition("/contents/")[2] for path in self.hub.paths("/contents/")]
        self.assertEqual(read, ["pom.xml", "z/y/pom.xml", "a/pom.xml"])

    def test_a_fetched_manifest_reaches_the_ranking(self):
        manifest = json.dumps({"dependencies": {"table-walker": "1"}})
        self.hub.files["o/r"] = {"web/package.json": manifest}
        self.repo().commit({"package.json": manifest})
        details = {factor["name"]: factor["detail"] for factor in self.matches()[0]["factors"]}
        self.assertIn("table-walker", details["libraries"])

    def test_a_truncated_tree_still_gives_the_top_manifests(self):
        self.hub.files["o/r"] = {"pom.xml": "<project/>"}
        self.hub.interfere = first(1, Reply({"tree": [], "truncated": True}), "recursive")
        self.assertIn("only part of o/r", self.ask()[1])
        self.assertEqual(self.hub.paths("/contents/"), ["/repos/o/r/contents/pom.xml"])

    def test_without_a_token_a_question_takes_a_quarter_of_the_hours_requests(self):
        for project in [f"o/r{n}" for n in range(20)]:
            self.hub.issue(project, 1, TITLE, CRASH)
            self.hub.timelines[project, 1] = [self.hub.closing(project, FIX)]
            self.hub.diffs[project, FIX] = PATCH
            self.hub.files[project] = {f"m{n}/pom.xml": "<project/>" for n in range(9)}
        self.matches()
        self.assertEqual(len(self.hub.paths("/timeline")), 3)
        self.assertLessEqual(len(self.hub.paths("/repos/")), 60 / 4)

    def test_replies_are_checked_by_etag_and_patches_not_asked_for_again(self):
        self.hub.files["o/r"] = {"pom.xml": "<project/>"}
        before = self.matches()
        self.hub.requests.clear()
        self.hub.statuses.clear()
        self.assertEqual(self.matches(), before)
        self.assertEqual(set(self.hub.statuses), {304})
        self.assertEqual(self.hub.paths("/commits/") + self.hub.paths("/contents/"), [])

        self.known["title"] = "Parser crashes on tables"
        self.assertEqual(self.matches()[0]["title"], self.known["title"])

    def test_the_cache_is_private_and_disposable(self):
        cache = self.home / ".cache/culprit/github"
        before = self.matches()
        self.assertEqual({path.stat().st_mode & 0o077 for path in [cache, *cache.iterdir()]}, {0})
        for path in cache.iterdir():
            path.write_bytes(path.read_bytes()[:-9])
        self.assertEqual(self.matches(), before)
        self.assertNotIn(304, self.hub.statuses)


class Indexing(Connected):
    def setUp(self):
        super().setUp()
        self.hub.page_size = 2
        for number in range(2, 6):
            self.hub.issue("o/r", number, f"Other tables {number}")
        self.hub.issue("o/r", 6, "Still open", state="open")
        self.hub.timelines["o/r", 1] = [self.hub.closing("o/r", FIX)]

    def sources(self):
        rows = self.json("index", "--list")["sources"]
        return [(row["source"], row["bugs"], row["fixed"]) for row in rows]

    def test_both_spellings_are_one_source_which_can_be_removed(self):
        self.assertIn("GH_TOKEN", self.run_culprit("index", f"{self.hub.url}/o/r.git").stderr)
        self.text("index", "--github", "O/R")
        self.assertEqual(self.sources(), [(f"{self.hub.url}/o/r", 5, 0)])
        self.assertEqual(self.hub.paths("/timeline"), [])
        self.text("index", "--remove", f"{self.hub.url}/o/r")
        self.assertEqual(self.sources(), [])

    def test_fixes_are_looked_up_with_a_token(self):
        self.text("index", "--github", "o/r", GH_TOKEN=TOKEN)
        self.assertEqual(self.json("similar", "report.txt")["matches"][0]["fix_commit"], FIX)

    def test_but_not_from_the_second_half_of_the_limit(self):
        self.hub.headers = {"x-ratelimit-limit": 5000, "x-ratelimit-remaining": 2000}
        self.text("index", "--github", "o/r", GH_TOKEN=TOKEN)
        self.assertEqual(self.hub.paths("/timeline"), [])

    def test_it_goes_on_from_where_it_stopped(self):
        self.hub.interfere = first(1, refusal(503, "Down"), "cursor=1")
        self.assert_refused(["index", "--github", "o/r"], "indexed 4 bugs", "503")
        self.assertEqual(self.sources()[0][1], 4)

        self.hub.requests.clear()
        (row,) = self.json("index", "--github", "o/r")["imports"]
        self.assertEqual((row["added"], self.sources()[0][1]), (1, 5))
        self.assertEqual(list(map(path_of, self.hub.requests)), ["/repos/o/r/issues"])

    def test_it_gets_back_the_issues_that_went_with_a_dump(self):
        self.text("index", "--github", "o/r")
        self.text("index", self.write("dump.json", json.dumps(self.known)))
        self.text("index", "--remove", "dump.json")
        self.text("index", "--github", "o/r")
        self.assertEqual(self.sources()[0][1], 5)

    def test_a_broken_record_is_not_the_users_to_mend(self):
        self.hub.interfere = first(1, Reply([{"title": None}, self.known]))
        said = self.run_culprit("index", "--github", "o/r", status=1).stderr
        self.assertIn("skipped 1 broken record", said)
        self.assertNotIn("dump", said)

    def test_a_bad_name_leaves_no_source(self):
        self.assert_refused(["index", "--github", "no/such"], "no/such", "private")
        self.assert_refused(["index", "--github", "o"], "OWNER/NAME", status=2)
        self.assertEqual(self.sources(), [])

    def test_pages_in_a_circle_are_an_error(self):
        self.hub.interfere = lambda request: Reply([], headers={"Link": '</again>; rel="next"'})
        self.assert_refused(["index", "--github", "o/r"], "in a loop")
