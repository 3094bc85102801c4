import signal
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.utils import timezone

from coverage.models import Handoff, Post

NEW_YORK, TOKYO, BERLIN = "511", "512", "513"
OFFICES = {NEW_YORK: "America/New_York", TOKYO: "Asia/Tokyo", BERLIN: "Europe/Berlin"}
# A worker that is killed once the platform has its post, and before it has recorded that.
DOOMED_WORKER = """
import os, signal, sys, django, time_machine, murph_site
time_machine.travel(float(sys.argv[2])).start()
django.setup()
from coverage.delivery import sending
sending._confirm = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
sending.deliver(int(sys.argv[1]))
"""


@pytest.mark.slow
def test_a_question_follows_the_sun_through_a_clock_change_and_a_kill(clock, murph, platform, add):
    def at(day, hour, minute=0):
        clock.move_to(datetime(2027, 3, day, hour, minute, tzinfo=UTC))

    def asked():
        murph.settle()
        return [len(platform.posts_to(actor)) for actor in OFFICES]

    def holder():
        return murph.ok("GET", f"/runs/{run.pk}")["handed_to"]

    at(27, 20, 50)  # Saturday 16:50 in New York. Europe's clocks go forward in the night.
    for actor, zone in OFFICES.items():
        add(actor, f"every day 09:00 to 17:00 {zone}", platform.workspace)
    session = platform.cover(ends_at="2027-03-29T07:00Z")
    run = platform.ask("Who won the office table tennis final?")
    assert (asked(), holder()) == ([1, 0, 0], NEW_YORK)

    at(27, 21, 1)  # New York has gone home, and Tokyo is asleep.
    assert (asked(), holder()) == ([1, 0, 0], None)

    at(28, 0)
    murph.work(Handoff)
    offer = Post.objects.get(due_at__isnull=False)
    arguments = [sys.executable, "-c", DOOMED_WORKER, str(offer.pk), str(timezone.now().timestamp())]
    assert subprocess.run(arguments, cwd=Path(__file__).parents[3], check=False).returncode == -signal.SIGKILL
    assert len(platform.posts_to(TOKYO)) == 1
    at(28, 0, 2)
    assert (asked(), holder()) == ([1, 1, 0], TOKYO)
    platform.click(platform.posts_to(TOKYO)[0], "Not me", TOKYO)
    assert (asked(), holder()) == ([1, 1, 0], None)
    assert Handoff.objects.get().next_start == datetime(2027, 3, 28, 7, tzinfo=UTC)

    at(28, 6, 58)
    assert asked() == [1, 1, 0]
    at(28, 7)  # 09:00 in Berlin, an hour sooner than the day before.
    assert (asked(), holder()) == ([1, 1, 1], BERLIN)
    [message] = platform.posts_to(BERLIN)
    assert run.message.key.replace(".", "") in platform.text(message)
    for _ in range(2):
        platform.click(message, "I'll take it", BERLIN)
    at(28, 8)
    assert (asked(), holder()) == ([1, 1, 1], BERLIN)
    platform.say("Kim won it.", actor=BERLIN, thread=run.thread.key, mention=False)

    assert asked() == [1, 1, 1]
    assert [platform.labels(platform.posts_to(actor)[0]) for actor in OFFICES] == [[], [], []]
    first, for_tokyo, for_berlin, taken = platform.said(run.thread.key)
    assert "who is at work now" in first and "has taken this" in taken
    assert "00:00" in for_tokyo or "<t:1806192000:" in for_tokyo
    assert "07:00" in for_berlin or "<t:1806217200:" in for_berlin
    [entry] = murph.ok("GET", f"/handover?session={session}")["handed_over"]
    assert (entry["run"], entry["handed_to"], entry["handoff"]) == (run.pk, BERLIN, "taken")
