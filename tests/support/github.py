"""A stand-in for GitHub's REST API on loopback, written from its documentation."""
import hashlib
import json
import re
from urllib.parse import parse_qs, unquote, urlsplit

from support.server import Reply, Server

BASE = "/api/v3"
DIFF, RAW = "application/vnd.github.diff", "application/vnd.github.raw+json"
OPERATORS = ("AND", "OR", "NOT")


def refusal(status, message, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply({"message": message}, status, named)


def path_of(request):
    return unquote(urlsplit(request.path).path.removeprefix(BASE))


def parameters_of(request):
    return {name: value for name, (value,) in parse_qs(urlsplit(request.path).query).items()}


def split_query(query):
    """The words and operators, and the qualifiers."""
    parts = query.split()
    return [part for part in parts if ":" not in part], [part for part in parts if ":" in part]


def is_valid(query):
    words, qualifiers = split_query(query)
    return (
        len(" ".join(words)) <= 256
        and sum(word in OPERATORS for word in words) <= 5
        and ("is:issue" in qualifiers) != ("is:pull-request" in qualifiers)
    )


def is_hit(issue, query):
    words, qualifiers = split_query(query)
    fields = [name for name in ("title", "body") if f"in:{name}" in qualifiers] or ["title", "body"]
    text = " ".join(issue[name] or "" for name in fields).lower()
    found = [word.strip("()").lower() in text for word in words if word not in OPERATORS]
    return (
        ("pull_request" in issue) == ("is:pull-request" in qualifiers)
        and (issue["state"] == "closed" or "is:closed" not in qualifiers)
        and (any if "OR" in words else all)(found)
    )


class Github:
    """An Enterprise host. `interfere(request)` may give a reply in place of the proper one."""

    def __init__(self, case, is_home=True):
        self.issues, self.timelines, self.diffs, self.files = {}, {}, {}, {}
        self.interfere = lambda request: None
        self.headers = {}
        self.page_size = 100
        self.statuses = []
        self.cursors = []
        self.server = Server(case, self.answer)
        self.url, self.requests = self.server.url, self.server.requests
        if is_home:
            case.env["GITHUB_API_URL"] = self.url + BASE

    def issue(self, project, number, title, body=None, kind="issues", **fields):
        minutes, seconds = divmod(len(self.issues), 60)
        self.issues[project, number] = {
            "number": number,
            "title": title,
            "body": body,
            "state": "closed",
            "comments": 0,
            "html_url": f"{self.url}/{project}/{kind}/{number}",
            "repository_url": f"{self.url}{BASE}/repos/{project}",
            "created_at": "2024-01-01T00:00:00Z",
            "updated_at": f"2024-02-01T00:{minutes:02}:{seconds:02}Z",
            **fields,
        }
        return self.issues[project, number]

    def pull(self, project, number, title, body=None, is_merged=True):
        merged_at = "2024-02-01T00:00:00Z" if is_merged else None
        return self.issue(
            project, number, title, body, "pull", pull_request={"merged_at": merged_at}
        )

    def closing(self, project, commit):
        url = f"{self.url}{BASE}/repos/{project}/commits/{commit}"
        return {"event": "closed", "commit_id": commit, "commit_url": url}

    def paths(self, part=""):
        return [path_of(request) for request in self.requests if part in path_of(request)]

    def queries(self):
        return [found["q"] for found in map(parameters_of, self.requests) if "q" in found]

    def answer(self, request):
        reply = self.interfere(request) or self.proper(request)
        self.statuses.append(getattr(reply, "status", None))
        return reply

    def proper(self, request):
        reply = self.route(request)
        if reply.status != 200:
            return reply
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        etag = f'W/"{hashlib.sha1(body).hexdigest()}"'
        if request.headers["If-None-Match"] == etag:
            return Reply(status=304, headers=self.headers)
        return Reply(body, headers={"ETag": etag, **self.headers, **reply.headers})

    def route(self, request):
        path, parameters = path_of(request), parameters_of(request)
        if not request.headers["User-Agent"]:
            return refusal(403, "No User-Agent")
        if path == "/page":
            return self.page(*self.cursors[int(parameters["cursor"])])
        if path == "/search/issues":
            return self.search(parameters["q"])
        project, rest = re.fullmatch(r"/repos/([^/]+/[^/]+)/(.*)", path).groups()
        try:
            return self.repository(project, rest, parameters, request.headers["Accept"])
        except KeyError:
            return refusal(404, "Not Found")

    def page(self, items, wrap=list):
        """The next page's address cannot be guessed."""
        headers = {}
        if len(items) > self.page_size:
            self.cursors.append((items[self.page_size :], wrap))
            address = f"{self.url}{BASE}/page?cursor={len(self.cursors) - 1}"
            headers["Link"] = f'<{self.url}/no>; rel="prev", <{address}>; rel="next"'
        return Reply(wrap(items[: self.page_size]), headers=headers)

    def search(self, query):
        if not is_valid(query):
            return refusal(422, "Validation Failed")
        hits = [issue for issue in self.issues.values() if is_hit(issue, query)]
        head = {"total_count": len(hits), "incomplete_results": False}
        return self.page(hits, lambda items: {**head, "items": items})

    def repository(self, project, rest, parameters, media):
        match rest.split("/"):
            case ["issues"]:
                return self.page(self.listing(project, parameters))
            case ["issues", number]:
                return Reply(self.issues[project, int(number)])
            case ["issues", number, "timeline"]:
                return self.page(self.timelines.get((project, int(number)), []))
            case ["commits" | "pulls", name] if media == DIFF:
                return Reply(self.diffs[project, name].encode())
            case ["git", "trees", _]:
                return Reply({"tree": self.tree(project, parameters), "truncated": False})
            case ["contents", *path] if media == RAW:
                return Reply(self.files[project]["/".join(path)].encode())
        raise KeyError(rest)

    def listing(self, project, parameters):
        if not any(home == project for home, _ in self.issues):
            raise KeyError(project)
        issues = [
            issue
            for (home, _), issue in self.issues.items()
            if home == project
            and issue["state"] == parameters.get("state", "open")
            and issue["updated_at"] >= parameters.get("since", "")
        ]
        order = parameters.get("sort", "created") + "_at"
        is_reversed = parameters.get("direction") != "asc"
        return sorted(issues, key=lambda issue: issue[order], reverse=is_reversed)

    def tree(self, project, parameters):
        return [
            {"path": path, "type": "blob", "sha": hashlib.sha1(text.encode()).hexdigest()}
            for path, text in self.files.get(project, {}).items()
            if "recursive" in parameters or "/" not in path
        ]
