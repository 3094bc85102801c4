"""An admin's forms and pages, in a real browser that is in another time zone than the team."""

import json
import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.fakes.slack import BOT, FakeSlack
from tests.support.browser import PASSWORD, log_in, serving
from tests.support.handbook import QUESTION
from tests.support.servers import eventually

LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("admin"), {}) as host:
        yield host


@pytest.fixture
def admin(served, page):
    context = page.context.browser.new_context(base_url=served.url, timezone_id="Asia/Tokyo", viewport=LAPTOP)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    log_in(tab := context.new_page(), served, "root")
    yield tab
    assert not errors


def save(tab):
    tab.locator("[name=_continue], [name=save]").click()
    tab.wait_for_load_state()


def fill(tab, fields):
    for name, value in fields.items():
        tab.locator(f"[name={name}]").fill(value)


def add(tab, model, **fields):
    tab.goto(f"/admin/{model}/add/")
    fill(tab, fields)
    save(tab)
    expect(tab).to_have_url(re.compile("/change/"))


def second_tab(tab):
    other = tab.context.new_page()
    other.goto(tab.url)
    return other


def answering(tab, yes):
    tab.once("dialog", lambda dialog: dialog.accept() if yes else dialog.dismiss())


def test_a_window_reads_the_same_on_every_page_in_the_readers_zone(served, admin):
    add(admin, "coverage/session", workspace="web", channels="times", start="24 Dec 2098 18:00", end="2 hours")
    session = served.ok("GET", "/sessions")["items"][0]

    assert session["starts_at"].startswith("2098-12-24T09:00")
    for path in (admin.url, "/admin/", "/admin/coverage/session/"):
        admin.goto(path)
        expect(admin.get_by_text("Wed 24 Dec 2098 18:00 JST").first).to_be_visible()


HERE = {"workspace": "web", "channels": "stale"}


