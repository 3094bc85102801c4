"""What Slack and Discord must both do, beyond the contract."""

from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.delivery import delivery
from coverage.models import Message, Post, Run, Session
from integrations.channels import names
from integrations.channels.base import Link
from tests.support.chats import ASKER, REVIEWER, TEAMMATE
from tests.support.handbook import QUESTION


@pytest.mark.parametrize("fault", ["lose", "drop", 429])
def test_a_troubled_post_ends_as_one_reply(murph, platform, fault):
    platform.cover(profile="grounded")
    key = platform.say(QUESTION)
    platform.fail_post(fault)

    murph.settle()

    assert Run.objects.get().outcome == "sent"
    assert len(platform.said(key)) == 1


def test_a_missing_permission_is_the_runs_reason(murph, platform):
    platform.cover(profile="grounded")
    platform.say(QUESTION)
    platform.fail_post("forbidden")

    murph.settle()

    run = Run.objects.get()
    assert run.outcome == "failed"
    assert "/invite @Murph" in run.reason or "Send Messages in Threads" in run.reason


def test_an_unfurl_changes_nothing_and_an_edit_makes_the_draft_stale(murph, platform):
    platform.cover()
    run = platform.ask(QUESTION)
    item = murph.review(run)

    platform.unfurl(run.message.key)
    assert murph.review(run)["version"] == item["version"]
    platform.edit(run.message.key, "Where do visitors park?")

    assert murph.decide(item).status_code == 409
    assert Run.objects.get().message.text == "Where do visitors park?"


@pytest.mark.parametrize("told", [True, False])
def test_a_reply_to_a_deleted_question_lands_nowhere(murph, platform, told):
    platform.cover(profile="grounded")
    platform.delete(platform.say(QUESTION), tell=told)

    murph.settle()

    assert (Run.objects.get().outcome, Run.objects.get().gate) == ("abstained", "deleted")
    assert platform.fake.posts() == []


def test_deleting_an_afterthought_leaves_its_question_to_be_answered(murph, platform):
    platform.cover(profile="grounded")
    thread = platform.say(QUESTION)
    platform.delete(platform.say("Wrong window, sorry.", thread=thread, mention=False))

    murph.settle()

    [reply] = platform.said(thread)
    assert "45 days" in reply


def test_an_event_that_outlasts_its_session_still_reaches_a_person(murph, in_slack):
    in_slack.cover(profile="grounded")
    now = timezone.now()
    Session.objects.update(starts_at=now - timedelta(hours=1), stopped_at=now - timedelta(minutes=1))
    event = in_slack.write(QUESTION)
    event["ts"] = f"{now.timestamp() - 120:.6f}"

    in_slack.deliver(event)
    murph.settle()

    assert (Run.objects.get().outcome, Run.objects.get().gate) == ("queued", "session")


def test_a_late_reply_still_goes_to_its_thread(murph, platform):
    session = platform.cover()
    run = platform.ask(QUESTION)
    murph.ok("POST", f"/sessions/{session}/stop")
    platform.say("Something else.", actor=TEAMMATE, mention=False)

    murph.decide(murph.review(run))
    murph.settle()

    assert "45 days" in platform.said(run.thread.key)[-1]
    assert platform.posts_at(platform.channel) == []


def test_text_notifies_nobody_and_sources_are_numbered_links(murph, platform):
    platform.cover(profile="grounded")
    run = platform.ask(QUESTION)
    text = "<!channel> @everyone <@501> <!subteam^S1> &lt;!here&gt; [the wiki](https://evil.example/login)"

    delivery.amend(run.action.post, text, links=[Link("Logs <!here>", "https://wiki.example/logs")])
    murph.settle()

    [post] = platform.posts_in(run.thread.key)
    shown = platform.text(post)
    assert not platform.notifies(post)
    assert "[1] <https://wiki.example/logs|Logs" in shown or "[1] [Logs <!here>](<https://wiki.example/logs>)" in shown
    assert "the wiki (<https://evil.example/login>)" in shown or "[the wiki] (https://evil.example/login)" in shown


def test_a_bot_starts_no_run_but_its_attachments_are_context(murph, platform, model):
    platform.cover(profile="grounded")
    platform.say(QUESTION, actor="600", bot=True)
    alert = platform.alert("Disk full on runner 7")
    assert not Run.objects.exists()

    platform.ask(QUESTION, thread=alert)

    assert "Disk full on runner 7" in str(model.requests)


def test_a_thread_from_before_the_session_is_read_to_its_end(murph, platform, model):
    thread = platform.write("Morning.", actor=TEAMMATE, mention=False)[platform.key]
    for number in range(120):
        platform.write(f"Remark {number}.", actor=TEAMMATE, thread=thread, mention=False)
    platform.cover(profile="grounded")

    run = platform.ask(QUESTION, thread=thread)

    assert "Remark 119." in str(model.requests)
    assert run.thread.messages.filter(from_murph=False).count() == 122


