import time

import graphql
from aiohttp import web
from graphql.utilities import value_from_ast_untyped

from tests.fakes import specs
from tests.fakes.service import FakeService

AT = "2026-11-03T09:00:00.000Z"
MAX_COMPLEXITY = 10_000


def comment(body, **fields):
    return {"body": body, "createdAt": AT, "user": {"name": "Ada"}, **fields}


class FakeLinear(FakeService):
    """Runs each query over plain dictionaries, and gives two nodes at a time."""

    secrets = {"LINEAR_API_KEY": "linear-key"}
    found = "Can read Engineering"

    def __init__(self):
        super().__init__()
        self.teams = {key: {"key": key, "name": name} for key, name in (("ENG", "Engineering"), ("SEC", "Security"))}
        self.issues, self.projects, self.documents = {}, [], []
        self.holes = False

    @property
    def options(self):
        return {"kind": "linear", "teams": ["eng"], "api_url": f"{self.url}/graphql"}

    def plant(self, title, text):
        self.key, self.delete, self.pasted = "ENG-7", self.issues.clear, "https://linear.app/acme/issue/ENG-7/restores"
        self.add_issue("ENG-7", title, text)

    def add_issue(self, key, title, description=None, state="Todo", **fields):
        team, number = key.split("-")
        issue = {"id": f"id-{key}", "identifier": key, "number": int(number), "team": self.teams[team], "title": title}
        issue |= {"description": description, "state": {"name": state}, "creator": {"id": "ada"}, "updatedAt": AT}
        issue |= {"priority": 0, "priorityLabel": "No priority", "labels": [], "comments": []}
        self.issues[key] = issue | {"url": f"https://linear.app/acme/issue/{key}/a-title-2"} | fields
        return self.issues[key]

    def add_project(self, slug, name, team="ENG", **fields):
        project = {"slugId": slug, "name": name, "description": "", "status": {"name": "Started"}, "updatedAt": AT}
        url = f"https://linear.app/acme/project/a-name-{slug}/overview"
        self.projects.append(project | {"teams": [self.teams[team]], "url": url} | fields)
        return self.projects[-1]

    def add_document(self, slug, title, content, **owner):
        url = f"https://linear.app/acme/document/a-title-{slug}"
        self.documents.append({"slugId": slug, "title": title, "content": content, "updatedAt": AT, "url": url} | owner)
        return self.documents[-1]

    def is_authorised(self, headers):
        return headers.get("Authorization") == "linear-key"

    def unauthorised(self):
        return _error("AUTHENTICATION_ERROR")

    def throttled(self, seconds):
        quota = {"Limit": 5000, "Remaining": 0, "Reset": int((time.time() + seconds) * 1000)}
        return _error("RATELIMITED", {f"X-RateLimit-Requests-{name}": str(value) for name, value in quota.items()})

    def answer(self, request, body):
        assert (request.method, request.path) == ("POST", "/graphql")
        document, variables = graphql.parse(body["query"]), body["variables"]
        [operation] = document.definitions
        assert operation.operation == graphql.OperationType.QUERY
        assert _complexity(operation) <= MAX_COMPLEXITY
        if schema := specs.graphql_schema("linear-schema.graphql"):
            assert graphql.validate(schema, document) == []
            assert not isinstance(graphql.get_variable_values(schema, operation.variable_definitions, variables), list)
        if self.holes:
            empty = {"nodes": [], "pageInfo": {"hasNextPage": False}}
            return {"data": {"page": empty}, "errors": [{"message": "Internal error"}]}
        issues = [issue for issue in self.issues.values() if issue["team"]["key"] in self.teams]
        root = {"teams": list(self.teams.values()), "issues": issues, "projects": self.projects}
        root |= {"documents": self.documents, "comments": [c | {"issue": i} for i in issues for c in i["comments"]]}
        root |= {f"search{name.title()}": root[name] for name in ("issues", "projects", "documents")}
        return {"data": _select(root, operation, variables)}


def _select(value, field, variables):
    if value is None or not field.selection_set:
        return value
    if isinstance(value, list):
        return [_select(each, field, variables) for each in value]
    chosen = {}
    for each in field.selection_set.selections:
        arguments = {one.name.value: value_from_ast_untyped(one.value, variables) for one in each.arguments or ()}
        found = value.get(each.name.value)
        chosen[(each.alias or each.name).value] = _select(
            _page(found, **arguments) if arguments else found, each, variables
        )
    return chosen


def _page(nodes, first, after=None, filter=None, term="", **_):
    assert first <= 250
    nodes = [n for n in nodes if _passes(n, filter or {}) and all(word in str(n).lower() for word in term.split())]
    start = int(after or 0)
    end = start + min(first, 2)
    return {"nodes": nodes[start:end], "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)}}


def _passes(value, wanted):
    return all(
        value == part if name == "eq" else value in part if name == "in" else _passes(value[name], part)
        for name, part in wanted.items()
    )


def _complexity(field):
    if not field.selection_set:
        return 0.1
    size = next(
        (int(each.value.value) for each in getattr(field, "arguments", None) or () if each.name.value == "first"), 1
    )
    return size * (1 + sum(map(_complexity, field.selection_set.selections)))


def _error(code, headers=None):
    return web.json_response({"errors": [{"message": code, "extensions": {"code": code}}]}, status=400, headers=headers)