@pytest.mark.parametrize(
    ("model", "given", "theirs", "mine"),
    [
        ("coverage/profile", {"name": "stale"}, {"blocked_topics": "layoffs"}, {"description": "Mine"}),
        (
            "coverage/schedule",
            HERE | {"name": "stale", "when": "Sun 03:00 to 03:01"},
            {"away": "Kim"},
            {"days_off": "2098-01-01"},
        ),
        ("coverage/session", HERE | {"end": "2 hours"}, {"handover": "Theirs"}, {"urgent_contact": "kim"}),
        (
            "review/savedanswer",
            {"question": "Why?", "text": "Because."},
            {"expires_at_0": "2098-01-01"},
            {"text": "Mine."},
        ),
        ("coverage/memory", {"workspace": "web", "text": "A note"}, {"text": "Theirs"}, {"workspace": "slack:T7"}),
        (
            "coverage/teammate",
            {"workspace": "web", "actor": "kim", "hours": "Sun 03:00 to 03:01"},
            {"subjects": "vpn"},
            {"calendar_names": "Kim"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stale_tab_keeps_a_colleagues_change(admin, model, given, theirs, mine):
    add(admin, model, **given)
    fill(colleague := second_tab(admin), theirs)
    save(colleague)

    fill(admin, mine)
    save(admin)

    colleague.goto(colleague.url)
    for name, value in (theirs | mine).items():
        expect(colleague.locator(f"[name={name}]")).to_have_value(value)


def test_a_stale_tab_keeps_what_a_colleague_ticked_and_unticked(admin):
    add(admin, "coverage/schedule", **HERE, name="ticks", when="Sun 04:00 to 04:01")
    colleague = second_tab(admin)
    colleague.uncheck("[name=enabled]")
    colleague.select_option("[name=profile]", label="grounded")
    colleague.get_by_label("bob").check()
    save(colleague)

    admin.get_by_label("ann", exact=True).check()
    save(admin)

    [stored] = [each for each in admin.request.get("/admin/coverage/schedule/").text().split("<tr") if "ticks" in each]
    assert "none, while it is off" in stored
    expect(admin.locator("[name=profile] option:checked")).to_have_text("grounded")
    expect(admin.locator("label:has([name=reviewers]:checked)")).to_have_text(["ann", "bob"])


def test_on_rules_lists_are_merged_and_a_clash_is_shown_before_it_replaces(admin):
    admin.goto("/admin/safety/rules/")
    fill(colleague := second_tab(admin), {"denied_words": "blue heron", "helpline": "Call 112."})
    save(colleague)

    fill(admin, {"denied_words": "falcon", "helpline": "Call 911."})
    save(admin)
    expect(admin.get_by_role("alert")).to_contain_text("someone changed this to “Call 112.”")
    save(admin)

    colleague.goto(colleague.url)
    expect(colleague.locator("[name=denied_words]")).to_have_value("blue heron\nfalcon")
    expect(colleague.locator("[name=helpline]")).to_have_value("Call 911.")


def test_a_double_click_sends_a_form_once(admin):
    admin.goto("/admin/coverage/memory/add/")
    fill(admin, {"workspace": "web", "text": "Clicked twice"})

    # The page stays, as it does while a slow server answers.
    held = []
    admin.route("**/add/", lambda route: held.append(route) or route.fulfill(status=204))
    admin.locator("[name=_save]").click()
    admin.locator("[name=_save]").dblclick()
    admin.goto("/admin/")

    assert len(held) == 1


def test_days_and_zones_are_read_as_people_type_them(admin):
    admin.goto("/admin/coverage/schedule/add/")
    fill(admin, HERE | {"name": "brazil", "when": "Sun 03:00 to 03:01 São Paulo time"})
    fill(admin, {"skipped_days": "Monday", "days_off": "Sat 7 Jan 2027"})
    save(admin)
    expect(admin.get_by_text("'monday' is not a date")).to_be_visible()
    expect(admin.get_by_text("7 January 2027 is a Thursday")).to_be_visible()

    fill(admin, {"skipped_days": "", "days_off": ""})
    save(admin)

    expect(admin.locator("[name=when]")).to_have_value(re.compile("America/Sao_Paulo"))


def test_a_session_is_stopped_from_its_row_after_a_question(served, admin):
    session = served.cover("stopping")["id"]
    admin.goto("/admin/coverage/session/")
    stop = admin.get_by_role("button", name=f"Stop Session {session}", exact=True)

    answering(admin, yes=False)
    stop.click()
    assert served.ok("GET", f"/sessions/{session}")["status"] == "active"
    answering(admin, yes=True)
    stop.click()

    expect(stop).to_have_count(0)
    assert served.ok("GET", f"/sessions/{session}")["status"] == "stopped"


def test_a_profile_is_copied_and_stays_only_while_it_is_used(served, admin):
    def copy(name):
        admin.goto("/admin/coverage/profile/")
        admin.get_by_role("link", name="investor", exact=True).click()
        admin.get_by_role("link", name="Copy").click()
        fill(admin, {"name": name})
        save(admin)
        return served.ok("GET", f"/profiles/{name}")

    original = served.ok("GET", "/profiles/investor")
    used = copy("used")
    assert [key for key in original if original[key] != used[key] and key not in ("id", "version")] == ["name"]
    served.cover("profiles", profile="used")
    admin.get_by_role("link", name="Delete").click()
    expect(admin.get_by_text("names 'used', so it has to stay")).to_be_visible()

    copy("unused")
    admin.get_by_role("link", name="Delete").click()
    admin.get_by_role("button", name="Delete").click()

    expect(admin.get_by_text("deleted successfully")).to_be_visible()
    assert served.http.get("/profiles/unused").status_code == 404


def test_a_profile_is_imported_from_a_file(served, admin):
    admin.goto("/admin/coverage/profile/import/")

    file = {"name": "mine.yaml", "mimeType": "text/yaml", "buffer": b"name: imported\nblocked_topics: [layoffs]\n"}
    admin.set_input_files("[name=file]", file)
    admin.get_by_role("button", name="Import").click()

    expect(admin.locator("[name=blocked_topics]")).to_have_value("layoffs")


def test_a_token_is_made_shown_once_and_revoked(served, admin):
    admin.goto("/admin/murph_site/token/")
    admin.get_by_label("Name").fill("reports")
    admin.get_by_label("(read)").check()
    admin.get_by_role("button", name="Make it").dblclick()
    secret = admin.locator("#secret").input_value()
    headers = {"Authorization": f"Bearer {secret}"}
    assert [served.http.get(path, headers=headers).status_code for path in ("/runs", "/audit")] == [200, 403]

    admin.get_by_role("link", name="Done").click()
    assert secret not in admin.content() + json.dumps(admin.context.cookies())
    answering(admin, yes=True)
    admin.get_by_role("button", name="Revoke reports").click()

    expect(admin.get_by_text("no longer works")).to_be_visible()
    assert served.http.get("/runs", headers=headers).status_code == 401


def test_a_second_folder_joins_the_first_and_removing_asks(served, admin, tmp_path):
    (tmp_path / "more.md").write_text("# More\n\nThere is more.\n")
    admin.goto("/admin/setup/sources/")
    admin.get_by_label("Path").fill(str(tmp_path))
    expect(admin.get_by_label("Name", exact=True)).to_have_value("handbook-2")

    admin.get_by_label("Name", exact=True).fill("handbook")
    admin.get_by_role("button", name="Test and save").click()
    expect(admin.get_by_text("A source has this name already")).to_be_visible()
    admin.get_by_label("Name", exact=True).fill("more")
    admin.get_by_role("button", name="Test and save").click()

    remove = admin.get_by_role("button", name="Remove")
    expect(remove).to_have_count(2)
    answering(admin, yes=False)
    remove.last.click()
    answering(admin, yes=True)
    remove.last.click()
    expect(admin.get_by_text("more is removed")).to_be_visible()
    assert [each["name"] for each in served.ok("GET", "/sources")["items"]] == ["handbook"]


def test_set_up_asks_for_the_teams_zone_and_leaves_a_schedule_off(served, admin):
    served.configure(watch={"web": ["watched"]})
    body = {"name": "default", "workspace": "web", "when": "weekends", "enabled": False}
    schedule = served.ok("POST", "/schedules", body)["id"]
    admin.goto("/admin/setup/schedule/")
    expect(admin.get_by_label("time zone")).to_have_value("Asia/Tokyo")

    admin.get_by_label("time zone").fill("São Paulo")
    admin.get_by_label("Every week").fill("weekdays 18:00 to 09:00")
    admin.get_by_role("button", name="Save").click()

    expect(admin.get_by_role("alert")).to_contain_text("it is turned off")
    stored = served.ok("GET", f"/schedules/{schedule}")
    assert (stored["enabled"], "America/Sao_Paulo" in stored["when"]) == (False, True)


def test_refusals_are_pages_that_say_what_to_do(served, admin):
    admin.goto("/admin/nothing/here/")
    expect(admin.get_by_role("heading", name="There is no such page").last).to_be_visible()
    log_in(admin, served, "bob")
    assert admin.goto("/admin/murph_site/token/").status == 403
    expect(admin.get_by_text("Your roles do not include this")).to_be_visible()

    admin.context.clear_cookies()
    for _ in range(5):
        admin.goto("/admin/")
        fill(admin, {"username": "nobody", "password": f"not {PASSWORD}"})
        admin.get_by_role("button", name="Log in").click()

    expect(admin.get_by_text("The lock ends within 15 minutes")).to_be_visible()


def test_the_sidebar_fits_a_laptop_and_each_of_its_pages_a_phone(served, admin):
    served.cover(channel := uuid4().hex)
    served.ok("POST", "/messages", {"id": channel, "channel": channel, "actor": "kim", "text": QUESTION})
    entries = admin.locator("#nav-sidebar-apps a")
    expect(entries.last).to_be_in_viewport(ratio=1)

    admin.set_viewport_size(PHONE)
    links, seen = entries.evaluate_all("links => links.map(link => link.href)"), {}
    while links:
        admin.goto(link := links.pop())
        seen[link] = admin.evaluate("document.documentElement.scrollWidth")
        tabs = admin.locator(".m-sections a").evaluate_all("links => links.map(link => link.href)")
        links += [tab for tab in tabs if tab not in seen and tab not in links]

    assert len(seen) > 30
    assert {link: width for link, width in seen.items() if width > PHONE["width"]} == {}


def test_a_new_person_logs_in_until_they_are_disabled_for_good(served, admin, page):
    admin.goto("/admin/auth/user/")
    fill(admin, {"name": "cleo", "password": PASSWORD})
    admin.get_by_label("Reply reviewer").check()
    admin.get_by_role("button", name="Add").click()
    expect(admin.locator("li", has_text="cleo")).to_contain_text("Reply reviewer")
    log_in(page, served, "cleo")

    admin.get_by_role("link", name="cleo").click()
    for verb in ("Disable", "Enable"):
        admin.get_by_role("button", name=verb).click()
    expect(admin.get_by_text("cleo can log in again.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()

    admin.locator("summary", has_text="Delete").click()
    admin.get_by_role("button", name="Yes, delete").click()
    expect(admin.get_by_text("cleo is deleted.")).to_be_visible()


def test_a_source_works_again_after_a_good_sync(served, admin):
    folder = served.root / "handbook"
    admin.goto("/admin/integrations/sourcestatus/")

    for old, new, state in ((folder, away := served.root / "away", "Sync failed"), (away, folder, "Working")):
        old.rename(new)
        admin.get_by_label("Sync handbook now").click()
        expect(admin.locator("#sources li", has=admin.get_by_label("Test handbook", exact=True))).to_contain_text(
            state, timeout=90_000
        )


def test_with_no_worker_the_dashboard_says_so(host, page):
    host.up(["web"])
    page.goto(f"{host.url}/admin/")
    fill(page, {"username": "admin", "password": host.run("users", "password", "admin", check=True).stdout.strip()})
    page.keyboard.press("Enter")
    expect(page.get_by_text("New here?")).to_be_visible()

    host.cover()
    page.reload()

    expect(page.locator(".m-headline")).to_have_text("Murph is not running")
    expect(page.get_by_text("New here?")).to_have_count(0)


def test_the_dashboard_is_green_only_while_nothing_stands_in_the_way(served, admin):
    def connect(app_token):
        admin.goto("/admin/setup/channels/")
        form = admin.get_by_role("form", name="Slack", exact=True)
        fill(form, {"SLACK_BOT_TOKEN": slack.secrets["SLACK_BOT_TOKEN"], "SLACK_APP_TOKEN": app_token})
        form.get_by_role("button", name="Test and save").click()

    def dashboard_says(text):
        eventually(lambda: admin.goto("/admin/") and text in admin.inner_text("#dashboard"))

    def stop_covering():
        for session in served.ok("GET", "/sessions?open=true")["items"]:
            served.ok("POST", f"/sessions/{session['id']}/stop")

    def covering(workspace, channel, headline, why=""):
        stop_covering()
        served.cover(channel, workspace)
        dashboard_says(why or headline)
        expect(admin.locator(".m-headline")).to_have_text(headline)

    stop_covering()
    with FakeSlack("socket") as slack:
        slack.revoked.add("xapp-refused")
        slack.channels |= {"C2": {"name": "sales", "is_member": False}, "C3": {"name": "reviews"}}
        served.configure(**slack.config, review_cards={"slack:T1": "C3"})
        connect("xapp-refused")
        expect(admin.get_by_text("Saved, but it does not work yet.")).to_be_visible()
        admin.goto("/admin/setup/")
        expect(admin.locator("li", has_text="SLACK_APP_TOKEN does not work")).to_contain_text("Not working")

        admin.goto("/admin/coverage/session/add/")
        fill(admin, {"workspace": "Example", "channels": "#help, ", "end": "2 hours"})
        expect(admin.locator("#names_channels option").last).to_have_attribute("value", "#help, sales (C2)")
        fill(admin, {"channels": "#help, sales (C2)"})
        save(admin)
        dashboard_says("Murph cannot hear Slack")
        expect(admin.locator(".m-headline")).to_have_text("Murph cannot cover")

        connect(slack.secrets["SLACK_APP_TOKEN"])
        dashboard_says("Murph cannot read #sales")
        expect(admin.locator(".m-headline")).to_have_text("Murph covers only some channels")

        slack.push(slack.write(f"<@{BOT}> {QUESTION}"))
        assert eventually(lambda: slack.posts(f"{served.url}/admin/"))

        covering("slack:T9", "C1", "Murph cannot cover", "Murph is not in the workspace slack:T9")
        covering("Example", "#help", "Murph is covering")

        sources = served.config["sources"]
        served.configure(sources={"handbook": sources["handbook"] | {"channels": ["C3"]}})
        dashboard_says("No source may be read in #help")
        admin.goto("/admin/setup/")
        admin.get_by_role("button", name="Check everything").click()
        expect(admin.locator("section", has_text="Doctor")).to_contain_text("No source may be read in #help")
        served.configure(sources=sources)

        slack.revoked.add(slack.secrets["SLACK_BOT_TOKEN"])
        covering("Example", "#reviews", "Murph cannot cover", "token_revoked")
