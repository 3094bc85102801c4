from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coverage.sessions.scheduling.times import parse_span, parse_time
from coverage.sessions.scheduling.timetable import parse_days
from coverage.sessions.scheduling.weekly import parse_week
from integrations.errors import MurphError

BERLIN = "Europe/Berlin"
# A Wednesday.
NOW = datetime(2027, 3, 3, 16, 30, tzinfo=ZoneInfo(BERLIN)).astimezone(UTC)


def in_berlin(moment):
    return f"{moment.astimezone(ZoneInfo(BERLIN)):%Y-%m-%d %H:%M}".removeprefix("2027-")


@pytest.mark.parametrize(
    ("meant", "ways"),
    [
        (
            "03-04 09:00",
            ["9am", "9 A.M.", "09:00", "0900", "9:00", "9h", "tomorrow 9am", "9am tomorrow", " 9\u202fAM "],
        ),
        ("03-04 09:00", ["Tomorrow at 09:00.", "tomorrow morning", "tomorrow morning at 9", "thu 9am", "9.00 tmrw"]),
        (
            "03-04 09:00",
            ["Thu, 4 Mar 2027 09:00", "March 4th, 9am", "4.3.2027 09:00", "2027-03-04 09:00", "2027/03/04 9am"],
        ),
        (
            "03-04 09:00",
            ["2027-03-04T08:00:00Z", "8am UTC", "3am ET", "10:00 UTC+2", "8am London time", "13:30 gmt+5:30"],
        ),
        ("03-04 09:00", ["3am (america/new_york)", "9am CET", "9 o'clock in the morning", "the 4th of March at 9am"]),
        ("03-03 18:30", ["18:30", "6:30pm", "6.30 pm", "18h30", "1830", "today 18:30", "this evening at 6:30"]),
        ("03-03 18:30", ["in 2 hours", "in 2h", "in 120 minutes", "two hours from now", "in 1 hour and 60 min"]),
        ("03-03 18:00", ["in 1h30", "in 1.5 hours", "tonight at 6", "at 18", "wednesday 6pm"]),
        ("03-04 00:00", ["midnight", "today at midnight", "24:00", "12am"]),
        ("03-06 01:00", ["friday night at 1am"]),
        ("03-10 12:00", ["wednesday noon", "next Wednesday 12pm"]),
        ("03-08 09:00", ["next monday 9am", "on Mon at 9am"]),
        ("03-25 09:00", ["25/3 9am", "3/25 9am", "25.3. 9am"]),
        ("2028-01-02 09:00", ["2 jan 9am"]),
        ("03-28 17:30", ["in 25 days"]),
    ],
)
def test_a_time_is_read_however_it_is_typed(meant, ways):
    assert {way: in_berlin(parse_time(way, BERLIN, NOW)) for way in ways} == dict.fromkeys(ways, meant)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("9", "could be 09:00 or 21:00"),
        ("tomorrow at 5:30", "could be 05:30 or 17:30"),
        ("3/4 9am", "could be 4 March or 3 April"),
        ("next friday 9am", "could be 5 March or 12 March"),
        ("9am IST", "Asia/Kolkata, Europe/Dublin"),
        ("9am Europe/Berln", "Did you mean 'europe/berlin'"),
        ("9am UTC Europe/Paris", "one time zone"),
        ("monday", "needs a time of day"),
        ("Monday 4 March 9am", "is a Thursday"),
        ("28 March 02:30", "The clocks skip 02:30"),
        ("31 October 02:30", "2027-10-31T02:30+02:00 or 2027-10-31T02:30+01:00"),
        ("30 February 9am", "not a date"),
        ("25:00", "not a time of day"),
        ("13pm", "not a time of day"),
        ("whenever", "such as '9am tomorrow'"),
        ("", "such as '9am tomorrow'"),
        ("9am " * 200, "500 characters"),
    ],
)
def test_an_unclear_time_gets_a_message(typed, told):
    with pytest.raises(MurphError) as refusal:
        parse_time(typed, BERLIN, NOW)

    assert told in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("until 9am tomorrow", "03-03 16:30", "03-04 09:00"),
        ("till 18h", "03-03 16:30", "03-03 18:00"),
        ("2h", "03-03 16:30", "03-03 18:30"),
        ("for half an hour", "03-03 16:30", "03-03 17:00"),
        ("18:00-9:00", "03-03 18:00", "03-04 09:00"),
        ("6pm \u2013 9am", "03-03 18:00", "03-04 09:00"),
        ("from Friday 18:00 to Monday 09:00", "03-05 18:00", "03-08 09:00"),
        ("tomorrow 6pm for 3 hours", "03-04 18:00", "03-04 21:00"),
        ("2027-03-05 18:00 to 2027-03-06 09:00 UTC", "03-05 19:00", "03-06 10:00"),
        ("9am to 3pm", "03-04 09:00", "03-04 15:00"),
        ("16:00 to 20:00", "03-03 16:30", "03-03 20:00"),
        ("today 16:00 to 20:00", "03-03 16:00", "03-03 20:00"),
    ],
)
def test_a_span_has_a_start_and_an_end(typed, start, end):
    assert [in_berlin(each) for each in parse_span(typed, BERLIN, NOW)] == [start, end]


