"""The real command, in Chromium."""

import re
from contextlib import contextmanager
from uuid import uuid4

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.browser import log_in, serving
from tests.support.handbook import FACT, QUESTION
from tests.support.host import eventually

pytestmark = pytest.mark.slow

RUNNERS, PARKING = "How much memory does a CI runner have?", "Where do visitors park?"
# A test that changes a document, or saves an answer from it, has that document to itself.
DOCUMENTS = {
    "uploads.md": "# Uploads\n\nThe maximum upload size is 25 megabytes.\n",
    "leave.md": "# Vacation\n\nYou get 25 vacation days a year. Up to 5 carry over. Requests go to your manager.\n",
    "bikes.md": "# Bicycles\n\nThe bicycle shed has 12 places. Its key hangs at reception.\n",
    "canteen.md": "# Canteen\n\nThe canteen opens at 8 in the morning.\n",
    "printer.md": "# Printer\n\nThe colour printer stands on floor 3.\n",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("desk"), DOCUMENTS) as host:
        yield host


@pytest.fixture
def served(running):
    """With an empty queue, and a channel of its own."""

    def queue_is_cleared():
        waiting = running.ok("GET", "/reviews")["items"]
        for item in waiting:
            running.http.post(f"/reviews/{item['id']}/retire", json={"version": item["version"], "take_over": True})
        return not waiting

    eventually(queue_is_cleared)
    running.channel = uuid4().hex[:8]
    running.session = running.cover(running.channel)["id"]
    return running


