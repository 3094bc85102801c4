"""A moderator's work in a real browser, with no language model."""

from uuid import uuid4

from playwright.sync_api import expect

from tests.support.browser import log_in, serving

INSULTS = ["You are a worthless idiot and I hate you.", "Shut up, you stupid moron.", "I hope you die, idiot."]


def screen(host, text):
    body = {"user": "sam", "text": text, "device": "a-device-with-a-rather-long-name-0123456789"}
    return host.http.post("/safety/screen", json=body, headers={"X-Session-Id": str(uuid4())}).json()


def test_a_moderator_strikes_chosen_messages_and_lifts_the_ban_on_a_phone(tmp_path, page):
    with serving(tmp_path, {}) as host:
        for text in (*INSULTS, "When is lunch?"):
            screen(host, text)
        log_in(page, host, "ann")
        page.goto(f"{host.url}/admin/safety/escalation/")
        page.get_by_role("link", name=INSULTS[0]).click()
        for text in INSULTS:
            page.locator(".s-turns li", has_text=text).get_by_label("Give a strike").check()
        page.get_by_label("Warn the person").check()
        page.get_by_role("button", name="Decide").click()
        expect(page.get_by_role("alert")).to_contain_text("The person is banned, so it will not be applied.")

        page.get_by_role("link", name="sam").click()
        page.set_viewport_size({"width": 375, "height": 740})
        expect(page.get_by_role("button", name="Pardon")).to_have_count(3)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.get_by_label("Reason to lift the ban").fill("We talked.")
        page.get_by_role("button", name="Lift the ban").click()

        expect(page.get_by_text("We talked.")).to_be_visible()
        assert screen(host, "When is lunch?")["verdict"] == "CLEAR"
