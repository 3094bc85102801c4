"""What every adapter must do. Each test runs against Slack, Discord and the web channel."""

import pytest

from coverage.delivery import delivery
from coverage.loop import loop
from coverage.models import Feedback, Message, Profile, Run
from tests.support.chats import TEAMMATE
from tests.support.handbook import QUESTION

PARKING = "Where do visitors park?"


def test_a_mention_delivered_twice_gets_one_signed_reply_in_its_thread(murph, chat):
    chat.cover(profile="grounded", away="Dana")

    key = chat.say(QUESTION)
    chat.repeat()
    murph.settle()

    assert Run.objects.get().outcome == "sent"
    [reply] = chat.said(key)
    assert "45 days" in reply
    assert "a bot covering for Dana" in reply


def test_a_mention_outside_a_session_has_a_recorded_reason(murph, chat):
    key = chat.say(QUESTION)
    murph.settle()

    assert Message.objects.get(key=key).skip_reason == "No session covers this channel."
    assert "45 days" not in "".join(chat.said(key))


def test_a_follow_up_needs_no_mention(chat):
    chat.cover(profile="grounded")
    thread = chat.ask(QUESTION).thread.key

    chat.ask(PARKING, thread=thread, mention=False)

    assert "level 2" in chat.said(thread)[1]


def test_quick_messages_get_one_reply(murph, chat):
    chat.cover(profile="grounded")
    thread = chat.say("Quick one.")

    chat.ask(QUESTION, thread=thread, mention=False)

    [reply] = chat.said(thread)
    assert "45 days" in reply


def test_a_third_quick_message_does_not_lose_the_first(murph, chat):
    chat.cover(profile="grounded")
    thread = chat.say(QUESTION)
    chat.say("For the build servers.", thread=thread, mention=False)
    loop.handle(Run.objects.get(message__key=thread).pk)

    last = chat.ask("No hurry.", thread=thread, mention=False)

    assert last.case["question"].splitlines() == [QUESTION, "For the build servers.", "No hurry."]


@pytest.mark.parametrize("why", ["someone else", "taken over", "asks nothing"])
def test_murph_keeps_out_of_talk_between_people(murph, chat, why):
    chat.cover(profile="grounded")
    thread = chat.ask(QUESTION).thread.key
    if why == "taken over":
        chat.say("I can help with that.", actor=TEAMMATE, thread=thread, mention=False)
    text = {"someone else": f"{chat.name(TEAMMATE)} {PARKING}", "asks nothing": "Thanks a lot! :tada:"}.get(
        why, PARKING
    )

    key = chat.say(text, thread=thread, mention=False)

    assert why in Message.objects.get(key=key).skip_reason
    assert chat.ask(PARKING, thread=thread).outcome == "sent"


def test_a_question_that_a_teammate_got_to_first_is_not_answered_unreviewed(murph, chat):
    chat.cover(profile="grounded")
    thread = chat.say(QUESTION)
    chat.say("Ninety, since last week.", actor=TEAMMATE, thread=thread, mention=False)

    murph.settle()

    assert Run.objects.get().outcome == "queued"
    assert chat.said(thread) == []


def test_the_asker_is_told_once_that_a_person_will_look(murph, chat):
    chat.cover(away="Dana")
    run = chat.ask(QUESTION)
    version = murph.review(run)["version"]
    assert version == run.action.revision

    chat.ask(PARKING, thread=run.thread.key)

    [note] = chat.said(run.thread.key)
    assert "a bot covering for Dana. A person will look at this. Expect Dana back on" in note


def test_a_profile_can_turn_the_holding_note_off(chat):
    Profile.objects.update(holding_note=False)
    chat.cover()

    assert chat.said(chat.ask(QUESTION).thread.key) == []


def test_an_approved_reply_says_that_a_person_reviewed_it(murph, chat):
    chat.cover()
    run = chat.ask(QUESTION)

    murph.decide(murph.review(run), text="Six weeks or so.")
    murph.settle()

    assert "Six weeks or so." in (reply := chat.said(run.thread.key)[-1])
    assert "A person reviewed this reply." in reply


def test_the_audience_is_checked_before_reading_and_again_before_sending(murph, chat):
    chat.cover()
    run = chat.ask(QUESTION)
    chat.admit_outsiders()

    murph.decide(murph.review(run))
    later = chat.ask(QUESTION)

    assert "45 days" not in "".join(chat.said(run.thread.key))
    assert Run.objects.get(pk=run.pk).action.state == "retired"
    assert later.retrieved == []


def test_a_failing_model_puts_no_error_in_the_channel(chat, model):
    model.usual["Draft"] = 400
    chat.cover(profile="grounded")

    run = chat.ask(QUESTION)

    assert run.outcome in ("failed", "queued")
    assert ["Down" in text for text in chat.said(run.thread.key)] == [False]


def test_helpful_is_stored_on_the_run_and_troubles_nobody(murph, chat):
    chat.cover(profile="grounded")
    run = chat.ask(QUESTION)

    chat.judge(run, "Helpful")

    assert [each["kind"] for each in murph.ok("GET", f"/runs/{run.pk}/feedback")["items"]] == ["helpful"]
    assert murph.ok("GET", "/reviews")["count"] == 0


@pytest.mark.parametrize("label", ["Wrong", "Need a person"])
def test_a_complaint_waits_in_the_review_queue_once_until_a_person_answers(murph, chat, label):
    chat.cover(profile="grounded")
    run = chat.ask(QUESTION)

    for actor in (run.message.actor, run.message.actor, TEAMMATE):
        chat.judge(run, label, actor)
    murph.settle()
    [item] = murph.ok("GET", "/reviews")["items"]
    assert Feedback.objects.filter(run=run, follow_up=item["run"]).count() == 2
    assert "A person will look" in chat.said(run.thread.key)[-1]
    assert murph.decide(item, text="It is ninety days now.").status_code == 200
    murph.settle()

    assert "It is ninety days now." in chat.said(run.thread.key)[-1]


def test_a_reply_can_be_amended_and_then_retracted(murph, chat):
    chat.cover(profile="grounded")
    run = chat.ask(QUESTION)

    delivery.amend(run.action.post, "Ninety days.")
    murph.settle()
    [reply] = chat.said(run.thread.key)
    assert "Ninety days." in reply
    assert "45 days" not in reply
    assert "A person corrected this reply." in reply

    delivery.retract(run.action.post)
    murph.settle()
    assert chat.said(run.thread.key) == []
    assert not run.thread.messages.filter(from_murph=True, deleted=False).exists()


def test_the_longest_reply_arrives_whole(murph, chat):
    chat.cover()
    run = chat.ask(QUESTION)
    lines = [f"step {number} && echo <done> \N{PARTY POPPER}" for number in range(400)]

    murph.decide(murph.review(run), text="Run:\n```\n" + "\n".join(lines) + "\n```")
    murph.settle()

    said = "\n".join(chat.said(run.thread.key))
    assert [number for number in range(400) if f"step {number} " not in said] == []


def test_the_newest_messages_of_a_long_thread_reach_the_draft(murph, chat, model):
    chat.cover(profile="grounded")
    thread = chat.say("Morning.", actor=TEAMMATE, mention=False)
    for number in range(20):
        chat.say(f"Remark {number}.", actor=TEAMMATE, thread=thread, mention=False)

    chat.ask(QUESTION, thread=thread)

    assert "Remark 19." in str(model.requests)
    assert "Remark 1." not in str(model.requests)
