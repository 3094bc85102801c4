from datetime import UTC, datetime
from time import monotonic
from types import SimpleNamespace

import pytest
from aiohttp import web

from integrations.errors import MurphError
from integrations.http import background
from integrations.sources.notion.content import plain_markdown
from tests.fakes.notion import rich
from tests.support.sources import cited, indexed, source

VPN = "The VPN certificate is renewed every 90 days by the platform team."
ID = "1f2e3d4c-5b6a-4789-8abc-def012345678"
BARE = ID.replace("-", "")


def test_a_sync_pages_through_and_rereads_only_what_changed(murph, notion):
    keys = [notion.add(f"Page {number}", "Text.") for number in range(5)]
    notion.partial = {keys[1]}
    assert murph.sync("notion").documents == 5
    notion.pages[keys[2]]["last_edited_time"] = "2025-06-01T08:00:00.000Z"
    notion.pages[keys[3]]["in_trash"] = True
    notion.requests.clear()

    murph.sync("notion")

    assert notion.paths("markdown") == [f"/v1/pages/{keys[2]}/markdown"]
    assert indexed("notion") == set(keys) - {keys[3]}


def test_an_incomplete_listing_forgets_nothing(murph, notion):
    keys = {notion.add(f"Page {number}", "Text.") for number in range(3)}
    murph.sync("notion")
    notion.incomplete = True

    assert "only part" in murph.sync("notion").unreadable[0]
    assert indexed("notion") == keys


@pytest.mark.parametrize("error", [(500, "internal_server_error"), (400, "validation_error")])
def test_one_page_that_fails_is_reported_and_does_not_hold_up_the_rest(murph, notion, error):
    broken, good = notion.add("Broken", "Text."), notion.add("VPN", VPN)
    notion.broken = {broken: error}

    assert broken in murph.sync("notion").unreadable[0]
    assert indexed("notion") == {good}


def test_an_overloaded_notion_is_tried_again(murph, notion):
    notion.add("VPN", VPN)
    notion.faults = [web.json_response({"code": "service_overload"}, status=529, headers={"Retry-After": "0"})]

    assert murph.sync("notion").documents == 1


def test_a_second_edit_in_the_same_minute_is_seen(murph, notion):
    key = notion.add("VPN", VPN, edited=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00.000Z"))
    murph.sync("notion")
    notion.bodies[key]["markdown"] = VPN.replace("90", "30")

    assert "30 days" in murph.ask("How often is the VPN certificate renewed?").action.text


def test_a_page_is_read_once_however_many_passages_match(murph, notion):
    key = notion.add("VPN", "\n".join(f"## Region {number}\n{VPN}" for number in range(4)))
    murph.sync("notion")
    notion.requests.clear()

    murph.ask("How often is the VPN certificate renewed?")

    assert notion.paths() == [f"/v1/pages/{key}"]


def test_the_rest_of_a_truncated_page_is_fetched(notion):
    key = notion.add("Long", 'Start.\n<unknown url="https://www.notion.so/x" alt="block"/>', overflow=VPN)

    assert source("notion").read(key).markdown == f"Start.\n\n{VPN}"


def test_a_database_row_answers_from_its_properties(murph, notion):
    row = notion.add(
        "Checkout redesign",
        database=notion.add_database("Roadmap"),
        Status={"type": "status", "status": {"id": "1", "name": "In review"}},
        Owner={"type": "people", "people": [{"object": "user", "name": "Ada"}, {"object": "user", "id": "2"}]},
        Window={"type": "date", "date": {"start": "2027-02-01", "end": "2027-02-05"}},
        Notes={"type": "rich_text", "rich_text": rich("Needs ") + rich("copy")},
        Key={"type": "unique_id", "unique_id": {"prefix": "RM", "number": 4}},
        Score={"type": "formula", "formula": {"type": "number", "number": 0}},
        Paid={"type": "checkbox", "checkbox": False},
        Empty={"type": "select", "select": None},
    )
    murph.sync("notion")

    run = murph.ask("What is the status of the checkout redesign?")

    assert cited(run) == [("notion", row)]
    assert run.case["live_evidence"]
    assert source("notion").read(row).markdown.split("\n")[1:8] == [
        "- Status: In review",
        "- Owner: Ada",
        "- Window: 2027-02-01 to 2027-02-05",
        "- Notes: Needs copy",
        "- Key: RM-4",
        "- Score: 0",
        "- Paid: no",
    ]


def test_a_pasted_link_is_read_though_it_is_not_indexed(murph, notion):
    murph.sync("notion")
    key = notion.add("VPN", VPN)

    run = murph.ask(f"How often is the certificate renewed, going by {notion.pages[key]['url']}?")

    assert cited(run) == [("notion", key)]


def test_a_linked_database_is_read_as_its_rows(notion):
    database = notion.add_database("Vendors")
    notion.add("Fastly", database=database, Tier={"type": "select", "select": {"name": "Gold"}})

    [key] = source("notion").references(notion.databases[database]["url"])

    assert source("notion").read(key).markdown == "- Fastly. Tier: Gold"
    notion.incomplete = True
    assert source("notion").read(key).markdown.startswith("Only some of its rows")


def test_links_in_their_many_forms(notion):
    for link in [
        f"https://www.notion.so/acme/Cafe-Decade-{BARE}?pvs=4#{'a' * 32}",
        f"(https://acme.notion.site/{ID}).",
        f"https://app.notion.com/p/{BARE}",
        f"https://www.notion.so/{'b' * 32}?v={'c' * 32}&p={BARE}",
    ]:
        assert source("notion").references(link) == [ID]
    assert source("notion").references(f"https://notion.so.example.com/{BARE} http://[bad") == []


def test_an_integration_with_no_pages_is_told_how_to_get_some(notion):
    with pytest.raises(MurphError, match="add it to a page's connections"):
        source("notion").check()


def test_notions_dialect_becomes_plain_markdown():
    enhanced = (
        '## Costs {color="blue"}\n<callout icon="x">\n\tIt costs \\$5, says <mention-user url="u">Ada</mention-user>.\n'
        '</callout>\nDue <mention-date start="2027-01-05"/>, in `<env>`.\n<empty-block/>\n- One\n\t- Two\n'
        "<details>\n<summary>More</summary>\n\t```sh\n\tcat <file>\n\t```\n</details>\n"
        '<table header-row="true">\n\t<tr>\n\t\t<td>Plan</td>\n\t\t<td>Seats</td>\n\t</tr>\n'
        "\t<tr>\n\t\t<td>Pro</td>\n\t\t<td>\\<10</td>\n\t</tr>\n</table>"
    )

    assert plain_markdown(enhanced).split("\n\n") == [
        "## Costs",
        "It costs $5, says Ada.",
        "Due 2027-01-05, in `<env>`.",
        "- One\n    - Two",
        "More",
        "```sh\ncat <file>\n```",
        "| Plan | Seats |\n| --- | --- |\n| Pro | <10 |",
    ]


def test_a_sync_leaves_part_of_each_minute_for_questions(notion, monkeypatch):
    waits = []
    monkeypatch.setattr(
        "integrations.http.time",
        SimpleNamespace(monotonic=monotonic, time=lambda: 1000 + sum(waits), sleep=waits.append),
    )
    monkeypatch.setattr("integrations.deadlines.rest", waits.append)
    api, key = source("notion"), notion.add("VPN", VPN)

    with background():
        for _ in range(72):
            api.read(key)
    api.read(key)
    assert (len(notion.requests), sum(waits)) == (146, 0)

    with background():
        api.read(key)
    assert sum(waits) == 60
