import json

import pytest

from integrations.channels import names
from tests.fakes.discord import Refusal
from tests.support import terminal
from tests.support.chats import ASKER

STEPS = ["post", "read back", "edit", "private notice", "delete"]


def live(*words):
    """By step, its state and its text."""
    done = terminal.run("doctor", "--json", "--live", *words)
    found = {each["subject"]: (each["state"], each["text"]) for each in json.loads(done.stdout)}
    assert done.exit_code == any(state == "fault" for state, _ in found.values())
    return {step: found[step] for step in [*STEPS, "channel and person"] if step in found}


def states(found):
    return {step: state for step, (state, _) in found.items()}


def test_every_step_is_tried_and_only_the_notice_is_left(unheard):
    names.remember(unheard.workspace, names.Kind.PERSON, {ASKER: ["Kim Sample"]})

    assert states(live("#help", "--to", "Kim Sample")) == dict.fromkeys(STEPS, "ok")
    assert ["private notices" in unheard.text(post) for post in unheard.fake.posts()] == [True]


def test_the_notice_goes_to_a_linked_account_or_to_nobody(unheard):
    assert states(live(unheard.channel))["private notice"] == "note"
    assert unheard.fake.posts() == []

    unheard.link(ASKER)

    assert states(live(unheard.channel))["private notice"] == "ok"


@pytest.mark.parametrize(
    ("method", "step"),
    [("conversations.replies", "read back"), ("chat.update", "edit"), ("chat.delete", "delete")],
)
def test_the_step_that_failed_is_named_and_the_others_go_on(slack, method, step):
    slack.faults[method] = ["restricted_action"]

    found = live("help", "--to", ASKER)

    assert states(found) == dict.fromkeys(STEPS, "ok") | {step: "fault"}
    assert method in found[step][1]
    assert bool(slack.posts("test message")) == (step == "delete")


def test_a_marker_that_does_not_come_back_is_a_fault(slack):
    slack.faults["chat.postMessage"] = [lambda: slack.messages[-1].update(metadata={}, blocks=[])]

    assert states(live("help"))["read back"] == "fault"


def test_a_refused_post_says_what_to_grant(discord):
    discord.faults["send"] = [Refusal(403, 50013, "Missing Permissions")]

    assert "Send Messages" in live("help")["post"][1]


def test_an_unknown_channel_posts_nothing(slack):
    assert "no channel 'nowhere'" in live("nowhere")["channel and person"][1]
    assert slack.posts() == []
