"""Teammates, calendars and hand-offs, through the CLI, the API and the admin: python -m benchmarks.teams

A small team has 5 people and a large one 200, each with 25 absences in a shared calendar.
"""

import re
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import httpx2

from benchmarks.timing import best_of_two, compare
from tests.fakes.website import FakeWebsite
from tests.support import environment
from tests.support.host import Host
from tests.support.servers import eventually

SIZES = (5, 200)
ABSENCES = 25
ZONES = ("Europe/Lisbon", "America/Denver", "Asia/Tokyo")
COMMANDS = ["teammates list", "teammates holes", "calendars refresh away"]
ROUTES = ["/teammates?limit=100", "/week?workspace=web", "/handoffs"]
PAGES = ["/admin/", "/admin/coverage/teammate/", "/admin/coverage/teammate/week/", "/admin/coverage/calendar/"]


def feed(people: list[str]) -> str:
    today = datetime.now(UTC).date()
    events = (
        f"BEGIN:VEVENT\r\nUID:{uuid4()}\r\nSUMMARY:{name} is away\r\n"
        f"DTSTART;VALUE=DATE:{today + timedelta(number % 14 + 14 * absence):%Y%m%d}\r\nEND:VEVENT\r\n"
        for number, name in enumerate(people)
        for absence in range(ABSENCES)
    )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(events)}END:VCALENDAR\r\n"


def add_teammate(host: Host, name: str, zone: str) -> None:
    fields = {"hours": f"daily 06:00 to 22:00 {zone}", "subjects": [f"{name}'s service", "billing exports"]}
    host.ok("POST", "/teammates", {"workspace": "web", "actor": name, "calendars": ["away"], **fields})


def hand_on(host: Host) -> None:
    message = {"id": uuid4().hex, "channel": "help", "actor": uuid4().hex, "text": "Why is the wombat export late?"}
    run = host.ok("POST", "/messages", message)["run"]
    eventually(lambda: host.ok("GET", f"/runs/{run}")["handed_to"])


def log_in(host: Host) -> httpx2.Client:
    password = host.run("users", "add", "reader", "--role", "admin", check=True).stdout.strip()
    browser: httpx2.Client = host.enter_context(httpx2.Client(base_url=host.url, trust_env=False, timeout=60))
    [token] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/admin/login/").text)
    browser.post("/admin/login/", data={"username": "reader", "password": password, "csrfmiddlewaretoken": token})
    return browser


def measure(size: int) -> dict[str, float]:
    people = [f"person{number}" for number in range(size)]
    with TemporaryDirectory() as root, Host(Path(root)) as host, FakeWebsite() as site:
        site.files["/away.ics"] = {"text": feed(people), "content_type": "text/calendar"}
        options = ["--kind", "team_time_off", "--private-network", "--url", f"{site.url}/away.ics"]
        host.run("calendars", "set", "away", *options, check=True)
        host.up()
        host.cover()
        for number, name in enumerate(people):
            add_teammate(host, name, ZONES[number % len(ZONES)])
        browser = log_in(host)
        return best_of_two(
            {f"murph {words}": partial(host.run, *words.split(), check=True) for words in COMMANDS}
            | {f"GET {route}": partial(host.ok, "GET", route) for route in ROUTES}
            | {page: partial(lambda page: browser.get(page).raise_for_status(), page) for page in PAGES}
            | {"POST /teammates": lambda: add_teammate(host, uuid4().hex, ZONES[0])}
            | {"a question, until it is handed on": partial(hand_on, host)}
        )


if __name__ == "__main__":
    environment.isolate()
    compare(*map(measure, SIZES))
