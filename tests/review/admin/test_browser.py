"""The real command, in Chromium."""

import subprocess
import sys
from uuid import uuid4

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from murph_site import APPS_FOLDER
from tests.support.handbook import FACT, QUESTION
from tests.support.host import eventually

PASSWORD = "a dummy password"
PEOPLE = f"""
from django.contrib.auth.models import Group, User
for name, groups in [("ann", ["reply reviewer", "pattern approver"]), ("bob", ["reply reviewer"]), ("nobody", [])]:
    user = User.objects.create_user(name, password="{PASSWORD}", is_staff=True)
    user.groups.set(Group.objects.filter(name__in=groups))
"""
RUNNERS, PARKING = "How much memory does a CI runner have?", "Where do visitors park?"

expect.set_options(timeout=30_000)


@pytest.fixture
def served(host):
    host.up()
    manage = APPS_FOLDER / "manage.py"
    subprocess.run([sys.executable, manage, "shell", "-v0", "-c", PEOPLE], env=host.env, check=True)
    host.cover()
    return host


@pytest.fixture
def admin(served, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    log_in(page, served, "ann")
    yield page
    assert not errors


def log_in(page, host, name):
    page.context.clear_cookies()
    page.goto(f"{host.url}/admin/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_selector("#dashboard")


def say(host, text, **fields):
    message = {"id": uuid4().hex, "channel": "help", "actor": uuid4().hex[:8], "text": text, **fields}
    run = host.ok("POST", "/messages", message)["run"]
    eventually(lambda: not run or host.ok("GET", f"/runs/{run}")["outcome"])
    return message | {"run": run}


def action(host, asked):
    return host.ok("GET", f"/runs/{asked['run']}")["action"]


def test_a_queue_is_cleared_by_keyboard_alone(served, admin):
    logs, runners, parking = (say(served, text) for text in (QUESTION, RUNNERS, PARKING))
    answered, handed_on = (
        say(served, "After how many days are build logs deleted?"),
        say(served, "Which garage is for visitors?"),
    )
    say(served, "Six weeks.", thread=answered["id"], mention=False)
    admin.goto(f"{served.url}/admin/review/queuedreply/")
    thread, keys = admin.locator(".desk-thread"), admin.keyboard

    def press(key, *, leaves):
        expect(thread).to_contain_text(leaves["text"])
        keys.press(key)
        expect(admin.locator(".desk-thread", has_text=leaves["text"])).to_have_count(0)

    def skip_to(asked):
        while asked["text"] not in (shown := thread.inner_text()):
            keys.press("s")
            eventually(lambda shown=shown: thread.inner_text() != shown)

    press("r", leaves=logs)
    keys.press("u")
    press("a", leaves=logs)
    skip_to(runners)
    keys.press("v"), keys.press("e"), keys.press("Control+a"), keys.type("Sixteen gigabytes, always.")
    press("Control+Enter", leaves=runners)
    skip_to(parking)
    press("r", leaves=parking)
    skip_to(handed_on)
    keys.press("g")
    expect(admin.locator("#desk-assign")).to_be_visible()
    press(admin.locator("#desk-assign button", has_text="bob").get_attribute("data-key"), leaves=handed_on)
    keys.press("a")  # A stale draft takes more than the usual key.
    press("x", leaves=answered)

    expect(admin.get_by_text("The rest is with others")).to_be_visible()
    states = ["sent", "sent", "rejected", "retired", "queued"]
    eventually(
        lambda: [action(served, each)["state"] for each in (logs, runners, parking, answered, handed_on)] == states
    )
    assert FACT in action(served, logs)["text"]
    assert "Sixteen gigabytes, always." in action(served, say(served, RUNNERS))["text"]


def test_scrolling_after_a_click_does_not_send_the_next_draft(served, admin):
    say(served, QUESTION), say(served, RUNNERS)
    admin.goto(f"{served.url}/admin/review/queuedreply/")

    admin.click("#desk-send")

    expect(admin.locator(".desk-thread")).to_contain_text(RUNNERS)
    expect(admin.locator("#desk-send")).not_to_be_focused()


def test_pages_update_live_and_keep_what_is_being_typed(served, admin):
    # Well inside the page's own heartbeat, so that only the socket can explain an update.
    soon = {"timeout": 10_000}
    admin.goto(f"{served.url}/admin/coverage/run/")
    expect(admin.locator(".m-live")).to_be_visible()
    admin.wait_for_load_state("networkidle")
    asked = say(served, QUESTION)
    expect(admin.locator("#runs")).to_contain_text(QUESTION, **soon)

    admin.goto(f"{served.url}/admin/review/queuedreply/")
    admin.keyboard.press("e"), admin.keyboard.type(" Ask Tess.")
    say(served, "It is a week now.", thread=asked["id"], mention=False)

    expect(admin.locator("#desk-item")).to_contain_text("Stale.", **soon)
    expect(admin.locator("textarea")).to_be_focused()
    assert admin.input_value("textarea").endswith(" Ask Tess.")


def test_a_pattern_is_approved(served, admin):
    pattern = served.ok("POST", "/safety/patterns", {"tokens": ["purple", "walrus", "gambit"], "category": "HARMFUL"})

    admin.get_by_role("link", name="1 pattern").click()
    admin.get_by_role("link", name="walrus").click()
    admin.get_by_role("button", name="Approve").click()

    expect(admin.get_by_text("It acts from the next message on.")).to_be_visible()
    listed = served.ok("GET", "/safety/patterns?status=ACTIVE&limit=1000")["items"]
    assert pattern["id"] in [each["id"] for each in listed]


def test_the_socket_wants_a_login_a_role_and_its_own_origin(served, admin):
    def opens(origin=served.url, logged_in=True):
        cookies = "; ".join(f"{each['name']}={each['value']}" for each in admin.context.cookies() if logged_in)
        url = f"ws://127.0.0.1:{served.port}/admin/live/"
        try:
            with connect(url, origin=origin, additional_headers={"Cookie": cookies}, proxy=None):
                return True
        except InvalidStatus:
            return False

    assert opens()
    assert not any([opens(logged_in=False), opens("http://127.0.0.1:1"), opens("https://example.com"), opens(None)])
    log_in(admin, served, "nobody")
    assert not opens()
