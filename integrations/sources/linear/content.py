"""Linear's issues and projects as documents."""

from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.tickets import Comment, listed, ticket

HEALTH = {"onTrack": "on track", "atRisk": "at risk", "offTrack": "off track"}


def issue_document(issue: Json, comments: list[Json]) -> Document:
    key = issue["identifier"]
    state = [
        f"The status of issue {key} is {issue['state']['name']}.",
        issue["completedAt"] and f"It was completed on {issue['completedAt'][:10]}.",
        f"It is assigned to {_name(issue['assignee']) or 'nobody'}.",
        f"Its priority is {issue['priorityLabel']}." if issue["priority"] else "",
        issue["dueDate"] and f"It is due on {issue['dueDate']}.",
        issue["project"] and f"Its project is {_name(issue['project'])}.",
        listed("Its labels are", map(_name, issue["labels"]["nodes"])),
    ]
    # Email, support desks and forms file issues and comments in the name of people with no account.
    strangers = bool(issue["externalUserCreator"] or not issue["creator"]) or any(
        each["externalUser"] or not each["user"] for each in comments
    )
    title, markdown = f"{key}: {issue['title']}", ticket(state, issue["description"], map(_comment, comments))
    return Document(key, issue["updatedAt"], title, markdown, issue["url"], strangers, ticket=True)


def project_document(key: str, project: Json) -> Document:
    state = [
        f"The status of the project {project['name']} is {project['status']['name']}.",
        project["health"] and f"It is {HEALTH.get(project['health'], project['health'])}.",
        project["lead"] and f"Its lead is {_name(project['lead'])}.",
        project["targetDate"] and f"Its target date is {project['targetDate']}.",
    ]
    description = f"{project['description']}\n\n{project['content'] or ''}"
    updates = [_comment(project["lastUpdate"])] if project["lastUpdate"] else []
    markdown = ticket(state, description, updates)
    return Document(key, project["updatedAt"], project["name"], markdown, project["url"], ticket=True)


def _comment(comment: Json) -> Comment:
    author = _name(comment["user"] or comment.get("externalUser") or comment.get("botActor"))
    return Comment(author or "an integration", comment["createdAt"], comment["body"])


def _name(thing: Json | None) -> str:
    return str(thing["name"] or "") if thing else ""
