"""Issues, comments, projects and documents of the Linear teams that the operator lists.

A key is `ENG-123`, `project/SLUG` or `document/SLUG`.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from integrations.errors import NotFound
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json
from integrations.plugins import hookimpl
from integrations.sources.base import Document, SecretName, SourceKind, SourceOptions
from integrations.sources.linear import queries
from integrations.sources.linear.api import LinearApi
from integrations.sources.linear.content import issue_document, project_document
from integrations.sources.links import keywords, links, without_links
from integrations.sources.remote import Remote, Report
from integrations.sources.tickets import issue_keys

_ISSUE = re.compile(r"([A-Z0-9]+)-([1-9][0-9]{0,8})")
_LINKED = re.compile(r"/[^/]+/(?:issue/(?P<issue>[^/]+)|(?P<kind>project|document)/(?:[^/]*-)?(?P<slug>\w+))")


class LinearOptions(SourceOptions):
    teams: list[Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z0-9]+$")]] = Field(min_length=1)
    credential: SecretName = "LINEAR_API_KEY"
    api_url: Url = "https://api.linear.app/graphql"


class Linear(Remote):
    # One query lists all the teams, which may share a project.
    parts = ("Linear",)

    def __init__(self, name: str, options: LinearOptions, credentials: Credentials) -> None:
        key = partial(credentials.need, options.credential, f"The source {name}")
        self._api, self._search = LinearApi(options.api_url, key), LinearApi(options.api_url, key)
        self._teams = options.teams

    def name_part(self, part: str) -> str:
        names = {team["key"]: team["name"] for team in self._api.nodes(queries.TEAMS, teams=self._teams)}
        if unseen := [key for key in self._teams if key not in names]:
            raise NotFound(f"Linear has no team {', '.join(unseen)} that this key may read. Name a team as in ENG-123.")
        return ", ".join(names.values())

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        for kind, query in (("document", queries.ALL_DOCUMENTS), ("project", queries.ALL_PROJECTS)):
            nodes = self._api.nodes(query, teams=self._teams)
            yield from ((f"{kind}/{node['slugId']}", node["updatedAt"]) for node in nodes if self._is_ours(node))
        issues = self._api.nodes(queries.ALL_ISSUES, teams=self._teams)
        yield from ((issue["identifier"], issue["updatedAt"]) for issue in issues if not issue["trashed"])
        # A team that the key may not read lists as empty.
        self.name_part(part)

    def references(self, text: str) -> list[str]:
        paths = [_LINKED.match(link.path) for link in links(text) if link.hostname == "linear.app"]
        typed = " ".join([*(path["issue"] or "" for path in paths if path), without_links(text)])
        issues, foreign = issue_keys(typed, self._teams)
        return issues + [f"{path['kind']}/{path['slug']}" for path in paths if path and path["kind"]] + foreign

    def find(self, query: str) -> list[str]:
        if not (term := keywords(query)):
            return []
        found = self._search.query(queries.SEARCH, teams=self._teams, term=term)
        issues = [issue["identifier"] for issue in found["issues"]["nodes"]]
        others = [
            f"{kind}/{node['slugId']}"
            for kind in ("project", "document")
            for node in found[f"{kind}s"]["nodes"]
            if self._is_ours(node)
        ]
        return [*issues[:1], *others[:1], *issues[1:], *others[1:]]

    def read(self, key: str, unless_version: str = "") -> Document:
        """It takes one request either way, so the document is always returned."""
        kind, _, slug = key.partition("/")
        if (named := _ISSUE.fullmatch(key)) and named[1] in self._teams:
            issue = self._one(key, queries.ISSUE, teams=[named[1]], number=int(named[2]))
            return issue_document(issue, self._comments(issue))
        if kind in ("project", "document"):
            node = self._one(
                key, queries.PROJECT if kind == "project" else queries.DOCUMENT, teams=self._teams, slug=slug
            )
            if self._is_ours(node) and kind == "project":
                return project_document(key, node)
            if self._is_ours(node):
                return Document(key, node["updatedAt"], node["title"], node["content"] or "", node["url"])
        raise NotFound(f"{key} is not in the teams that Murph may read.")

    def _one(self, key: str, query: str, **variables: Any) -> Json:
        nodes: list[Json] = self._api.query(query, **variables)["page"]["nodes"]
        if not nodes or nodes[0]["trashed"]:
            raise NotFound(f"Linear has no {key} that Murph may read.")
        return nodes[0]

    def _comments(self, issue: Json) -> list[Json]:
        if issue["comments"]["pageInfo"]["hasNextPage"]:
            return list(self._api.nodes(queries.ALL_COMMENTS, issue=issue["id"]))
        return list(issue["comments"]["nodes"])

    def _is_ours(self, node: Json) -> bool:
        """A project has teams, and a document belongs to a team, an issue or a project."""
        team = (node.get("issue") or node).get("team")
        project = node.get("project") or node
        ours = team["key"] in self._teams if team else bool(project.get("teams", {}).get("nodes"))
        return ours and not node["trashed"]


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"linear": SourceKind(LinearOptions, Linear, live=True, secrets=("LINEAR_API_KEY",))}
