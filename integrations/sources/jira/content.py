"""A Jira issue as a document."""

from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance
from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.tickets import Comment, listed, ticket

# Those that say who may see an issue.
ACCESS = ("security", "issuerestriction", "issuetype", "parent")
FIELDS = (
    *("summary", "description", "status", "resolution", "resolutiondate", "assignee", "reporter", "priority"),
    *("duedate", "fixVersions", "labels", "project", "updated", *ACCESS),
)


def is_restricted(issue: Json) -> bool:
    """Whether an issue has a security level or, in a team-managed project, is kept to some roles."""
    fields = issue["fields"]
    roles = (fields.get("issuerestriction") or {}).get("issuerestrictions") or {}
    return bool(fields.get("security")) or any(roles.values())


def subtask_of(issue: Json) -> str | None:
    """The issue whose restriction it inherits, perhaps without showing it."""
    fields = issue["fields"]
    return str(fields["parent"]["key"]) if fields["issuetype"].get("subtask") and fields.get("parent") else None


def issue_document(issue: Json, comments: list[Json], site: str) -> Document:
    key, fields, url = issue["key"], issue["fields"], f"{site}/browse/{issue['key']}"
    # The token sees what its owner may: comments for one group or role, and a service desk's internal notes.
    shown = [each for each in comments if not each.get("visibility") and each.get("jsdPublic", True)]
    said = [
        Comment(_name(each.get("author")) or "someone", each["created"], _markdown(each["renderedBody"], key, url))
        for each in shown
    ]
    markdown = ticket(_state(key, fields), _markdown(issue["renderedFields"].get("description"), key, url), said)
    # A service desk's customers may hold ordinary accounts.
    strangers = fields["project"].get("projectTypeKey") == "service_desk" or any(
        (author or {}).get("accountType") != "atlassian"
        for author in (fields.get("reporter"), *(each.get("author") for each in shown))
    )
    title, withheld = f"{key}: {fields['summary']}", len(comments) - len(shown)
    return Document(key, fields["updated"], title, markdown, url, strangers, ticket=True, withheld=withheld)


def _state(key: str, fields: Json) -> list[str | None]:
    resolved = fields.get("resolutiondate")
    return [
        f"The status of issue {key} is {_name(fields['status'])}.",
        resolved and f"It was resolved as {_name(fields.get('resolution')) or 'done'} on {resolved[:10]}.",
        f"It is assigned to {_name(fields.get('assignee')) or 'nobody'}.",
        fields.get("priority") and f"Its priority is {_name(fields['priority'])}.",
        fields.get("duedate") and f"It is due on {fields['duedate']}.",
        listed("Its fix versions are", map(_name, fields.get("fixVersions") or ())),
        listed("Its labels are", fields.get("labels") or ()),
    ]


def _markdown(html: str | None, key: str, url: str) -> str:
    return convert(html.encode(), f"{key}.html", Provenance(url=url)).markdown if html else ""


def _name(thing: Json | None) -> str:
    return str(thing.get("displayName") or thing.get("name") or "") if thing else ""
