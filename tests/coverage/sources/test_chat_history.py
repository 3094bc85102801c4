from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.intake import gateway
from coverage.models import Channel, Message, Run
from integrations.channels.base import Audience, MessageChanged
from integrations.models import Passage
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support import handbook
from tests.support.sources import failures

QUESTION = "Which port does the staging proxy listen on?"
FACT = "The staging proxy listens on port 8443."


@pytest.fixture
def history(murph):
    murph.configure(sources=murph.config["sources"] | {"history": {"kind": "chat", "public": True}})
    for channel in ("help", "ops"):
        murph.cover(channel, profile="yolo")


def heard(run):
    return [each["document"].partition("/")[2] for each in run.retrieved if each["source"] == "history"]


def remark(murph, text=FACT, **fields):
    return murph.say(text, **{"actor": "teammate", "mention": False} | fields)["id"]


def test_it_is_off_unless_configured(murph):
    murph.cover(profile="yolo")
    remark(murph)

    assert murph.ask(QUESTION).outcome == "abstained"


def test_an_answer_in_an_earlier_thread_is_offered_for_review(murph, history):
    thread = remark(murph, "Which port does our staging proxy listen on?", channel="ops", actor="newcomer")
    reply = remark(murph, "It listens on port 8443.", channel="ops", thread=thread)

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate, heard(run)) == ("queued", "chat_evidence", [f"ops/{reply}"])
    assert "port 8443" in run.action.text


@pytest.mark.parametrize("audience", [Audience.PRIVATE, Audience.EXTERNAL])
def test_it_stays_in_a_channel_that_is_not_open_to_the_team(murph, history, audience):
    key = remark(murph, channel="ops")
    Channel.objects.filter(key="ops").update(audience=audience, audience_checked_at=timezone.now())

    assert heard(murph.ask(QUESTION)) == []
    assert heard(murph.ask(QUESTION, channel="ops", external=audience == Audience.EXTERNAL)) == [f"ops/{key}"]


def test_outsiders_hear_nothing_of_the_teams_channels(murph, history):
    remark(murph, channel="ops")

    assert heard(murph.ask(QUESTION, external=True)) == []


def test_murphs_own_replies_and_questions_put_to_it_are_not_evidence(murph, history):
    assert murph.ask(handbook.QUESTION).outcome == "sent"
    murph.ask(FACT)

    assert heard(murph.ask(handbook.QUESTION)) == heard(murph.ask(QUESTION)) == []


def test_a_blocked_message_does_not_even_lead_to_its_thread(murph, history):
    blocked = murph.ask(FACT, actor="intruder")
    remark(murph, "Please stop.", thread=blocked.thread.key)
    Run.objects.filter(pk=blocked.pk).update(outcome="blocked")

    assert heard(murph.ask(QUESTION)) == []


def test_edited_deleted_and_erased_text_is_gone_at_once(murph, history):
    edited, deleted, erased = remark(murph), remark(murph), remark(murph)
    gateway.receive(MessageChanged("web", "help", edited, FACT.replace("8443", "9443")))
    gateway.receive(MessageChanged("web", "help", deleted, None))
    Message.objects.filter(key=erased).delete()

    run = murph.ask(QUESTION)

    assert (heard(run), "9443" in run.action.text) == ([f"help/{edited}"], True)
    assert not Passage.objects.filter(source="history").exists()


@pytest.mark.parametrize("text", [FACT, None])
def test_an_approved_reply_goes_out_only_while_its_message_stands(murph, history, text):
    key = remark(murph, id="a/b")
    run = murph.ask(QUESTION)
    gateway.receive(MessageChanged("web", "help", key, text))

    murph.decide(murph.review(run))
    murph.settle()

    assert len(murph.replies(run)) == bool(text)


def test_old_messages_are_left_out(murph, history):
    remark(murph)
    Message.objects.update(sent_at=timezone.now() - timedelta(days=91))

    assert heard(murph.ask(QUESTION)) == []


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Столовая работает на пятом этаже.", "Где работает столовая?"),
        ("会議室は三階にあります。", "会議室はどこ"),
        ("Our retention policies changed in May.", "What is the retention policy?"),
    ],
)
def test_words_match_in_other_forms_and_scripts(murph, history, text, question):
    key = remark(murph, text)

    assert heard(murph.ask(question)) == [f"help/{key}"]


def ask_in_slack(murph, slack):
    murph.cover(CHANNEL, WORKSPACE, profile="yolo")
    slack.mention(murph.http, QUESTION)
    murph.settle()
    return Run.objects.get()


@pytest.fixture
def said_in_slack(murph, slack, history):
    """In another channel that is watched, while no session is open."""
    murph.configure(watch={WORKSPACE: ["C2"]})
    slack.channels |= {"C2": {"name": "ops"}, "C3": {"name": "random"}}
    for channel in ("C3", "C2"):
        slack.deliver(murph.http, said := slack.write(FACT, "UTEAMMATE", channel))
    return said


def test_a_watched_slack_channel_is_remembered_between_sessions(murph, slack, said_in_slack):
    run = ask_in_slack(murph, slack)

    assert heard(run) == [f"C2/{said_in_slack['ts']}"]
    assert "/archives/C2/" in run.action.citations[0].url
    assert not Message.objects.filter(channel__key="C3").exists()


def test_a_private_slack_channel_keeps_its_history(murph, slack, said_in_slack):
    slack.channels["C2"]["is_private"] = True

    assert heard(ask_in_slack(murph, slack)) == []


def test_a_deletion_that_murph_missed_is_noticed(murph, slack, said_in_slack):
    slack.messages.remove(said_in_slack)

    assert heard(ask_in_slack(murph, slack)) == []
    assert not Message.objects.filter(text=FACT).exists()


@pytest.mark.parametrize("fault", [429, "token_revoked"])
def test_history_that_cannot_be_reread_is_not_used(murph, slack, said_in_slack, fault):
    slack.faults["conversations.replies"] = [fault] * 3

    run = ask_in_slack(murph, slack)

    assert (heard(run), list(failures(run))) == ([], ["history"])
