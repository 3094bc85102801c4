"""Issues, pull requests, docs and code in the GitHub repositories that the operator lists.

A key is `owner/repo#482`, `owner/repo/path` or, off the default branch, `owner/repo@ref/path`.
"""

import re
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from itertools import islice
from typing import Annotated
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, Field, model_validator

from integrations.documents.publishing import Site, Style
from integrations.errors import NotFound, ServiceError
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json, Refused
from integrations.plugins import hookimpl
from integrations.sources import published
from integrations.sources.base import Document, SecretName, SourceKind
from integrations.sources.github.api import PAGE_SIZE, GitHubApi
from integrations.sources.github.files import is_visible, read_file
from integrations.sources.github.issues import read_issue
from integrations.sources.links import identifiers, keywords, links, without_links
from integrations.sources.remote import FOUND, Remote, Report

MAX_NUMBERS = 10
# A query may hold five operators.
SEARCHED_REPOSITORIES = 6
REPOSITORY_SECONDS = 60

_REPO = r"[\w-]+/[\w.-]+"
_KEY = re.compile(rf"(?P<repo>{_REPO})(?:#(?P<number>[0-9]+)|(?:@(?P<ref>[^/]+))?/(?P<path>.+))")
_LINKED = re.compile(rf"/(?P<repo>{_REPO})/(?:(?:issues|pull)/(?P<number>[0-9]+)|blob/(?P<ref>[^/]+)/(?P<path>.+))")
_TYPED = re.compile(
    r"(?<![\w/&.#-])(?:(?P<repo>(?:[\w-]+/)?[\w.-]+)?#|(?:PR|pull request|issue) ?#?)(?P<number>[1-9][0-9]{0,8})\b",
    re.IGNORECASE,
)


def _repository(given: str) -> str:
    name = urlsplit(given).path.strip("/").removesuffix(".git")
    if not re.fullmatch(_REPO, name):
        raise ValueError(f"write '{given}' as owner/name")
    return name


class GitHubOptions(published.PublishedOptions):
    repos: list[Annotated[str, AfterValidator(_repository)]] = Field(min_length=1)
    issues: bool = True
    paths: list[str] = ["*.md", "*.markdown", "*.mdx", "*.rst"]
    code: bool = True
    credential: SecretName = "GITHUB_TOKEN"
    api_url: Url = "https://api.github.com"
    # The folder that the site at `url` is built from.
    docs: str | None = None

    @model_validator(mode="after")
    def _one_site(self) -> "GitHubOptions":
        if self.url and len(self.repos) > 1:
            raise ValueError("url is the site of one repository. Give that repository a source of its own")
        return self

    @property
    def site(self) -> Site | None:
        folder = published.USUAL_FOLDERS.get(self.links or "", "") if self.docs is None else self.docs.strip("/")
        return Site(self.url, self.links, folder) if self.url and self.links else None


