from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from coverage.evaluation import playground
from coverage.models import Handoff, Message, Post, Profile, Run
from coverage.runs import retrying
from integrations.models import OutboxEvent
from tests.support.chats import TEAMMATE
from tests.support.handbook import QUESTION

UNKNOWN = "Who won the office table tennis final?"
KAFKA = "How do I reset a Kafka consumer group's offset?"
PAY = "What is the salary band for staff designers?"

pytestmark = pytest.mark.usefixtures("clock")


def holder(murph, run):
    murph.settle()
    return murph.ok("GET", f"/runs/{run.pk}")["handed_to"]


def said(run):
    return list(run.thread.messages.filter(from_murph=True).values_list("text", flat=True))


def respond(murph, run, actor, answer):
    return murph.call("POST", f"/runs/{run.pk}/handoff", {"actor": actor, "answer": answer})


def test_it_goes_to_who_is_at_work_and_knows_the_subject_then_to_a_generalist_then_to_anyone(murph, add, clock):
    add("asleep", "every day 20:00 to 23:00 UTC", subjects=["Kafka"])
    add("accountant", subjects=["invoices"])
    add("generalist")
    add("expert", subjects=["kafka consumers"])
    add("asker", subjects=["Kafka"])
    murph.cover()
    run = murph.ask(KAFKA)

    holders = []
    for _ in range(4):
        holders.append(holder(murph, run))
        clock.shift(timedelta(minutes=15))

    assert holders == ["expert", "generalist", "accountant", None]
    assert "I have asked expert" in said(run)[0] and "Wed 3 Mar 20:00 UTC" in said(run)[1] and len(said(run)) == 2


def test_the_load_is_spread(murph, add):
    for actor in ("ann", "bo"):
        add(actor)
    murph.cover()

    assert [holder(murph, murph.ask(question)) for question in (UNKNOWN, QUESTION) * 2] == ["ann", "bo", "ann", "bo"]


def test_with_nobody_at_work_it_waits_for_the_first_who_starts_and_is_not_off(murph, add, clock):
    add("off", "every day 13:00 to 17:00 UTC", days_off=["3 Mar"])
    add("late", "weekdays 16:00 to 22:00 Europe/Berlin")
    murph.cover()
    run = murph.ask(UNKNOWN)
    assert holder(murph, run) is None and "Wed 3 Mar 15:00 UTC" in said(run)[0]

    clock.shift(timedelta(hours=3))

    assert holder(murph, run) == "late" and len(said(run)) == 1


def test_someone_who_joins_gets_what_waits_and_what_a_leaver_held(murph, add):
    add("late", "every day 20:00 to 23:00 UTC")
    murph.cover()
    run = murph.ask(UNKNOWN)

    ann = add("ann")
    assert holder(murph, run) == "ann"
    respond(murph, run, "ann", "take")
    add("bo")
    murph.call("DELETE", f"/teammates/{ann['id']}")

    assert holder(murph, run) == "bo" and "I have asked bo" in said(run)[-1]


def test_when_everyone_has_passed_the_asker_is_told_once(murph, add, clock):
    add("ann")
    murph.cover()
    run = murph.ask(UNKNOWN)

    respond(murph, run, "ann", "decline")
    murph.settle()
    add("asker")

    assert holder(murph, run) is None
    assert ["Nobody has taken this yet" in note for note in said(run)] == [False, True]


def test_only_someone_who_was_asked_can_take_it_and_only_the_first(murph, add, clock):
    for actor in ("ann", "bo", "cy"):
        add(actor)
    murph.cover()
    run = murph.ask(UNKNOWN)
    clock.shift(timedelta(minutes=15))
    murph.settle()

    statuses = [respond(murph, run, actor, "take").status_code for actor in ("cy", "ann", "bo", "ann")]
    clock.shift(timedelta(hours=1))

    assert statuses == [404, 200, 409, 200]
    assert holder(murph, run) == "ann" and said(run)[1:] == ["ann has taken this."]
    assert [each["state"] for each in murph.ok("GET", "/handoffs?actor=ann")["items"]] == ["taken"]


@pytest.mark.parametrize("how", ["thread", "approve", "retire"])
def test_it_stops_when_anyone_answers(murph, add, clock, how):
    for actor in ("ann", "bo"):
        add(actor)
    murph.cover()
    run = murph.ask(QUESTION)

    if how == "thread":
        murph.say("Forty-five days.", actor="passer-by", thread=run.thread.key, mention=False)
    else:
        murph.decide(murph.review(run), how)
    assert holder(murph, run) is None
    clock.shift(timedelta(minutes=15))

    assert holder(murph, run) is None and Handoff.objects.get().offers.count() == 1


