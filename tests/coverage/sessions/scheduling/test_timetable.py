from datetime import UTC, date, datetime, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from coverage.sessions.scheduling.timetable import Timetable
from coverage.sessions.scheduling.weekly import Stretch, Week, parse_week

USUAL = parse_week("weekdays 18:00 to 09:00 Europe/Berlin, and weekends")
# Forward and back, at night and at midnight, by half an hour, and by a whole day.
CHANGES = [
    ("Europe/Berlin", date(2027, 3, 28)),
    ("Europe/Berlin", date(2027, 10, 31)),
    ("America/New_York", date(2027, 3, 14)),
    ("America/New_York", date(2027, 11, 7)),
    ("America/Sao_Paulo", date(2018, 11, 4)),
    ("America/Sao_Paulo", date(2019, 2, 17)),
    ("America/Havana", date(2019, 11, 3)),
    ("Australia/Lord_Howe", date(2027, 4, 4)),
    ("Australia/Lord_Howe", date(2027, 10, 3)),
    ("Pacific/Apia", date(2011, 12, 30)),
]
QUARTER = timedelta(minutes=15)

# Mostly in the small hours, where clocks change.
minutes = st.one_of(st.integers(0, 14), st.integers(0, 95)).map(lambda quarters: quarters * 15)


@st.composite
def weeks(draw, zone):
    stretches = set()
    for start, end, days in draw(
        st.lists(st.tuples(minutes, minutes, st.sets(st.integers(0, 6), max_size=6)), max_size=3)
    ):
        stretches |= {Stretch(day, start, end + 1440 * (end < start)) for day in set(range(7)) - days if start != end}
    return Week(frozenset(stretches or {Stretch(6, 120, 165)}), zone)


@st.composite
def around_a_change(draw):
    name, day = draw(st.sampled_from(CHANGES))
    near = st.frozensets(st.integers(-2, 2).map(lambda days: day + timedelta(days=days)), max_size=1)
    start = datetime(day.year, day.month, day.day, tzinfo=UTC) - timedelta(days=2)
    return draw(weeks(ZoneInfo(name))), draw(near), draw(near), start


def shown(timetable, after, count):
    windows = islice(timetable.windows(after.replace(tzinfo=USUAL.zone)), count)
    return [" to ".join(f"{each.astimezone(USUAL.zone):%a %d %H:%M}" for each in window) for window in windows]


def by_the_wall_clock(week, moment):
    local = moment.astimezone(week.zone)
    minute = local.weekday() * 1440 + local.hour * 60 + local.minute
    return any((minute - day * 1440 - start) % (7 * 1440) < end - start for day, start, end in week.stretches)


def is_repeated(moment, zone):
    local = moment.astimezone(zone)
    return local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()


def test_the_weekend_runs_from_friday_evening_to_monday_morning():
    assert shown(Timetable(USUAL), datetime.fromisoformat("2027-03-25 12:00"), 3) == [
        "Thu 25 18:00 to Fri 26 09:00",
        "Fri 26 18:00 to Mon 29 09:00",
        "Mon 29 18:00 to Tue 30 09:00",
    ]


def test_a_weekend_with_a_clock_change_is_an_hour_shorter_or_longer():
    fridays = [datetime(2027, month, day, 12, tzinfo=UTC) for month, day in [(3, 19), (3, 26), (10, 29)]]
    windows = [next(Timetable(USUAL).windows(friday)) for friday in fridays]

    assert [(end - start) / timedelta(hours=1) for start, end in windows] == [63, 62, 64]


def test_a_day_off_joins_its_nights_and_a_skipped_day_is_left_out():
    timetable = Timetable(USUAL, days_off=frozenset({date(2027, 3, 29)}), skipped_days=frozenset({date(2027, 3, 31)}))

    assert shown(timetable, datetime.fromisoformat("2027-03-26 12:00"), 3) == [
        "Fri 26 18:00 to Tue 30 09:00",
        "Tue 30 18:00 to Wed 31 00:00",
        "Thu 01 00:00 to Thu 01 09:00",
    ]


def test_unbroken_cover_is_cut_weekly_with_no_gap():
    assert shown(Timetable(parse_week("24/7 Europe/Berlin")), datetime.fromisoformat("2027-03-01 00:00"), 2) == [
        "Mon 01 00:00 to Mon 08 00:00",
        "Mon 08 00:00 to Mon 15 00:00",
    ]


@given(around_a_change())
def test_windows_follow_the_wall_clock_across_its_changes(drawn):
    week, days_off, skipped, start = drawn
    end = start + timedelta(days=5)
    windows = list(takewhile(lambda each: each.start < end, Timetable(week, days_off, skipped).windows(start)))

    assert all(start <= each.start < each.end for each in windows)
    assert all(earlier.end <= later.start for earlier, later in pairwise(windows))
    for moment in (start + QUARTER * step for step in range(5 * 96)):
        day = moment.astimezone(week.zone).date()
        wanted = day not in skipped and (day in days_off or by_the_wall_clock(week, moment))
        covered = any(each.start <= moment < each.end for each in windows)
        # A repeated hour and the morning after a day off may be covered beyond the letter.
        lenient = is_repeated(moment, week.zone) or (day - timedelta(days=1) in days_off and day not in skipped)
        assert covered == wanted or (covered and lenient), moment


@given(around_a_change())
def test_resuming_after_each_window_neither_repeats_nor_skips_one(drawn):
    *terms, after = drawn
    timetable = Timetable(*terms)

    for window in islice(timetable.windows(after), 6):
        assert next(timetable.windows(after)) == window
        after = window.end


@given(st.sampled_from(["Europe/Berlin", "UTC", "America/Argentina/Buenos_Aires"]).map(ZoneInfo).flatmap(weeks))
def test_the_standard_form_reads_back_the_same(week):
    assert parse_week(str(week)) == week
