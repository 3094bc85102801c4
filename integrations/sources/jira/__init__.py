"""The issues of the Jira Cloud projects that the operator lists, with their comments. A key is `OPS-123`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, StringConstraints

from integrations.errors import NotFound
from integrations.host.config import Url
from integrations.host.credentials import Credentials
from integrations.http import Json
from integrations.plugins import hookimpl
from integrations.sources.atlassian import AtlassianApi, AtlassianOptions
from integrations.sources.base import Document, SecretName, SourceKind
from integrations.sources.jira.content import ACCESS, FIELDS, is_restricted, issue_document, subtask_of
from integrations.sources.links import keywords, links, without_links
from integrations.sources.remote import FOUND, Remote, Report, paged
from integrations.sources.tickets import issue_keys

V3 = "/rest/api/3"
ISSUES_AT_ONCE, COMMENTS_AT_ONCE = 1000, 100
RESTRICTED = "restricted issues, or their subtasks"

_KEY = re.compile(r"([A-Z][A-Z0-9_]*)-[0-9]+")


class JiraOptions(AtlassianOptions):
    projects: list[Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]] = Field(
        min_length=1, description="Project keys, with commas between"
    )
    email: str = Field(min_length=1, description="Of the token's account")
    api_url: Url | None = Field(
        default=None, description="Only for a token with scopes: https://api.atlassian.com/ex/jira/CLOUD_ID"
    )
    credential: SecretName = "JIRA_TOKEN"


class Jira(Remote):
    def __init__(self, name: str, options: JiraOptions, credentials: Credentials) -> None:
        self._api = AtlassianApi("Jira", f"{V3}/myself", name, options, credentials)
        self._site, self.parts = options.url, options.projects

    def confirm_key(self) -> None:
        self._api.confirm_key()

    def prefix(self, part: str) -> str:
        return f"{part}-"

    def name_part(self, part: str) -> str:
        try:
            project = self._api.get(f"{V3}/project/{part}")
        except NotFound as error:
            raise NotFound(f"Jira has no project {part} that this token may read. Name one as in OPS-123.") from error
        if project["key"] != part:
            raise NotFound(f"The key of the project {part} is now {project['key']}. Change it in projects.")
        return str(project["name"])

    def list_part(self, part: str, report: Report) -> Iterator[tuple[str, str]]:
        self.name_part(part)
        open_to_all, subtasks = set(), []
        # Newest first, which is the order of reading. An edit does not move an issue between pages.
        for issue in self._issues(f'project = "{part}" ORDER BY created DESC', ISSUES_AT_ONCE):
            if is_restricted(issue):
                report.leave_out(RESTRICTED)
            elif parent := subtask_of(issue):
                subtasks.append((parent, issue["key"], issue["fields"]["updated"]))
            else:
                open_to_all.add(issue["key"])
                yield issue["key"], issue["fields"]["updated"]
        for parent, key, version in subtasks:
            if parent in open_to_all:
                yield key, version
            else:
                report.leave_out(RESTRICTED)

    def references(self, text: str) -> list[str]:
        ours = [link for link in links(text) if link.hostname == urlsplit(self._site).hostname]
        # Confluence is on the same host, and its addresses hold titles.
        places = [f"{link.path} {link.query}" for link in ours if not link.path.startswith("/wiki/")]
        issues, foreign = issue_keys(" ".join([*places, without_links(text)]), self.parts)
        return issues + foreign

    def find(self, query: str) -> list[str]:
        if not (words := keywords(query)):
            return []
        projects = ", ".join(f'"{project}"' for project in self.parts)
        found = islice(self._issues(f'project IN ({projects}) AND text ~ "{words}"', FOUND), FOUND)
        return [issue["key"] for issue in found if not is_restricted(issue)]

    def read(self, key: str, unless_version: str = "") -> Document:
        """Reads an issue whole each time, since who may see a comment, and who wrote it, is not in the version."""
        if (named := _KEY.fullmatch(key)) and named[1] in self.parts:
            issue = self._api.get(f"{V3}/issue/{key}", fields=",".join(FIELDS), expand="renderedFields")
            # Jira follows an issue that has moved.
            if issue["fields"]["project"]["key"] in self.parts and self._is_open(issue):
                return replace(issue_document(issue, list(self._comments(issue["id"])), self._site), key=key)
        raise NotFound(f"{key} is restricted, or is not in the projects that Murph may read.")

    def _is_open(self, issue: Json) -> bool:
        if is_restricted(issue):
            return False
        parent = subtask_of(issue)
        return not (parent and is_restricted(self._api.get(f"{V3}/issue/{parent}", fields=",".join(ACCESS))))

    def _issues(self, jql: str, at_once: int) -> Iterator[Json]:
        def fetch(cursor: Json) -> tuple[list[Json], Json | None]:
            fields = ",".join(["updated", *ACCESS])
            found = self._api.get(f"{V3}/search/jql", jql=jql, fields=fields, maxResults=at_once, **cursor)
            return found["issues"], {"nextPageToken": token} if (token := found.get("nextPageToken")) else None

        return paged("Jira", fetch, {})

    def _comments(self, issue: str) -> Iterator[Json]:
        def fetch(start: int) -> tuple[list[Json], int | None]:
            path = f"{V3}/issue/{issue}/comment"
            found = self._api.get(path, startAt=start, maxResults=COMMENTS_AT_ONCE, expand="renderedBody")
            end = start + len(found["comments"])
            return found["comments"], end if start < end < found["total"] else None

        return paged("Jira", fetch, 0)


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {"jira": SourceKind(JiraOptions, Jira, live=True, secrets=("JIRA_TOKEN",))}