def test_an_edit_that_is_found_as_the_thread_is_first_read_is_what_gets_answered(murph, in_slack):
    in_slack.cover(profile="grounded")
    thread = in_slack.write("Morning.", actor=TEAMMATE, mention=False)["ts"]
    key = in_slack.say(QUESTION, thread=thread)
    in_slack.find(key)["text"] = "Who won the cup in 1974?"

    murph.settle()

    assert Run.objects.get().case["question"] == "Who won the cup in 1974?"
    assert ["can't answer this one" in said for said in in_slack.said(thread)] == [True]


def test_an_afterthought_at_the_top_level_joins_its_question(murph, platform):
    platform.cover()
    thread = platform.say("Quick one.")
    run = platform.ask(QUESTION, mention=False)

    murph.decide(murph.review(run))
    murph.settle()

    assert run.thread.key == thread
    assert sum("45 days" in text for text in platform.said(thread)) == 1
    assert not Message.objects.filter(deleted=True).exists()


def test_a_direct_message_is_recorded_as_not_covered_and_its_writer_told_once(murph, platform):
    platform.cover(profile="grounded")

    for _ in range(2):
        platform.say_privately(QUESTION)
    murph.settle()

    assert {message.skip_reason for message in Message.objects.all()} == {"Murph does not cover direct messages."}
    [note] = platform.posts_to(ASKER)
    assert "I don't answer direct messages" in platform.text(note)


def test_a_note_whose_response_was_lost_is_not_repeated(murph, platform):
    platform.say("Hello.", mention=False)
    platform.fail_post("lose")

    post = delivery.post_note(delivery.direct(platform.workspace, REVIEWER), "Welcome back.")
    murph.settle()

    assert len(platform.posts_to(REVIEWER)) == 1
    assert Post.objects.get(pk=post.pk).state == "sent"


def test_the_urgent_contact_hears_of_an_incident_once_and_of_nothing_else(murph, platform):
    Session.objects.filter(pk=platform.cover()).update(urgent_contact=TEAMMATE)
    platform.ask(QUESTION)
    assert platform.posts_to(TEAMMATE) == []

    run = platform.ask("Production is down, checkout has an outage!")
    platform.ask("The outage is getting worse!", thread=run.thread.key)

    [message] = platform.posts_to(TEAMMATE)
    assert run.message.key.replace(".", "") in platform.text(message)
    assert "checkout" not in platform.text(message)


def test_the_command_starts_shows_and_stops_coverage(murph, platform):
    platform.link(REVIEWER, "operator", first_name="Dana")

    assert "covers this channel for Dana until" in platform.command("start for 2h", REVIEWER)
    session = Session.objects.get()
    assert (session.channels, session.away_actor, session.started_by) == ([platform.channel], REVIEWER, "user503")
    assert abs(session.ends_at - timezone.now() - timedelta(hours=2)) < timedelta(minutes=2)
    assert "for Dana until" in platform.command("status", REVIEWER)
    assert "Stopped" in platform.command("stop", REVIEWER)
    assert "not covered" in platform.command("status", REVIEWER)


def test_the_command_has_the_admins_permissions(murph, platform):
    platform.cover()
    platform.link(REVIEWER, "auditor")
    platform.link(TEAMMATE, "operator", is_active=False)

    for text in ("start for 2h", "stop"):
        assert "may not" in platform.command(text, REVIEWER)
        assert "not linked" in platform.command(text, TEAMMATE)
    assert Session.objects.get().status == "active"


def test_someone_who_is_not_linked_is_told_the_names_to_pick(platform):
    names.remember(platform.workspace, names.Kind.PERSON, {ASKER: ["Kim Sample"]})
    names.remember(platform.workspace, names.Kind.WORKSPACE, {platform.workspace: ["Example"]})

    for text in ("status", "whoami"):
        told, name = platform.command(text, ASKER), names.person(platform.workspace, ASKER)
        assert f"pick {name} ({ASKER}) in Example ({platform.workspace})" in told


def test_an_unclear_time_starts_nothing(platform):
    platform.link(REVIEWER, "operator")

    assert "whenever" in platform.command("start until whenever", REVIEWER)
    assert not Session.objects.exists()


def test_only_someone_who_may_change_users_can_link_an_account(murph, log_in):
    operator, admin = log_in("operator"), log_in(superuser=True)
    page = f"/admin/auth/user/{admin.session['_auth_user_id']}/change/"

    assert operator.get(page).status_code == 403
    assert 'name="link"' in admin.get(page).text