@pytest.mark.parametrize("typed", ["9 to 5", "9:00-5:00", "until today 9am", "for 0 hours", "until 9"])
def test_an_unclear_or_empty_span_is_refused(typed):
    with pytest.raises(MurphError, match=r"could be|is not after"):
        parse_span(typed, BERLIN, NOW)


def test_the_configured_zone_is_the_default(murph):
    murph.configure(timezone="asia/tokyo")

    assert parse_time("9am", now=NOW) == datetime(2027, 3, 4, 0, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("standard", "ways"),
    [
        (
            "weekdays 18:00 to 09:00; weekends all day",
            [
                "weekdays 18:00 to 09:00 Europe/Berlin, and weekends",
                "Mon\u2013Fri 6pm-9am, Sat & Sun",
                "weekends, and weeknights from 6 p.m. until 9 a.m.",
                "18:00-9:00 on weekdays, and all weekend",
                "monday to friday between 18h and 9h\r\nsaturdays and sundays all day",
                "working days 18-9 + weekends (Berlin time)",
                "weekdays 18:00-09:00, all day weekends",
                "weekdays 6pm-9am and all day Saturday and Sunday",
                "weekdays 6pm-9am, 24/7 on weekends",
            ],
        ),
        ("every day 22:00 to 06:00", ["daily 10pm to 6am", "22:00-06:00", "every night 2200-0600"]),
        ("Mon, Wed, Fri 12:00 to 13:00", ["Monday, Wednesday, and Friday noon to 1pm", "mon/wed/fri 12-13"]),
        ("Fri 18:00 to Mon 09:00", ["Friday 6pm to Monday 9am", "from fri at 18:00 until mon at 9:00"]),
        ("weekdays 00:00 to 09:00; weekdays 18:00 to 00:00", ["weekdays midnight-9am and 6pm-midnight"]),
        ("Mon, Tue, Wed, Thu, Fri, Sat 20:00 to 08:00", ["every day except Sunday 20:00 to 08:00"]),
        ("Mon, Tue, Wed, Thu all day", ["every day except Friday and weekends"]),
        ("every day all day", ["24/7", "weekdays and weekends"]),
    ],
)
def test_a_schedule_is_read_however_it_is_typed(standard, ways):
    for way in [*ways, standard]:
        assert str(parse_week(way, BERLIN)) == f"{standard} ({BERLIN})", way


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("weekdays 9 to 5", "could be 09:00 or 21:00"),
        ("weekdays 6-9pm", "could be 06:00 or 18:00"),
        ("weekends and weekdays 18:00 to 09:00", "weekends all day"),
        ("weeknights", "which hours"),
        ("friday night and weekends", "which hours"),
        ("weekdays 09:00 to 09:00", "same time"),
        ("every other friday", "cannot read 'other'"),
        ("weekdays after 6pm", "cannot read 'after'"),
        ("Europe/Berlin", "covers no time"),
        ("every day except 09:00-17:00", "leaves out days"),
        ("weekdays 18:00-09:00; except Friday", "leaves out days"),
        ("weekdays 18:00-09:00 and 10:00-14:00 on weekends", "Which hours go with which days"),
        ("18:00-09:00 weekdays, Saturday 10:00-14:00", "Which hours go with which days"),
        ("always 18:00-09:00", "Which hours go with which days"),
    ],
)
def test_an_unclear_schedule_gets_a_message(typed, told):
    with pytest.raises(MurphError, match=told):
        parse_week(typed, BERLIN)