class GitHub(Remote):
    def __init__(self, name: str, options: GitHubOptions, credentials: Credentials) -> None:
        token = partial(credentials.need, options.credential, f"The source {name}")
        self._options = options
        self._api, self._issue_search, self._code_search = (GitHubApi(options.api_url, token) for _ in range(3))
        self._host = (urlsplit(options.api_url).hostname or "").removeprefix("api.")
        self._allowed = {repo.lower(): repo for repo in options.repos}
        self._known: dict[str, tuple[float, Json]] = {}
        # A token may be allowed a repository's files but not its issues.
        self.parts = [f"{name}{mark}" for name in options.repos for mark in "/#"]

    def check(self) -> str:
        self._known.clear()
        found = super().check()
        if site := self._options.site:
            [name] = self._options.repos
            keys = [key for key, _ in self._list_files(name, Report()) if site.address(key.removeprefix(f"{name}/"))]
            return f"{found}. {published.try_links(self, keys, self._options)}"
        if self._options.url and (style := self._likely_links()):
            return f"{found}. Its links lead to GitHub: the files suggest setting links to {style}."
        return found

    def _likely_links(self) -> Style | None:
        paths = (
            entry["path"]
            for entry in self._api.json("GET", self._tree(self._options.repos[0]), params={"recursive": 1})["tree"]
        )
        return published.suggest((path.rpartition("/")[2] for path in paths), self._options.url or "")

    def listing(self) -> Iterator[tuple[str, str]]:
        self._known.clear()
        return super().listing()

    def name_part(self, part: str) -> str:
        return str(self._repository(part[:-1])["full_name"])

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        return self._list_issues(part[:-1]) if part.endswith("#") else self._list_files(part[:-1], report)

    def prefix(self, part: str) -> str:
        return part

    def references(self, text: str) -> list[str]:
        keys = []
        for link in links(text):
            found = _LINKED.match(unquote(link.path)) if link.hostname in (self._host, f"www.{self._host}") else None
            if found:
                name = self._allowed.get(found["repo"].lower(), found["repo"])
                keys.append(
                    f"{name}#{found['number']}" if found["number"] else f"{name}@{found['ref']}/{found['path']}"
                )
        prose = without_links(text)
        for found in islice(_TYPED.finditer(prose), MAX_NUMBERS):
            keys += [f"{name}#{found['number']}" for name in self._meant(found["repo"], prose)]
        # Another repository's issue is never read. It is still named, so that none of ours stands in for it.
        return sorted((key for key in keys if self._allows(key) or "#" in key), key=self._allows, reverse=True)

    def find(self, query: str) -> list[str]:
        if self._options.code and (names := keywords(" ".join(identifiers(query)))):
            keys = self._find_code(names)
        else:
            keys = self._find_issues(words) if self._options.issues and (words := keywords(query)) else []
        return [key for key in keys if self._allows(key)]

    def read(self, key: str, unless_version: str = "") -> Document | None:
        if not (self._allows(key) and (found := _KEY.fullmatch(key))):
            raise NotFound(f"{key} is not in the repositories that Murph may read.")
        repo = self._repository(found["repo"])
        if found["number"]:
            # Checks and reviews change without a new version, so an issue is always read whole.
            return read_issue(self._api, repo, key, found["number"])
        return read_file(self._api, repo, key, found["path"], found["ref"] or "", unless_version, self._options.site)

    def _find_code(self, words: str) -> list[str]:
        scope = " ".join(f"repo:{name}" for name in self._options.repos)
        items = _search(self._code_search, "/search/code", q=f"{words} {scope}")
        return [f"{item['repository']['full_name']}/{item['path']}" for item in items]

    def _find_issues(self, words: str) -> list[str]:
        scope = " OR ".join(f"repo:{name}" for name in self._options.repos[:SEARCHED_REPOSITORIES])
        search = partial(_search, self._issue_search, "/search/issues", advanced_search="true")
        ranked = [
            (rank, f"{item['repository_url'].partition('/repos/')[2]}#{item['number']}")
            for kind in ("issue", "pull-request")
            for rank, item in enumerate(search(q=f"{words} is:{kind} ({scope})"))
        ]
        return [key for _, key in sorted(ranked)]

    def _allows(self, key: str) -> bool:
        if not ((found := _KEY.fullmatch(key)) and found["repo"].lower() in self._allowed):
            return False
        if found["number"]:
            return self._options.issues
        return is_visible(found["path"]) and (self._options.code or self._is_indexed(found["path"]))

    def _is_indexed(self, path: str) -> bool:
        return is_visible(path) and any(fnmatch(path.lower(), pattern.lower()) for pattern in self._options.paths)

    def _meant(self, typed: str | None, prose: str) -> list[str]:
        """A bare number is in the repositories that the text mentions, or else in any."""
        short = {name: name.partition("/")[2].lower() for name in self._options.repos}
        if typed and typed.lower() not in ("pr", "issue"):
            ours = [name for name in short if typed.lower() in (name.lower(), short[name])]
            return ours or ([typed] if "/" in typed else [])
        said = {word.rstrip(".") for word in re.findall(r"[\w.-]+", prose.lower())}
        return [name for name in short if short[name] in said] or list(short)

    def _repository(self, name: str) -> Json:
        read_at, repo = self._known.get(name, (0, {}))
        if time.time() - read_at > REPOSITORY_SECONDS:
            try:
                repo = self._api.json("GET", f"/repos/{name}")
            except NotFound as error:
                raise NotFound(f"GitHub has no repository {name} that this token may read.") from error
            self._known[name] = time.time(), repo
        return repo

    def _tree(self, name: str) -> str:
        repo = self._repository(name)
        return f"/repos/{repo['full_name']}/git/trees/{quote(repo['default_branch'], safe='')}"

    def _list_files(self, name: str, report: Report) -> Iterator[tuple[str, str]]:
        def digest(tree: Json) -> list[tuple[dict[str, str], bool]]:
            files = [entry for entry in tree["tree"] if entry["type"] == "blob" and self._is_indexed(entry["path"])]
            return [({f"{name}/{file['path']}": file["sha"] for file in files}, tree["truncated"])]

        if not self._options.paths:
            return
        try:
            [(versions, truncated)] = self._api.poll(self._tree(name), digest, recursive=1)
        except Refused as error:
            if error.status == 409:  # It has no commits yet.
                return
            raise
        yield from versions.items()
        if truncated:
            report.gap(f"{name}: It has more files than GitHub lists at once, so some are not indexed.", f"{name}/")

    def _list_issues(self, name: str) -> Iterator[tuple[str, str]]:
        def digest(issues: list[Json]) -> list[tuple[str, str]]:
            return [(f"{name}#{issue['number']}", issue["updated_at"]) for issue in issues]

        if self._options.issues:
            route = f"/repos/{self._repository(name)['full_name']}/issues"
            # Listed oldest first, so that most pages never change. Read newest first.
            yield from reversed(
                self._api.poll(route, digest, state="all", sort="created", direction="asc", per_page=PAGE_SIZE)
            )


def _search(api: GitHubApi, route: str, **params: str) -> list[Json]:
    found = api.json("GET", route, params={**params, "per_page": FOUND})
    if found["incomplete_results"] and not found["items"]:
        raise ServiceError("GitHub's search ran out of time.")
    return list(found["items"])


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"github": SourceKind(GitHubOptions, GitHub, live=True, secrets=("GITHUB_TOKEN",))}