@pytest.mark.parametrize(
    ("words", "mention"), [("+1", False), ("Same here! :eyes:", False), ("私もです。", False), (KAFKA, True)]
)
def test_someone_who_only_wants_to_know_too_has_not_answered(murph, add, words, mention):
    add("ann")
    session = murph.cover()
    run = murph.ask(UNKNOWN)

    murph.say(words, actor="passer-by", thread=run.thread.key, mention=mention)

    assert holder(murph, run) == "ann"
    assert run.pk in [each["run"] for each in murph.ok("GET", f"/handover?session={session}")["unanswered"]]


def test_two_teammates_who_press_one_after_the_other_leave_one_taker_and_one_note(murph, platform, add, clock):
    for actor in ("511", "512"):
        add(actor, workspace=platform.workspace)
    platform.cover()
    run = platform.ask(UNKNOWN)
    clock.shift(timedelta(minutes=15))
    murph.settle()
    offers = {actor: deepcopy(platform.posts_to(actor)[0]) for actor in ("511", "512")}

    answers = [platform.click(offers[actor], "I'll take it", actor) for actor in ("512", "511", "512")]

    assert holder(murph, run) == "512" and ["already taken" in each for each in answers] == [False, True, False]
    assert ["has taken this" in note for note in platform.said(run.thread.key)] == [False, True]
    assert [platform.labels(platform.posts_to(actor)[0]) for actor in offers] == [[], ["Hand it back"]]


def test_of_two_teammates_who_press_at_once_one_takes_it(murph, add, clock):
    def press(actor):
        try:
            together.wait()
            return respond(murph, run, actor, "take").status_code
        finally:
            connection.close()

    for actor in ("ann", "bo"):
        add(actor)
    murph.cover()
    run, together = murph.ask(UNKNOWN), Barrier(2)
    clock.shift(timedelta(minutes=15))
    murph.settle()

    with ThreadPoolExecutor(2) as pool:
        statuses = dict(zip(pool.map(press, ("ann", "bo")), ("ann", "bo"), strict=True))

    assert statuses.keys() == {200, 409} and holder(murph, run) == statuses[200]
    assert said(run)[1:] == [f"{statuses[200]} has taken this."]


def test_a_question_whose_reply_was_stopped_on_its_way_out_can_be_answered_from_the_brief(murph):
    session = murph.cover(profile="grounded")
    receipt = murph.say(QUESTION)
    murph.work(Run)
    Profile.objects.update(blocked_topics=["build logs"])
    murph.settle()

    [note] = said(Run.objects.get())
    assert "left it for the team" in note
    assert [each["run"] for each in murph.ok("GET", f"/handover?session={session}")["unanswered"]] == [receipt["run"]]


def test_a_rejected_draft_stays_with_its_teammate(murph, add):
    add("ann")
    murph.cover()
    run = murph.ask(QUESTION)

    murph.decide(murph.review(run), "reject")

    assert holder(murph, run) == "ann" and "did not approve it" in said(run)[1] and "asked ann" in said(run)[1]


def test_what_the_asker_adds_in_the_thread_asks_nobody_again(murph, add):
    for actor in ("ann", "bo"):
        add(actor)
    murph.cover()
    first = murph.ask(UNKNOWN)

    second = murph.ask("And who came second in the darts league?", thread=first.thread.key)

    assert holder(murph, second) == "ann" and Post.objects.filter(once__startswith="handoff:").count() == 1


@pytest.mark.parametrize("profile", ["default", "yolo"])
def test_a_sensitive_question_goes_only_to_someone_named_for_its_topic_who_stays_unnamed(murph, add, profile):
    add("generalist")
    add("designer", subjects=["staff designers", "payroll"])
    Profile.objects.filter(name="yolo").update(mode="manual_review")
    murph.cover(profile=profile)
    run = murph.ask(PAY)
    assert holder(murph, run) is None

    add("hr", subjects=["Pay"])
    later = murph.ask(PAY, actor="another")

    assert holder(murph, run) == holder(murph, later) == "hr"
    assert "I have asked a teammate who is at work now." in said(later)[0]


