"""Walks every route, admin action and socket as each role and as a stranger. New ones are walked too."""

import asyncio
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from asgiref.testing import ApplicationCommunicator
from django.contrib import admin
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver

from murph_site import APPS_FOLDER
from murph_site.access import tokens
from murph_site.models import Scope
from murph_site.web import sockets
from tests.support.handbook import QUESTION

CANARY = "zebra-7731"
OPEN_TO_ALL = {"/healthz", "/admin/login/", "/api/v1/openapi.json", "/api/v1/docs"}
# For each role: the tables that it may write to, and one that it must be able to.
REVIEW = "review_|coverage_(action|post|runevent)"
ROLES = {
    "nobody": ("", None),
    "auditor": ("", None),
    "reply reviewer": (REVIEW, "review_"),
    "pattern approver": ("safety_", "safety_pattern"),
    "operator": ("coverage_|integrations_|safety_(rules|version)|murph_site_webhook", "coverage_pause"),
}
BOOKKEEPING = "|integrations_(auditentry|outboxevent)|django_admin_log"


@pytest.fixture
def forms(murph):
    """Fills Murph with something of each kind, and returns a form for each button that a page may have."""
    murph.cover()
    item = murph.review(murph.ask(f"{QUESTION} {CANARY}"))
    murph.ok("POST", "/safety/patterns", {"tokens": ["amber", "lantern"], "category": "HARMFUL"})
    fields = {"version": item["version"], "text": "Edited.", "reason": "Because.", "profile": "default", "post": "yes"}
    return [fields | {verb: verb, "do": verb, "verb": verb} for verb in ("approve", "reject", "save", "retry")]


def routes():
    for view, pattern, _, _ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        if "(?P" in pattern or pattern.startswith("admin/logout"):
            continue
        model = next(
            (m for m in admin.site._registry if f"/{m._meta.app_label}/{m._meta.model_name}/" in pattern), None
        )
        row = model.objects.first() if model else None
        url = re.sub(r"<\w+:(name|verb)>", lambda part: {"name": "default", "verb": "sync"}[part[1]], pattern)
        yield "/" + re.sub(r"<[^>]+>", str(row.pk if row else 1), url), view, model, row


def admin_requests(forms):
    for url, _, model, row in routes():
        if url.startswith("/api/"):
            continue
        yield "get", url, {}
        yield from (("post", url, form) for form in forms)
        if row and url.endswith(f"/{model._meta.model_name}/"):
            for action in ["delete_selected", *(admin.site._registry[model].actions or ())]:
                yield "post", url, {"action": action, "_selected_action": row.pk, "post": "yes"}


@contextmanager
def tables_written():
    """What the block changed, which is then undone."""
    written = set()

    def note(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        table = re.match(r'(INSERT.*?INTO|UPDATE|DELETE FROM) "(\w+)"', sql)
        if table and (table[1].startswith("INSERT") or context["cursor"].rowcount):
            written.add(table[2])
        return result

    with transaction.atomic(), connection.execute_wrapper(note):
        yield written
        transaction.set_rollback(True)


def socket_opens(client, origin="http://testserver"):
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    headers = [(b"host", b"testserver"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]

    async def connect():
        socket = ApplicationCommunicator(
            sockets.application, {"type": "websocket", "path": sockets.PATH, "headers": headers}
        )
        await socket.send_input({"type": "websocket.connect"})
        answer = await socket.receive_output(30)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return answer["type"] == "websocket.accept"

    return asyncio.run(connect())


def test_a_stranger_gets_nothing(forms):
    stranger = Client()
    api = [
        (method, url, {})
        for url, *_ in routes()
        if url.startswith("/api/")
        for method in ("get", "post", "put", "delete")
    ]

    for method, url, form in [*admin_requests(forms[:1]), *api]:
        if url not in OPEN_TO_ALL:
            with tables_written() as written:
                response = getattr(stranger, method)(url, form)
            assert response.status_code in (302, 401, 404, 405), url
            assert not written, url
    assert not socket_opens(stranger)


@pytest.mark.slow
@pytest.mark.parametrize("role", ROLES)
def test_a_role_changes_only_what_is_its_own(forms, log_in, role):
    client, (allowed, needed) = log_in(role), ROLES[role]
    all_written, saw_chat = set(), False

    for method, url, form in admin_requests(forms):
        if url not in OPEN_TO_ALL:
            with tables_written() as written:
                response = getattr(client, method)(url, form)
            assert {table for table in written if not (allowed and re.match(allowed + BOOKKEEPING, table))} == set(), (
                url
            )
            all_written |= written
            saw_chat |= CANARY.encode() in response.getvalue()

    assert not needed or any(table.startswith(needed) for table in all_written)
    assert saw_chat == socket_opens(client) == (role != "nobody")
    assert not socket_opens(client, origin="http://elsewhere.example")


def test_each_api_route_needs_its_scope(murph):
    paths = murph.http.get("/api/v1/openapi.json").json()["paths"]
    by_scope = {scope: tokens.create(scope, [scope], by="tests") for scope in Scope.values if scope != Scope.ALL}

    for path, methods in paths.items():
        url = re.sub(r"{\w+}", "999999", path).removeprefix("/api/v1")
        for method in map(str.upper, methods):
            let_in = {
                scope for scope, token in by_scope.items() if murph.call(method, url, {}, token).status_code != 403
            }
            changes = method != "GET" and not url.endswith(("/replay", "/preview"))
            assert len(let_in - {Scope.READ}) <= 2, (method, path)
            assert Scope.METRICS not in let_in, (method, path)
            assert not (changes and Scope.READ in let_in), (method, path)


def test_every_admin_post_needs_a_csrf_token(forms, log_in):
    client = Client(enforce_csrf_checks=True)
    client.cookies = log_in(superuser=True).cookies

    for url, *_ in routes():
        if url.startswith("/admin/"):
            assert client.post(url, forms[0]).status_code == 403, url


def test_logins_are_throttled():
    User.objects.create_superuser("admin", password="the right one")
    client = Client()

    def log_in(password):
        return client.post("/admin/login/", {"username": "admin", "password": password}).status_code

    assert [log_in("a guess") for _ in range(5)] == [200] * 4 + [429]
    assert log_in("the right one") == 429


def test_pages_allow_only_their_own_scripts():
    policy = Client().get("/admin/login/").headers["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe-inline" not in re.search("script-src[^;]*", policy)[0]


def test_behind_a_tls_proxy_the_deployment_check_is_clean(host):
    host.configure(public_url="https://murph.example.com")
    manage = APPS_FOLDER / "manage.py"
    subprocess.run([sys.executable, manage, "check", "--deploy", "--fail-level", "WARNING"], env=host.env, check=True)
    host.up()

    def login_page(**headers):
        return host.http.get(f"{host.url}/admin/login/", headers={"Host": "murph.example.com", **headers})

    assert "Secure" in login_page(**{"X-Forwarded-Proto": "https"}).headers["Set-Cookie"]
    assert login_page(**{"X-Forwarded-Proto": "http"}).headers["Location"] == "https://murph.example.com/admin/login/"
    assert login_page(Host="elsewhere.example").status_code == 400
