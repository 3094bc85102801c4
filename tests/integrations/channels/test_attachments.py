"""Snippets, screenshots and files that cannot be read."""

import io
import json

import pytest
from PIL import Image

from coverage.models import Run
from tests.support.chats import TEAMMATE
from tests.support.handbook import QUESTION

LEANING = "How long are these build logs kept?"
KEY = "AKIAIOSFODNN7EXAMPLE"


def picture(kind="PNG", size=(4, 4)):
    Image.new("RGB", size).save(data := io.BytesIO(), kind)
    return data.getvalue()


def ask(chat, text, *file, **fields):
    chat.attach(message := chat.write(text, **fields), *file)
    chat.deliver(message)
    chat.murph.settle()
    return Run.objects.filter(message__key=message[chat.key]).first()


def test_a_text_file_is_part_of_the_question_without_its_secrets(platform):
    platform.cover()
    log = f"caf\xe9 {KEY}\n" + "2027-01-02 09:00:00 INFO waiting\n" * 900 + "UploadError: E4107"

    question = ask(platform, "What does this mean?", "run.log", "text/plain", log.encode("cp1252")).case["question"]

    assert ("caf\xe9" in question, "UploadError: E4107" in question, KEY in question) == (True, True, False)
    assert len(question) < 7000


def test_a_short_snippet_needs_no_scope(in_slack):
    in_slack.fake.scopes = in_slack.fake.scopes.replace(",files:read", "")
    in_slack.cover()
    snippet = {"id": "F1", "mode": "snippet", "preview": "E4107 <b>", "size": 10, "lines_more": 0}

    in_slack.deliver(in_slack.write("What is this?") | {"files": [snippet]})

    assert (Run.objects.get().message.text, Run.objects.get().message.files) == (
        "What is this?\n\n```\nE4107 <b>\n```",
        [],
    )


def test_a_screenshot_goes_to_the_draft_under_its_real_type(platform, model):
    platform.cover(profile="grounded")

    run = ask(platform, LEANING, "screen.png", "image/png", picture("JPEG"))

    assert "image/jpeg" in json.dumps(model.requests["Draft"])
    assert not run.case["unread_files"]


def test_a_screenshot_above_goes_with_a_question_about_it(in_slack, model):
    in_slack.cover(profile="grounded")
    ask(in_slack, "Hm.", "screen.png", "image/png", picture(), actor=TEAMMATE, mention=False)

    in_slack.ask("What does this mean?", thread=in_slack.fake.messages[0]["ts"])

    assert "image/png" in json.dumps(model.requests["Draft"])


def test_with_no_model_that_sees_murph_says_so_and_sends_no_guess(platform):
    platform.cover(profile="yolo")

    run = ask(platform, LEANING, "screen.png", "image/png", picture())

    assert (run.outcome, run.gate) == ("queued", "unread_file")
    assert "could not read screen.png" in run.reason
    [note] = platform.said(run.thread.key)
    assert "I couldn't read the attachment." in note
    assert "download" not in platform.fake.calls
    assert platform.ask(LEANING, thread=run.thread.key, mention=False).outcome == "sent"


def test_a_question_that_stands_alone_is_answered_and_the_reply_says_what_was_not_read(in_slack):
    in_slack.cover(profile="grounded")

    run = ask(in_slack, QUESTION, "plan.pdf", "application/pdf", b"%PDF")

    [reply] = in_slack.said(run.thread.key)
    assert ("45 days" in reply, "I couldn't read the attachment." in reply) == (True, True)


@pytest.mark.parametrize(
    ("data", "why"),
    [(b"", "did not give it"), (b"MZ", "not a PNG"), (b"x" * 4_000_000, "over 3.75 MB"), ((8001, 1), "8,000 pixels")],
    ids=["refused", "no image", "large", "long"],
)
def test_an_image_that_cannot_be_used_is_named_with_the_cause(platform, model, data, why):
    platform.cover(profile="grounded")

    run = ask(platform, LEANING, "screen.png", "image/png", data if isinstance(data, bytes) else picture(size=data))

    assert run.outcome in ("queued", "abstained")
    assert why in run.reason
    assert "unread_attachments" in json.dumps(model.requests["Draft"])


def test_a_slack_app_without_the_scope_keeps_working(in_slack):
    in_slack.fake.scopes = in_slack.fake.scopes.replace(",files:read", "")
    in_slack.cover(profile="grounded")

    assert "files:read" in ask(in_slack, LEANING, "run.log", "text/plain", b"E4107").reason
    assert in_slack.ask(QUESTION).outcome == "sent"


@pytest.mark.parametrize("elsewhere", [True, False])
def test_slacks_token_goes_only_to_slack(murph, in_slack, discord, elsewhere):
    in_slack.cover()
    file = in_slack.fake.upload("run.log", "text/plain", b"E4107")
    # A file from another company comes with no address.
    file["url_private"] = discord.upload("run.log", "text/plain", b"E5220")["url"] if elsewhere else ""

    in_slack.deliver(in_slack.write(LEANING) | {"files": [file]})
    murph.settle()

    assert "download" not in discord.calls
    assert ("E4107" in Run.objects.get().case["question"]) is not elsewhere