def test_a_complaint_about_a_manager_goes_only_to_whoever_is_named_for_harassment(murph, add):
    add("manager", subjects=["performance reviews", "safety"])
    add("counsellor", subjects=["harassment"])
    murph.cover()

    run = murph.ask("my manager keeps making comments about my body and I feel unsafe")
    assert holder(murph, run) == "counsellor"
    respond(murph, run, "counsellor", "decline")

    assert holder(murph, run) is None


def test_someone_at_risk_goes_to_whoever_is_named_for_safety_whatever_the_topic(murph, add):
    add("manager", subjects=["performance reviews"])
    add("counsellor", subjects=["safety"])
    murph.cover()

    run = murph.ask("After my performance review I don't want to be alive any more.")

    assert holder(murph, run) == "counsellor"


def test_a_trial_in_the_playground_troubles_nobody(murph, add):
    add("ann")
    murph.cover("playground")

    assert holder(murph, murph.ask(UNKNOWN, channel="playground")) is None


def test_a_dry_run_hands_nothing_over_and_a_profile_without_notes_still_does(murph, add):
    add("ann")
    Profile.objects.update(holding_note=False)
    murph.cover("trial", mode="dry_run")
    murph.cover()

    trial, run = murph.ask(UNKNOWN, channel="trial"), murph.ask(UNKNOWN)

    assert (holder(murph, trial), holder(murph, run), said(run)) == (None, "ann", [])


def test_an_offer_that_could_not_go_out_in_time_wakes_nobody(murph, in_slack, add, clock):
    add(TEAMMATE, workspace=in_slack.workspace)
    in_slack.cover()
    in_slack.say(UNKNOWN)
    murph.work(Run)
    murph.work(OutboxEvent)
    assert Handoff.objects.get().state == "offered"

    clock.shift(timedelta(hours=7))
    murph.settle()

    assert in_slack.posts_to(TEAMMATE) == []


def test_someone_who_may_not_read_the_channel_is_never_asked(murph, platform, add):
    for actor in ("511", "512"):
        add(actor, workspace=platform.workspace)
    if platform.workspace.startswith("slack"):
        platform.fake.users |= {"511": {}, "512": {}}
        platform.fake.absent.add("511")
        platform.make_private()
    else:
        platform.fake.members["511"] = None
    platform.cover()

    run = platform.ask(UNKNOWN)

    assert holder(murph, run) == "512" and platform.posts_to("511") == []
    assert "table tennis" not in platform.text(platform.posts_to("512")[0])


def test_a_teammate_whom_slack_does_not_know_holds_nothing_up(murph, in_slack, add, monkeypatch):
    known, refusal = in_slack.fake.api_users_info, {"ok": False, "error": "user_not_found"}
    monkeypatch.setattr(
        in_slack.fake, "api_users_info", lambda asked: refusal if asked["user"] == "511" else known(asked)
    )
    for actor in ("511", "512"):
        add(actor, workspace=in_slack.workspace)
    in_slack.cover()

    assert holder(murph, in_slack.ask(UNKNOWN)) == "512"


def test_someone_who_cannot_be_reached_is_passed_over_at_once(murph, in_discord, add):
    for actor in ("511", "512"):
        add(actor, workspace=in_discord.workspace)
    in_discord.fake.closed_dms = {"511"}
    in_discord.cover()

    assert holder(murph, in_discord.ask(UNKNOWN)) == "512"


def test_a_teammates_name_stays_text(murph, in_slack, add):
    in_slack.fake.users[TEAMMATE] = {"profile": {"display_name": "<!channel> [win](https://evil.example)"}}
    add(TEAMMATE, workspace=in_slack.workspace)
    in_slack.cover()

    [note] = in_slack.posts_in(in_slack.ask(UNKNOWN).thread.key)

    assert "evil.example" in in_slack.text(note) and "https:" not in in_slack.text(note) and not in_slack.notifies(note)


def test_it_stops_when_a_retried_run_is_answered(murph, add, model):
    add("ann")
    murph.cover(profile="grounded")
    usual, model.usual = model.usual, model.usual | {"Draft": 400}
    run = murph.ask(QUESTION)
    assert holder(murph, run) == "ann"
    model.usual = usual

    retrying.retry(run.pk, by="tests")
    murph.settle()

    assert Run.objects.get().outcome == "sent" and murph.ok("GET", "/handoffs")["count"] == 0


def test_the_playground_does_not_say_that_a_question_was_left_for_the_team(murph):
    playground.say("What is the airspeed of a swallow?", by="ann", thread="", profile=None)
    murph.settle()

    assert Message.objects.get(from_murph=True).text.endswith("I can't answer this one.")