@pytest.fixture
def admin(served, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    log_in(page, served, "ann")
    yield page
    assert not errors


def open_desk(page, host):
    page.goto(f"{host.url}/admin/review/queuedreply/")


def on_screen(page, text):
    expect(page.locator(".desk-thread")).to_contain_text(text)


@contextmanager
def slow_decision(page):
    """The decision that is made in the block reaches the server only when the block ends."""
    held = []
    page.route(
        "**/change/",
        lambda route: held.append(route) if route.request.method == "POST" and not held else route.continue_(),
    )
    yield
    eventually(lambda: page.evaluate("true") and held)
    held[0].continue_()


def rewrite(host, name, old, new):
    (host.root / "handbook" / name).write_text(DOCUMENTS[name].replace(old, new))


def decide(host, asked, verb):
    [item] = host.ok("GET", f"/reviews?run={asked['run']}")["items"]
    return host.http.post(f"/reviews/{item['id']}/{verb}", json={"version": item["version"]})


def result(host, asked):
    return host.ok("GET", f"/runs/{asked['run']}")["result"]


def say(host, text, **fields):
    message = {"id": uuid4().hex, "channel": host.channel, "actor": uuid4().hex[:8], "text": text, **fields}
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
    open_desk(admin, served)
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
    eventually(lambda: "Sixteen gigabytes, always." in action(served, say(served, RUNNERS))["text"])


def test_scrolling_after_a_click_does_not_send_the_next_draft(served, admin):
    say(served, QUESTION), say(served, RUNNERS)
    open_desk(admin, served)

    admin.click("#desk-send")

    expect(admin.locator(".desk-thread")).to_contain_text(RUNNERS)
    expect(admin.locator("#desk-send")).not_to_be_focused()


def test_pages_update_live_and_keep_what_is_being_typed(served, admin):
    # Well inside the page's own heartbeat, so that only the socket can explain an update.
    soon = {"timeout": 10_000}
    admin.goto(f"{served.url}/admin/coverage/run/?session={served.session}")
    expect(admin.locator(".m-live")).to_be_visible()
    admin.wait_for_load_state("networkidle")
    asked = say(served, QUESTION)
    expect(admin.locator("#runs")).to_contain_text(QUESTION, **soon)

    open_desk(admin, served)
    admin.keyboard.press("e"), admin.keyboard.type(" Ask Tess.")
    say(served, "It is a week now.", thread=asked["id"], mention=False)

    expect(admin.locator("#desk-item")).to_contain_text("Stale.", **soon)
    expect(admin.locator("textarea")).to_be_focused()
    assert admin.input_value("textarea").endswith(" Ask Tess.")

    admin.keyboard.press("Control+Enter")
    expect(admin.locator("#desk-hint")).to_contain_text("Not sent: this draft is stale.")
    admin.keyboard.press("Shift+A")
    eventually(lambda: result(served, asked) == "sent")
    assert action(served, asked)["text"].endswith(" Ask Tess.")


def test_a_reply_that_was_held_back_is_not_saved_and_needs_its_reviewer(served, admin):
    question = "What is the maximum upload size?"
    say(served, question)
    open_desk(admin, served)
    rewrite(served, "uploads.md", "25", "50")

    admin.keyboard.press("v"), admin.keyboard.press("a")

    expect(admin.locator("#needs-you li", has_text=question)).to_contain_text("The quote is no longer in")
    assert "50 megabytes" in action(served, say(served, question))["text"]
    admin.goto(f"{served.url}/admin/review/savedanswer/")
    expect(admin.get_by_text("megabytes")).to_have_count(0)


def test_an_undo_that_is_pressed_while_the_next_draft_loads_takes_the_last_decision(served, admin):
    first, last = say(served, QUESTION), say(served, PARKING)
    open_desk(admin, served)
    admin.keyboard.press("a")
    on_screen(admin, PARKING)

    with slow_decision(admin):
        admin.keyboard.press("a"), admin.keyboard.press("u"), admin.keyboard.press("e")

    expect(admin.locator("textarea")).to_be_focused()
    on_screen(admin, PARKING)
    eventually(lambda: result(served, first) == "sent")
    assert result(served, last) == "queued"


def test_early_keys_are_typed_into_the_next_draft_but_never_decide_it(served, admin):
    say(served, QUESTION), say(served, PARKING)
    open_desk(admin, served)

    with slow_decision(admin):
        admin.keyboard.type("re Ask Sara."), admin.keyboard.press("Control+Enter")

    expect(admin.locator("#desk-hint")).to_contain_text("nothing was decided")
    on_screen(admin, PARKING)
    assert admin.input_value("textarea").endswith(" Ask Sara.")


def test_a_correction_is_confirmed_by_keyboard_once_the_guess_is_shown(served, admin):
    say(served, "How many places does the bicycle shed have?")
    open_desk(admin, served)
    guesses, others = [], admin.get_by_label("The others are still true")
    admin.route("**/proposal/", lambda route: guesses.append(route))

    admin.keyboard.type("te"), admin.keyboard.press("Control+a")
    admin.keyboard.insert_text("The bicycle shed has 20 places.")
    admin.keyboard.press("Escape"), admin.keyboard.type("vt")
    eventually(lambda: admin.evaluate("true") and guesses)
    expect(others).not_to_be_checked()
    guesses[0].continue_()
    expect(admin.get_by_label("has 12 places")).to_be_checked()
    admin.keyboard.type("ta")

    eventually(lambda: "20 places" in action(served, say(served, "How many places has the bicycle shed?"))["text"])
    admin.goto(f"{served.url}/admin/review/savedanswer/")
    expect(admin.locator("li", has_text="20 places")).to_contain_text("In use")


def test_correcting_one_figure_leaves_the_rest_of_its_paragraph(served, admin):
    question = "How many vacation days do we get a year?"
    say(served, question)
    open_desk(admin, served)

    admin.keyboard.press("v")
    admin.fill("textarea", "You get 30 vacation days a year.")
    expect(admin.get_by_label("You get 25 vacation days a year.")).to_be_checked()
    admin.get_by_label("Up to 5 carry over.").check()
    admin.reload()
    expect(admin.locator("[name=replaces]:checked")).to_have_count(2)
    admin.keyboard.press("a")

    eventually(lambda: "30 vacation" in action(served, say(served, question))["text"])
    held = say(served, "Where do vacation requests go?")
    assert "manager" in (other := action(served, held)["text"]) and "5" not in other
    [item] = served.ok("GET", f"/reviews?run={held['run']}")["items"]
    admin.goto(f"{served.url}/admin/review/queuedreply/{item['id']}/change/")
    admin.get_by_role("link", name="Check it").click()
    admin.get_by_label("Up to 5 carry over.").uncheck()
    admin.get_by_label("The others are still true").check()
    admin.get_by_role("button", name="Save", exact=True).click()

    expect(admin.locator("li", has_text="30 vacation")).to_contain_text("In use")
    freed = served.ok("GET", f"/runs/{say(served, held['text'])['run']}")
    assert "5 carry over" in freed["action"]["text"] and "corrected" not in freed["reason"]


def test_an_edit_outlives_a_skip_a_rejection_and_the_undo_of_another_draft(served, admin):
    say(served, QUESTION), say(served, PARKING)
    open_desk(admin, served)
    draft, keys = admin.locator("textarea"), admin.keyboard
    drafted = draft.input_value()
    draft.fill("Six weeks."), keys.press("Escape")

    def there_and_back(away, back, *, past=PARKING, to=QUESTION):
        keys.press(away), on_screen(admin, past), keys.press(back), on_screen(admin, to)

    there_and_back("s", "k")
    expect(draft).to_have_value("Six weeks.")
    there_and_back("r", "u")
    expect(draft).to_have_value("Six weeks.")

    keys.press("r"), on_screen(admin, PARKING)
    draft.fill("Level 2."), keys.press("Escape")
    there_and_back("u", "s", past=QUESTION, to=PARKING)
    expect(draft).to_have_value("Level 2.")

    keys.press("s"), on_screen(admin, QUESTION)
    admin.get_by_role("button", name="Discard my edit").click()
    expect(draft).to_have_value(drafted)


def test_a_draft_on_a_reviewers_screen_is_not_decided_from_elsewhere(served, admin):
    asked = say(served, QUESTION)
    open_desk(admin, served)
    [item] = served.ok("GET", "/reviews")["items"]

    from_the_shell = served.run("review", "reject", str(item["id"]), "--version", str(item["version"]))

    assert "ann has this draft open" in from_the_shell.stderr and decide(served, asked, "approve").status_code == 409


def test_pages_show_what_finally_happened(served, admin):
    sent, rejected, retracted = (say(served, text) for text in (QUESTION, PARKING, "When does the canteen open?"))
    decide(served, sent, "approve"), decide(served, rejected, "reject"), decide(served, retracted, "approve")
    eventually(lambda: result(served, sent) == result(served, retracted) == "sent")

    admin.goto(f"{served.url}/admin/coverage/run/{retracted['run']}/change/")
    admin.get_by_role("link", name="Amend or retract").click()
    (colleague := admin.context.browser.new_context(storage_state=admin.context.storage_state()).new_page()).goto(
        admin.url
    )
    for tab, text in ((colleague, "It opens at nine."), (admin, "It opens at ten.")):
        tab.fill("textarea", text)
        tab.get_by_role("button", name="Amend").click()
        expect(tab.get_by_role("alert").first).to_contain_text("amending" if tab is colleague else "since you looked")
    expect(admin.locator("#current")).to_contain_text("It opens at nine.")
    expect(admin.locator("textarea")).to_have_value("It opens at ten.")
    admin.locator("summary", has_text="Retract").click()
    admin.get_by_role("button", name="Yes, retract it").click()
    expect(admin.locator("#run .m-badge").first).to_have_text("Retracted")

    admin.goto(f"{served.url}/admin/coverage/run/?session={served.session}")
    expect(admin.locator("#runs .m-badge")).to_have_text(["Retracted", "Rejected", "Sent"])
    admin.get_by_role("navigation", name="Result").get_by_role("link", name="Sent").click()
    expect(admin.locator("#runs .m-cover")).to_have_text([QUESTION])
    assert served.ok("GET", f"/runs/{sent['run']}")["outcome"] == "queued"


def test_a_paused_approval_and_a_refused_amendment_need_someone(served, admin):
    asked = say(served, "Where is the colour printer?")
    needs_you = admin.get_by_role("region", name="Needs you").locator("li", has_text=asked["text"])
    admin.get_by_role("button", name="Pause everything").click()
    expect(admin.get_by_role("button", name="Resume")).to_be_visible()
    decide(served, asked, "approve")
    expect(needs_you).to_contain_text("Murph is paused")
    admin.get_by_role("button", name="Resume").click()
    eventually(lambda: result(served, asked) == "sent")

    say(served, "Hello from outside.", external=True, mention=False)
    admin.goto(f"{served.url}/admin/coverage/run/{asked['run']}/change/")
    admin.get_by_role("link", name="Amend or retract").click()
    admin.fill("textarea", "It moved to floor 4.")
    admin.get_by_role("button", name="Amend").click()

    admin.goto(f"{served.url}/admin/")
    expect(needs_you).to_contain_text(re.compile("The amendment did not go through.*Outsiders can now read"))
    assert [each["run"] for each in served.ok("GET", f"/handover?session={served.session}")["needs_you"]] == [
        asked["run"]
    ]
    needs_you.get_by_role("button", name="Close").click()
    expect(needs_you).to_have_count(0)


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
