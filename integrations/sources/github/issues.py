"""An issue or a pull request as a document."""

from contextlib import suppress
from urllib.parse import quote

from integrations.errors import NotFound
from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.github import checks
from integrations.sources.github.api import GitHubApi
from integrations.sources.tickets import Comment, listed, ticket

TEAM = ("OWNER", "MEMBER", "COLLABORATOR")


def read_issue(api: GitHubApi, repo: Json, key: str, number: str) -> Document:
    base = f"/repos/{repo['full_name']}"
    issue = api.json("GET", f"{base}/issues/{number}")
    if not issue["repository_url"].endswith(base):
        raise NotFound(f"{key} was moved to another repository.")
    comments = list(api.all(f"{base}/issues/{number}/comments")) if issue["comments"] else []
    name = f"#{number} in {repo['full_name']}"
    state = _pull_state(api, repo, name, issue) if "pull_request" in issue else _issue_state(name, issue)
    state += [
        f"{_login(issue)} opened it on {issue['created_at'][:10]}.",
        listed("It is assigned to", (person["login"] for person in issue.get("assignees") or ())),
        listed("Its labels are", (label["name"] for label in issue["labels"])),
        f"Its milestone is {issue['milestone']['title']}." if issue.get("milestone") else "",
    ]
    said = [Comment(_login(each), each["created_at"], each["body"] or "") for each in comments]
    # In a private repository, everyone who can write was let in.
    strangers = not repo["private"] and any(each.get("author_association") not in TEAM for each in (issue, *comments))
    title, markdown = f"{key}: {issue['title']}", ticket(state, issue.get("body"), said)
    return Document(key, issue["updated_at"], title, markdown, issue["html_url"], strangers, ticket=True)


def _issue_state(name: str, issue: Json) -> list[str]:
    if issue["state"] == "open":
        return [f"The status of issue {name} is open."]
    reason = (issue.get("state_reason") or "completed").replace("_", " ")
    return [f"The status of issue {name} is closed, as {reason}, since {issue['closed_at'][:10]}."]


def _pull_state(api: GitHubApi, repo: Json, name: str, issue: Json) -> list[str]:
    base = f"/repos/{repo['full_name']}"
    opening = f"The status of pull request (PR) {name} is"
    if merged_at := issue["pull_request"].get("merged_at"):
        return [f"{opening} merged, on {merged_at[:10]}."]
    if issue["state"] != "open":
        return [f"{opening} closed without being merged, since {issue['closed_at'][:10]}."]
    path = f"{base}/pulls/{issue['number']}"
    pull = api.json("GET", path)
    return [
        f"{opening} {'a draft' if pull.get('draft') else 'open'}, and not merged into {pull['base']['ref']} yet.",
        "It has merge conflicts." if pull.get("mergeable") is False else "",
        *checks.describe(api, base, pull["head"]["sha"]),
        *_reviews(api, repo, list(api.all(f"{path}/reviews"))),
    ]


def _reviews(api: GitHubApi, repo: Json, reviews: list[Json]) -> list[str]:
    """Anyone may review in a public repository, so only the team's latest verdicts count."""
    latest = {_login(each): each for each in reviews if each["state"] in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")}
    verdicts = {who: review["state"] for who, review in latest.items() if _by_team(api, repo, review)}
    return [
        listed("It is approved by", (who for who, state in verdicts.items() if state == "APPROVED")),
        listed("Changes are requested by", (who for who, state in verdicts.items() if state == "CHANGES_REQUESTED")),
    ]


def _by_team(api: GitHubApi, repo: Json, review: Json) -> bool:
    """To a token that cannot read the organisation's members, a private member looks like a stranger."""
    if repo["private"] or review["author_association"] in TEAM:
        return True
    with suppress(NotFound), checks.if_allowed():
        access = api.json("GET", f"/repos/{repo['full_name']}/collaborators/{quote(_login(review))}/permission")
        return access["permission"] in ("admin", "write")
    return False


def _login(thing: Json) -> str:
    return str((thing.get("user") or {}).get("login", "a deleted account"))
