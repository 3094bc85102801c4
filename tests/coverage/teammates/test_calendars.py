import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from coverage.calendars.events import digests
from coverage.calendars.parsing import parse
from coverage.models import Alert, Calendar, Post, Session
from integrations.channels import names
from integrations.host import credentials
from tests.fakes.web import FakeInternet
from tests.support import terminal

URL = "https://calendar.example.com/private-0123456789abcdef/basic.ics"
OUTAGE = "Production is down and customers cannot log in"

pytestmark = pytest.mark.usefixtures("clock")


def feed(*events, head=""):
    body = "".join(
        f"BEGIN:VEVENT\n{'' if 'UID:' in each else f'UID:{at}{chr(10)}'}{each.replace(' | ', chr(10))}\nEND:VEVENT\n"
        for at, each in enumerate(events)
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".replace("\n", "\r\n")


def all_day(day, more="SUMMARY:Away"):
    return f"DTSTART;VALUE=DATE:202703{day:02} | DTEND;VALUE=DATE:202703{day + 1:02} | {more}"


@pytest.fixture
def internet(monkeypatch):
    return FakeInternet(monkeypatch)


@pytest.fixture
def subscribe(murph, internet):
    def subscribe(kind, text, name="feed"):
        url = internet.publish(URL.replace("basic", name), text).replace("https", "webcal")
        return murph.call("POST", "/calendars", {"name": name, "kind": kind, "url": url})

    return subscribe


def spans(murph, label):
    [row] = [each for each in murph.ok("GET", "/week?workspace=web") if each["label"] == label]
    return [f"{each['start'][8:16]}-{each['end'][11:16]}" for each in row["spans"]]


def days(murph, label):
    return [int(each[:2]) for each in spans(murph, label)]


def test_time_off_follows_recurrences_exceptions_and_cancellations(murph, add, subscribe):
    events = [
        "UID:series | " + all_day(1, "RRULE:FREQ=WEEKLY;BYDAY=MO,TH,FR | EXDATE;VALUE=DATE:20270305"),
        all_day(6, "STATUS:CANCELLED"),
        all_day(7, "RRULE:FREQ=NOW AND THEN"),
        "DTSTART:20270309T130000Z | DTEND:20270309T170000Z | X-MICROSOFT-CDO-BUSYSTATUS:OOF",
        "DTSTART:20270305T100000Z | DTEND:20270305T110000Z | X-MICROSOFT-CDO-BUSYSTATUS:BUSY",
    ]
    assert subscribe("time_off", "\N{BYTE ORDER MARK}" + feed(*events)).status_code == 201

    add("ann", calendars=["feed"])

    assert spans(murph, "ann")[1:-1] == ["05T09:00-17:00", "06T09:00-17:00", "07T09:00-17:00", "09T09:00-13:00"]


def test_a_holiday_is_a_day_on_each_teammates_own_clock_and_an_observance_is_none(murph, add, subscribe):
    subscribe("holidays", feed(all_day(5, "DESCRIPTION:Public holiday"), all_day(8, "DESCRIPTION:Gedenktag\\nUm ...")))

    add("kiwi", "weekdays 09:00 to 17:00 Pacific/Auckland", calendars=["feed"])

    assert days(murph, "kiwi") == [3, 7, 8, 9]  # Thursday, then Monday to Wednesday, begin the day before in UTC.


def test_a_teams_calendar_goes_by_whole_names(murph, add, subscribe):
    subscribe("team_time_off", feed(all_day(4, "SUMMARY:Annabel on leave"), all_day(5, "SUMMARY:OOO - Ann")))

    add("ann", "weekdays 09:00 to 17:00 UTC", calendars=["feed"])

    assert days(murph, "ann") == [3, 4, 8, 9, 10]


def test_leave_goes_by_the_full_name_behind_a_nickname_and_no_title_is_stored(murph, add, subscribe, in_slack):
    for actor, known_as in (("511", ["annie 🎉", "Ann Lee"]), ("512", ["Ann"])):
        names.remember(in_slack.workspace, names.Kind.PERSON, {actor: known_as})
        in_slack.fake.users[actor] = {"real_name": known_as[-1], "profile": {"display_name": known_as[0]}}
    subscribe("team_time_off", feed(all_day(4, "SUMMARY:Ann Lee: surgery"), all_day(5, "SUMMARY:Ann and Ann Lee")))

    for actor in ("511", "512"):
        add(actor, "weekdays 09:00 to 17:00 UTC", in_slack.workspace, calendars=["feed"])

    rows = murph.ok("GET", f"/week?workspace={in_slack.workspace}")[:2]
    assert [[int(each["start"][8:10]) for each in row["spans"]] for row in rows] == [[3, 8, 9, 10], [3, 4, 8, 9, 10]]
    assert not re.search("ann|surgery", str(Calendar.objects.get().events), re.IGNORECASE)


@pytest.mark.parametrize(
    ("event", "is_off"),
    [
        ("DTSTART;VALUE=DATE:20270305 | DTEND;VALUE=DATE:20270305", True),
        ("DTSTART;VALUE=DATE:20270305", True),
        (
            "DTSTART;TZID=W. Europe Standard Time:20270305T000000 | DTEND;TZID=W. Europe Standard Time:20270306T000000"
            " | X-MICROSOFT-CDO-ALLDAYEVENT:TRUE | X-MICROSOFT-CDO-BUSYSTATUS:FREE",
            True,
        ),
        (all_day(5, "X-MICROSOFT-CDO-BUSYSTATUS:WORKINGELSEWHERE"), False),
        ("SUMMARY:Some day", False),
    ],
    ids=["ends on its own day", "no end", "all day in Outlook", "working elsewhere", "no start"],
)
def test_a_day_off_as_feeds_write_it(murph, add, subscribe, event, is_off):
    assert subscribe("time_off", feed(event)).status_code == 201

    add("ann", calendars=["feed"])

    assert (5 not in days(murph, "ann")) == is_off


def test_a_name_that_a_feed_folds_inside_a_character_is_found():
    data = feed(all_day(5, "SUMMARY:Jürgen")).encode().replace(b"\xc3\xbc", b"\xc3\r\n \xbc")

    [event] = parse(data, "on_call", timezone.now())

    assert event.about == digests("Jürgen")


def test_everyone_whom_a_shift_names_is_alerted(murph, add, subscribe):
    subscribe("on_call", feed(all_day(3, "SUMMARY:On call: Ann / Bob")))
    for actor in ("ann", "bob", "cat"):
        add(actor, "weekends 01:00 to 02:00 UTC")
    murph.cover(rota="feed")

    murph.ask(OUTAGE)

    assert {post.thread.channel.key for post in Post.objects.filter(once__startswith="incident:")} == {"@ann", "@bob"}


def test_two_feeds_with_a_zone_of_the_same_name_keep_their_own_offsets(murph, add, subscribe):
    zone = "BEGIN:VTIMEZONE\nTZID:Customized Time Zone\nBEGIN:STANDARD\nDTSTART:16010101T000000\n"
    zone += "TZOFFSETFROM:{0}\nTZOFFSETTO:{0}\nEND:STANDARD\nEND:VTIMEZONE\n"
    event = "DTSTART;TZID=Customized Time Zone:20270304T120000 | DTEND;TZID=Customized Time Zone:20270304T230000"
    for name, offset in (("east", "+0200"), ("west", "-0300")):
        subscribe("time_off", feed(event, head=zone.format(offset)), name)
        add(name, calendars=[name])

    assert (spans(murph, "east")[1], spans(murph, "west")[1]) == ("04T09:00-10:00", "04T09:00-15:00")


def test_the_rota_names_the_urgent_contact_and_the_sessions_own_fills_its_holes(murph, add, subscribe, clock):
    subscribe(
        "on_call",
        feed(
            "DTSTART:20270303T000000Z | DTEND:20270303T130000Z | SUMMARY:On Call - Ann Lee - Platform",
            "DTSTART:20270303T130000Z | DTEND:20270303T140000Z | SUMMARY:On Call | ATTENDEE:bo@example.com",
            "DTSTART:20270303T140000Z | DTEND:20270303T150000Z | SUMMARY:Stranger (user) is on call",
        ),
    )
    for actor, known_as in (("ann", "Ann"), ("lee", "Ann Lee"), ("bo", "bo@example.com")):
        add(actor, "weekends 01:00 to 02:00 UTC", calendar_names=[known_as])
    murph.cover(rota="feed", urgent_contact="boss")

    for _ in range(3):
        murph.ask(OUTAGE)
        clock.shift(timedelta(hours=1))

    alerted = Post.objects.filter(once__startswith="incident:").order_by("pk")
    assert [post.thread.channel.key for post in alerted] == ["@lee", "@bo", "@boss"]


def test_a_schedule_covers_a_holiday_whole_also_one_that_is_added_later(murph, subscribe, internet):
    subscribe("holidays", feed(all_day(5)))
    body = {"name": "nights", "workspace": "web", "channels": ["help"], "when": "weekdays 18:00 to 09:00 UTC"}
    windows = murph.ok("POST", "/schedules", body | {"holidays": "feed"})["windows"]
    assert windows[1]["start"].startswith("2027-03-04T18") and windows[1]["end"].startswith("2027-03-06T09")
    assert not Session.objects.exists() and murph.call("DELETE", "/calendars/feed").status_code == 409

    internet.publish(URL.replace("basic", "feed"), feed(all_day(3), all_day(5)))
    murph.ok("POST", "/calendars/feed/refresh")
    murph.settle()

    assert Session.objects.active().get().ends_at == datetime(2027, 3, 4, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "status"),
    [("", 503), ("<html>Sign in</html>", 200), (feed(all_day(4))[:-30], 200)],
    ids=["an error", "a sign-in page", "cut short"],
)
def test_a_feed_that_fails_keeps_its_last_good_copy_and_shows_as_failing(
    murph, add, subscribe, internet, clock, log_in, text, status
):
    operator = log_in("operator")
    subscribe("time_off", feed(all_day(5)))
    add("ann", calendars=["feed"])
    internet.publish(URL.replace("basic", "feed"), text, status)

    for _ in range(2):
        clock.shift(timedelta(minutes=16))
        murph.settle()

    assert 5 not in days(murph, "ann") and "is failing" in Alert.objects.get().text
    assert terminal.data("calendars", "list")[0]["status"] == "failing"
    pages = operator.get("/admin/coverage/calendar/").text + operator.get("/admin/coverage/teammate/week/").text
    assert "Failing" in pages and "feed is failing" in pages and "private-0123" not in pages
    internet.publish(URL.replace("basic", "feed"), feed())
    assert murph.ok("POST", "/calendars/feed/refresh")["status"] == "ok" and 5 in days(murph, "ann")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<html>Sign in</html>", "no iCalendar feed"),
        (feed(all_day(4, "RRULE:FREQ=SECONDLY")), "more than once an hour"),
    ],
    ids=["a sign-in page", "an endless series"],
)
def test_a_bad_feed_is_refused_and_nothing_is_stored(murph, subscribe, text, words):
    assert words in subscribe("holidays", text).json()["detail"]
    assert murph.ok("GET", "/calendars")["count"] == 0 and not credentials.stored()


