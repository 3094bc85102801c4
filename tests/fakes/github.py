import json
import re
import time
from base64 import encodebytes
from hashlib import sha1

from aiohttp import web

from tests.fakes import specs
from tests.fakes.service import FakeService

AT = "2026-11-03T09:00:00Z"
REPO = "acme/api"


def by(login="ada", association="MEMBER"):
    return {"user": {"login": login}, "author_association": association}


class FakeGitHub(FakeService):
    """Its searches ignore the repositories that were asked for, as the real one might."""

    secrets = {"GITHUB_TOKEN": "github-key"}
    found = "Can read acme/api"

    def __init__(self):
        super().__init__()
        self.repos = {name: {"private": True} for name in (REPO, "acme/web", "acme/secret")}
        self.issues, self.comments, self.files = {}, {}, {}
        # None for what the token may not read.
        self.checks, self.workflow_runs, self.statuses = [], None, []
        self.reviews, self.writers = [], set()
        self.truncated, self.search_times_out, self.charged = False, False, 0

    @property
    def options(self):
        return {"kind": "github", "repos": [REPO], "api_url": self.url}

    def plant(self, title, text):
        self.key, self.delete, self.pasted = "acme/api#7", self.issues.clear, f"{self.url}/acme/api/issues/7"
        self.add_issue(7, title, text)

    def add_issue(self, number, title, body="", repo=REPO, comments=(), **fields):
        issue = {"number": number, "title": title, "body": body, "state": "open", "labels": [], **by()}
        issue |= {"created_at": AT, "updated_at": AT, "closed_at": None, "comments": len(comments)}
        issue |= {"repository_url": f"{self.url}/repos/{repo}", "html_url": self.link(f"issues/{number}", repo)}
        self.issues[repo, number] = issue = issue | fields
        self.comments[repo, number] = [{"created_at": AT, **by(), **each} for each in comments]
        return issue

    def add_pull(self, number, title, **fields):
        return self.add_issue(number, title, **{"pull_request": {"merged_at": None}, **fields})

    def add_file(self, path, text, repo=REPO, ref="main"):
        self.files[repo, ref, path] = text if isinstance(text, bytes) else text.encode()

    def link(self, rest, repo=REPO):
        return f"{self.url}/{repo}/{rest}"

    def is_authorised(self, headers):
        return headers.get("Authorization") == "Bearer github-key"

    def throttled(self, seconds):
        quota = {"limit": 5000, "remaining": 0, "reset": int(time.time()) + seconds}
        headers = {f"x-ratelimit-{name}": str(value) for name, value in quota.items()}
        return web.json_response({"message": "API rate limit exceeded"}, status=403, headers=headers)

    def answer(self, request, body):
        if not re.search(r"/(actions/runs|status|permission)$", request.path):  # The slice lacks these.
            specs.check_openapi("github-openapi-slice.json", request, body)
        assert (request.method, request.headers["X-GitHub-Api-Version"]) == ("GET", "2026-03-10")
        match request.path.split("/")[1:]:
            case ["search", kind]:
                found = self._search(kind, request.query["q"])
            case ["repos", owner, name, *rest]:
                found = self._route(f"{owner}/{name}", rest, request) if f"{owner}/{name}" in self.repos else None
        if found is None:
            return web.json_response({"message": "Not Found"}, status=404)
        return found if isinstance(found, web.Response) else self._respond(request, found)

    def _route(self, repo, rest, request):
        match rest:
            case []:
                return {"full_name": repo, "default_branch": "main", **self.repos[repo]}
            case ["issues"]:
                assert request.query["state"] == "all"
                return [issue for (where, _), issue in self.issues.items() if where == repo]
            case ["issues", number]:
                return self.issues.get((repo, int(number)))
            case ["issues", number, "comments"]:
                return self.comments[repo, int(number)]
            case ["pulls", _]:
                return {"draft": False, "mergeable": True, "base": {"ref": "main"}, "head": {"sha": "f" * 40}}
            case ["pulls", _, "reviews"]:
                return self.reviews
            case ["commits", _, "check-runs"]:
                return _if_allowed("check_runs", self.checks)
            case ["commits", _, "status"]:
                return _if_allowed("statuses", self.statuses)
            case ["actions", "runs"]:
                assert request.query["head_sha"] == "f" * 40
                return _if_allowed("workflow_runs", self.workflow_runs)
            case ["collaborators", login, "permission"]:
                return {"permission": "write" if login in self.writers else "read"}
            case ["git", "trees", ref]:
                paths = [path for where, at, path in self.files if (where, at) == (repo, ref)]
                tree = [{"path": p, "type": "blob", "sha": _sha(self.files[repo, ref, p])} for p in paths]
                return {"tree": tree[:1] if self.truncated else tree, "truncated": self.truncated}
            case ["contents", *parts]:
                ref, path = request.query.get("ref", "main"), "/".join(parts)
                if (data := self.files.get((repo, ref, path))) is None:
                    return None
                file = {"type": "file", "sha": _sha(data), "size": len(data), "content": encodebytes(data).decode()}
                return file | {"html_url": self.link(f"blob/{ref}/{path}", repo)}
        raise AssertionError(f"Unexpected {request.path}")

    def _search(self, kind, query):
        words = [word for word in query.split() if ":" not in word and word != "OR"]
        assert words
        assert len(" ".join(words)) <= 256
        assert query.split().count("OR") <= 5
        assert "repo:" in query
        if kind == "code":
            items = [
                {"path": path, "repository": {"full_name": repo}}
                for (repo, _, path), data in self.files.items()
                if all(word.encode() in data.lower() for word in words)
            ]
        else:
            [wanted] = re.findall(r"\bis:(issue|pull-request)\b", query)
            items = [
                issue
                for issue in self.issues.values()
                if ("pull_request" in issue) == (wanted == "pull-request")
                and all(word in f"{issue['title']} {issue['body']}".lower() for word in words)
            ]
        return {"items": [] if self.search_times_out else items, "incomplete_results": self.search_times_out}

    def _respond(self, request, found):
        headers = {}
        if isinstance(found, list):
            size, page = int(request.query["per_page"]), int(request.query.get("page", 1))
            assert size <= 100
            if page * size < len(found):
                headers["Link"] = f'<{request.url.update_query(page=page + 1)}>; rel="next"'
            found = found[(page - 1) * size : page * size]
        etag = f'"{_sha(json.dumps(found).encode())}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        self.charged += 1
        return web.json_response(found, headers=headers | {"ETag": etag})


def _if_allowed(key, items):
    if items is None:
        return web.json_response({"message": "Resource not accessible by personal access token"}, status=403)
    return {"total_count": len(items), key: items}


def _sha(data):
    return sha1(data).hexdigest()
