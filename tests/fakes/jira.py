import re

from aiohttp import web

from tests.fakes import specs
from tests.fakes.confluence import basic
from tests.fakes.service import FakeService

ANN = {"displayName": "Ann", "accountType": "atlassian"}
AT = "2025-03-04T10:00:00.000+0000"
CAP = 2


class FakeJira(FakeService):
    """The token's owner may see everything, and an `expired` token is served as a stranger, with a header."""

    secrets = {"JIRA_TOKEN": "jira-token"}
    found = "Can read Project OPS"

    def __init__(self):
        super().__init__()
        self.issues, self.moved, self.expired = {}, {}, False
        self.projects = {"OPS": "software", "HELP": "service_desk", "HR": "business"}

    @property
    def options(self):
        return {"kind": "jira", "url": self.url, "email": "murph@acme.example", "projects": ["OPS"]}

    def add(self, key, summary, html="", **fields):
        project = key.partition("-")[0]
        usual = {"status": {"name": "In Progress"}, "reporter": ANN, "assignee": None, "security": None, "updated": AT}
        usual |= {"summary": summary, "project": {"key": project, "projectTypeKey": self.projects[project]}}
        usual |= {"issuetype": {"subtask": False}, "issuerestriction": {"issuerestrictions": {}, "shouldDisplay": True}}
        usual |= {"description": {"type": "doc", "version": 1, "content": []}}
        self.issues[key] = {"id": str(len(self.issues) + 1), "fields": usual | fields, "html": html, "comments": []}

    def comment(self, key, html, **facts):
        self.issues[key]["comments"].append(
            {"author": ANN, "created": AT, "jsdPublic": True, "renderedBody": html} | facts
        )

    def plant(self, title, text):
        self.key, self.pasted = "OPS-7", f"{self.url}/jira/software/projects/OPS/boards/1?selectedIssue=OPS-7"
        self.add(self.key, title, f"<p>{text}</p>")
        self.delete = self.trash = self.issues.clear
        self.restrict = lambda: self.issues[self.key]["fields"].update(security={"name": "Managers"})

    def is_authorised(self, headers):
        return headers.get("Authorization") == basic("jira-token")

    def answer(self, request, body):
        specs.check_openapi("jira-openapi-slice.json", request, body)
        route, query = request.path.split("/")[4:], request.query
        if self.expired:
            status = {"myself": 401, "search": 200}.get(route[0], 404)
            headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}
            return web.json_response({"issues": [], "isLast": True}, status=status, headers=headers)
        match route:
            case ["myself"]:
                return ANN
            case ["project", key] if key in self.projects:
                return {"key": key, "name": f"Project {key}"}
            case ["search", "jql"]:
                return self._search(query)
            case ["issue", key] if (key := self.moved.get(key, key)) in self.issues:
                rendered = {"description": self.issues[key]["html"]} if query.get("expand") == "renderedFields" else {}
                return self._issue(key, query) | {"renderedFields": rendered}
            case ["issue", number, "comment"]:
                assert query["expand"] == "renderedBody"
                [comments] = [each["comments"] for each in self.issues.values() if each["id"] == number]
                return {"comments": comments[int(query["startAt"]) :][:CAP], "total": len(comments)}
        return web.json_response({"errorMessages": ["It does not exist."]}, status=404)

    def _search(self, query):
        asked = re.fullmatch(r'project (?:=|IN) (.+?)(?: AND text ~ "([\w ]+)"| ORDER BY created DESC)', query["jql"])
        keys = [
            key
            for key, issue in self.issues.items()
            if f'"{key.partition("-")[0]}"' in asked[1] and (asked[2] or "").partition(" ")[0] in issue["html"]
        ]
        end = int(query.get("nextPageToken", 0)) + CAP
        more = {"nextPageToken": str(end)} if end < len(keys) else {}
        return {"issues": [self._issue(key, query) for key in keys[end - CAP : end]], "isLast": not more, **more}

    def _issue(self, key, query):
        issue, wanted = self.issues[key], query.get("fields", "id").split(",")
        fields = {name: value for name, value in issue["fields"].items() if name in wanted}
        return {"id": issue["id"], "key": key, "fields": fields}