@pytest.mark.parametrize("typed", ["Dec 24-26", "Dec 24 to 26, 2027", "24th-26th Dec", "24.-26.12.", "24 Dec-26 Dec"])
def test_a_range_of_days_is_read_however_it_is_typed(typed):
    assert parse_days([typed], NOW.date()) == ["2027-12-24 to 2027-12-26"]


@pytest.mark.parametrize("typed", ["Dec 24 25", "24-26/12"])
def test_a_second_day_is_not_taken_for_a_year(typed):
    with pytest.raises(MurphError, match="is not a date"):
        parse_days([typed], NOW.date())


def test_a_schedule_can_be_stored_in_any_zone_that_the_configuration_takes():
    for name in available_timezones():
        week = parse_week("weekends", name)

        assert parse_week(str(week), BERLIN).zone.utcoffset(NOW) == week.zone.utcoffset(NOW), name


@pytest.mark.parametrize("typed", ["São Paulo time", "sao paulo", "(America/São_Paulo)"])
def test_a_city_may_have_its_accents(typed):
    assert str(parse_week(f"weekends {typed}", BERLIN).zone) == "America/Sao_Paulo"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("Monday", "'monday' is not a date"),
        ("24 Dec, Mondays", "'mondays' is not a date"),
        ("Sat 6 May", "6 May 2027 is a Thursday"),
        ("Thu 6 May to Sun 8 May", "8 May 2027 is a Saturday"),
        ("6 May to Thursday, 8 May", "8 May 2027 is a Saturday"),
    ],
)
def test_a_weekday_among_days_off_is_never_dropped(typed, complaint):
    with pytest.raises(MurphError, match=complaint):
        parse_days([typed], NOW.date())


@pytest.mark.parametrize("typed", ["Thu 6 May - Sat 8 May", "Thursday, 6 May to 8 May", "6 May to Sat 8 May"])
def test_days_off_may_name_their_weekdays(typed):
    assert parse_days([typed], NOW.date()) == ["2027-05-06 to 2027-05-08"]


def test_days_off_take_dates_and_ranges():
    typed = ["24-26 Dec, Fri 1 Oct", "May 1, 2027; 2027-05-01\n31 Dec to 2 Jan", "2027-08-02 to 2027-08-06"]

    assert parse_days(typed, NOW.date()) == [
        "2027-05-01",
        "2027-08-02 to 2027-08-06",
        "2027-10-01",
        "2027-12-24 to 2027-12-26",
        "2027-12-31 to 2028-01-02",
    ]


WORDS = [
    "9",
    "99999",
    "0",
    "am",
    "pm",
    ":",
    "30",
    "-",
    "/",
    ".",
    " ",
    " to ",
    "mon",
    "dec",
    "in ",
    "h",
    "utc+",
    "for ",
    "w",
]
WORDS += ["0001-01-01", "9999-12-31", " 23:59", "next ", "except ", "weekdays", ";", "night", "\0", "²", "1e9", "nan"]


@given(st.lists(st.sampled_from(WORDS), max_size=7).map("".join))
def test_any_text_gives_an_answer_or_a_message(text):
    for parse in (parse_time, parse_span, parse_week, lambda text, zone: parse_days([text], NOW.date())):
        try:
            assert parse(text, BERLIN) is not None
        except MurphError as error:
            assert str(error).endswith((".", "?"))