def test_only_the_host_can_point_murph_at_a_private_network(murph, subscribe, internet):
    internet.addresses["calendar.example.com"] = ["10.0.0.7"]
    assert "private network" in subscribe("holidays", feed(all_day(5))).json()["detail"]
    assert not internet.requests

    words = ("calendars", "set", "feed", "--kind", "holidays", "--url", URL.replace("basic", "feed"))

    assert terminal.data(*words, "--private-network")["events"] == 1


def test_the_admin_keeps_the_address_with_the_credentials_until_the_feed_is_removed(murph, internet, log_in):
    operator, form = log_in("operator"), {"name": "holidays", "kind": "holidays", "url": URL}
    assert "has no such page" in operator.post("/admin/coverage/calendar/add/", form).text
    internet.publish(URL, feed(all_day(5)))

    operator.post("/admin/coverage/calendar/add/", form)

    assert credentials.stored() == {"CALENDAR_URL_HOLIDAYS": URL}
    assert "exists" in operator.post("/admin/coverage/calendar/add/", form | {"name": "Holidays"}).text
    assert "private-0123" not in str([murph.ok("GET", "/calendars"), murph.ok("GET", "/audit")])
    terminal.ok("calendars", "remove", "holidays")
    assert not credentials.stored()


@pytest.mark.parametrize(
    ("events", "kept"),
    [
        ([all_day(4), all_day(6), all_day(8)], [4, 6, 8]),
        ([all_day(4, "SEQUENCE:0"), all_day(6, "SEQUENCE:1")], [6]),
        ([all_day(4, "RRULE:FREQ=DAILY;COUNT=2"), all_day(8)], [4, 5, 8]),
        ([all_day(4), all_day(6), all_day(9, "RECURRENCE-ID;VALUE=DATE:20270306")], [4, 9]),
    ],
)
def test_events_that_share_a_uid_all_count_unless_one_revises_another(murph, events, kept):
    text = feed(*(f"UID:same | {each}" for each in events))

    assert [each.start.day for each in parse(text.encode(), "time_off", timezone.now())] == kept
