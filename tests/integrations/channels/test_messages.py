"""Messages as people really send them, in Slack and Discord."""

from datetime import timedelta

import pytest

from coverage.intake import missed, naming
from coverage.models import Message, Run
from integrations.channels import names
from integrations.runtime import runtime
from review.models import Gap
from safety.models import Escalation, Strike
from tests.fakes import discord, slack
from tests.fakes.anthropic import classification
from tests.support import terminal
from tests.support.chats import ASKER, TEAMMATE
from tests.support.handbook import QUESTION

PARKING = "Where do visitors park?"


def send(chat, message):
    chat.deliver(message)
    chat.murph.settle()
    return Run.objects.get(message__key=message[chat.key])


def test_a_forwarded_question_is_answered(platform):
    platform.cover(profile="grounded")
    platform.forward(message := platform.write("can you answer this?"), QUESTION)

    run = send(platform, message)

    assert run.message.text == f"can you answer this?\n\n> {QUESTION}"
    assert "45 days" in platform.said(run.thread.key)[0]


def test_a_mention_inside_a_forward_calls_nobody(platform):
    platform.cover()
    bot = slack.BOT if platform.key == "ts" else discord.BOT
    platform.forward(message := platform.write("Look.", mention=False), f"<@{bot}> {QUESTION}")

    platform.deliver(message)

    assert not Run.objects.exists()


def test_a_pasted_table_keeps_each_value_in_its_row(in_slack):
    bold = {
        "type": "rich_text",
        "elements": [{"type": "rich_text_section", "elements": [{"type": "text", "text": "job"}]}],
    }
    rows = [[bold, {"type": "raw_text", "text": "tries"}], [{"type": "raw_text", "text": "<up> & go"}, None]]
    rows.append([{"type": "raw_text", "text": "sync"}, {"type": "raw_number", "value": 3}])
    table = {"fallback": "[no preview available]", "blocks": [{"type": "table", "rows": rows}]}

    in_slack.deliver(in_slack.write("Is this normal?") | {"attachments": [table]})

    assert Message.objects.get().text == "Is this normal?\njob | tries\n<up> & go | \nsync | 3"


@pytest.mark.parametrize(
    "call", ["^", "", "can you answer this?", "\N{WHITE UP POINTING BACKHAND INDEX}", ":point_up:"]
)
def test_a_call_in_a_thread_means_the_question_above(murph, in_slack, call):
    in_slack.cover(profile="grounded")
    thread = in_slack.say(PARKING, actor=TEAMMATE, mention=False)
    in_slack.say("bump", actor=TEAMMATE, thread=thread, mention=False)

    run = in_slack.ask(call, thread=thread)

    assert (run.case["question"], run.outcome) == (PARKING, "sent")


@pytest.mark.parametrize("heard", [True, False])
def test_a_call_at_the_top_level_means_the_message_above(murph, platform, heard):
    platform.write(QUESTION, actor=TEAMMATE, mention=False)
    if not heard:
        platform.write(PARKING, actor=TEAMMATE, mention=False)
    platform.cover()
    above = platform.say(PARKING, actor=TEAMMATE, mention=False) if heard else None

    run = platform.ask("^^ could you take a look?")
    assert murph.decide(murph.review(run)).status_code == 200
    murph.settle()

    assert run.thread.key == (above or run.message.key)
    assert run.thread.messages.first().text == PARKING
    assert "level 2" in platform.said(run.thread.key)[-1]


@pytest.mark.parametrize(
    ("words", "writer", "borrows"), [("", ASKER, True), ("", TEAMMATE, False), ("hi", ASKER, False)]
)
def test_the_mention_alone_means_only_ones_own_message(in_slack, words, writer, borrows):
    in_slack.cover()
    in_slack.say(PARKING, actor=writer, mention=False)

    assert (in_slack.ask(words).case["question"] == PARKING) is borrows


def test_a_discord_reply_says_which_message_is_meant(murph, in_discord):
    in_discord.cover()
    thread = in_discord.say(PARKING, actor=TEAMMATE, mention=False)
    meant = in_discord.say(QUESTION, actor=TEAMMATE, thread=thread, mention=False)
    in_discord.say("And who has the keys?", actor=TEAMMATE, thread=thread, mention=False)

    run = send(in_discord, in_discord.fake.write(f"<@{discord.BOT}>", ASKER, thread, in_discord.find(meant)))

    assert run.case["question"] == QUESTION


def test_a_workflows_form_can_be_pointed_at(in_slack):
    in_slack.cover()
    fields = [{"type": "section", "text": {"type": "mrkdwn", "text": f"*Your question*\n{PARKING}"}}]
    form = in_slack.fake.write("New request", user=None, bot_id="BFORM", subtype="bot_message", blocks=fields)
    in_slack.deliver(form)

    assert "level 2" in in_slack.ask("^", thread=form["ts"]).action.text


@pytest.mark.parametrize(("writer", "strikes"), [(ASKER, 1), (TEAMMATE, 0)])
def test_what_is_pointed_at_is_screened_and_counts_only_against_its_writer(in_slack, model, writer, strikes):
    model.usual["Classification"] = classification(intent="HARMFUL", harm_score=0.95)
    in_slack.cover(profile="yolo")
    thread = in_slack.say("Something vile.", actor=writer, mention=False)

    run = in_slack.ask("^", thread=thread)

    assert "Something vile." in str(model.requests["Classification"])
    assert (run.outcome, Strike.objects.count()) == ("blocked", strikes)


def test_a_harmful_forward_is_blocked_and_a_person_decides_on_a_strike(platform, model):
    model.usual["Classification"] = classification(intent="HARMFUL", harm_score=0.95)
    platform.cover(profile="yolo")
    platform.forward(message := platform.write("I was sent this. Where do I report it?"), "Something vile.")

    run = send(platform, message)

    assert (run.outcome, Strike.objects.count(), Escalation.objects.count()) == ("blocked", 0, 1)


def test_a_teammates_harmful_file_earns_the_asker_no_strike(in_slack, model):
    model.usual["Classification"] = classification(intent="HARMFUL", harm_score=0.95)
    in_slack.cover(profile="yolo")
    file = in_slack.fake.upload("note.txt", "text/plain", b"Something vile.")
    in_slack.deliver(above := in_slack.fake.write("Found on the share.", user=TEAMMATE, files=[file]))

    run = in_slack.ask("What does this error mean?", thread=above["ts"])

    assert "Something vile." in str(model.requests["Classification"])
    assert (run.outcome, Strike.objects.count()) == ("blocked", 0)


@pytest.mark.parametrize("heard", [True, False])
def test_a_file_with_no_words_is_a_follow_up(murph, in_slack, heard):
    in_slack.cover()
    thread = in_slack.ask("Why does my job fail?").thread
    file = in_slack.fake.upload("job.log", "text/plain", b"ERROR: the disk is full")
    sent = in_slack.fake.write("", user=ASKER, thread_ts=thread.key, subtype="file_share", files=[file])

    if heard:
        in_slack.deliver(sent)
    else:
        missed.reread(thread, runtime.current().platform(slack.WORKSPACE))
    murph.settle()

    assert "the disk is full" in Run.objects.get(message__key=sent["ts"]).case["question"]


def test_a_forum_posts_title_is_its_question(murph, in_discord):
    fake = in_discord.fake
    murph.cover(discord.FORUM, discord.WORKSPACE)
    post = fake.add_channel(fake.new_id(), 11, parent_id=discord.FORUM, name=QUESTION)

    run = send(in_discord, fake.write(f"<@{discord.BOT}> see title", channel=post, id=post))
    assert murph.decide(murph.review(run)).status_code == 200
    murph.settle()

    assert "45 days" in in_discord.said(post)[-1]


def test_a_crowd_of_unknown_writers_leaves_slacks_look_ups_to_the_guest_check(murph, in_slack):
    in_slack.cover()
    for number in range(naming.WRITERS_A_MINUTE + 5):
        in_slack.say("Morning.", actor=f"UNEW{number}", mention=False)

    murph.settle()

    assert in_slack.fake.calls.count("users.info") == naming.WRITERS_A_MINUTE
    assert Message.objects.count() == naming.WRITERS_A_MINUTE + 5


def test_people_and_channels_arrive_by_name_and_that_is_no_edit(murph, in_slack):
    in_slack.fake.users["UKIM"] = {"real_name": "Kim <Sample>"}
    in_slack.fake.channels |= {"COPS": {"name": "ops"}, "CHIDDEN": {"name": "merger", "is_private": True}}
    in_slack.cover()
    thread = in_slack.say("Ask <@UKIM>.", actor=TEAMMATE, mention=False)
    key = in_slack.say(f"<@UKIM> in <#COPS|> and <#CHIDDEN>: {QUESTION}", thread=thread)
    assert in_slack.fake.calls == ["auth.test"]

    murph.settle()
    run = Run.objects.get()
    murph.decide(murph.review(run))
    murph.settle()

    assert Message.objects.get(key=key).text == f"@Kim <Sample> in #ops and #CHIDDEN: {QUESTION}"
    assert "45 days" in in_slack.said(thread)[-1]


def test_discord_spells_people_roles_channels_and_emoji(murph, in_discord):
    murph.settle()
    message = in_discord.write(f"<@{TEAMMATE}> <@&{discord.OTHER_ROLE}> <#{discord.FORUM}> <a:party:123>")
    message["mentions"][1]["global_name"] = "Kim Sample"

    in_discord.deliver(message | {"member": {"nick": "Robin", "roles": []}})

    stored = Message.objects.get()
    assert (stored.author, stored.text) == ("Robin", "@Kim Sample @Platform team #forum :party:")


def test_a_slack_asker_from_another_company_is_named(murph, in_slack):
    in_slack.fake.users[ASKER] = {"profile": {"display_name": "Robin"}}
    in_slack.admit_outsiders()
    in_slack.cover()

    in_slack.ask(QUESTION)

    assert names.person(in_slack.workspace, ASKER) == "Robin"


@pytest.mark.parametrize("text", ["How do I install @acme/ui?", "What does `@cache` do?", "Is @retry(3) enough?"])
def test_an_at_sign_in_a_follow_up_is_not_a_person(chat, text):
    chat.cover(profile="grounded")
    thread = chat.ask(QUESTION).thread.key

    assert Message.objects.get(key=chat.say(text, thread=thread, mention=False)).skip_reason == ""


@pytest.mark.parametrize("heard", [True, False])
def test_adding_the_mention_by_an_edit_starts_one_run(murph, platform, monkeypatch, heard):
    monkeypatch.setattr("coverage.intake.gateway.CLOCK_SKEW", timedelta())
    early = None if heard else platform.write("How long?", mention=False)
    platform.cover(profile="grounded")
    message = early or platform.write("How long?", mention=False)
    if heard:
        platform.deliver(message)

    for _ in range(2):
        platform.edit(message[platform.key], QUESTION)
        murph.settle()

    [reply] = platform.said(message[platform.key])
    assert (Run.objects.count(), "45 days" in reply) == (1, True)


def test_slack_may_tell_of_the_mention_before_the_edit(murph, in_slack):
    in_slack.cover(profile="grounded")
    key = in_slack.say("How long?", mention=False)
    in_slack.find(key).update(text=f"<@{slack.BOT}> {QUESTION}", edited={"ts": key})

    in_slack.deliver(in_slack.find(key) | {"type": "app_mention"})
    in_slack.edit(key, QUESTION)
    murph.settle()

    assert Run.objects.get().outcome == "sent"


@pytest.mark.parametrize("in_text", [True, False])
def test_a_mention_through_an_app_is_listed_with_its_reason(in_slack, in_text):
    in_slack.cover()
    said = f"<@{slack.BOT}> {PARKING}"
    fields = {"text": said} if in_text else {"text": "", "attachments": [{"text": said}]}
    in_slack.deliver(in_slack.fake.write(user=None, bot_id="BFORM", subtype="bot_message", **fields))
    in_slack.alert("Disk full")

    assert [(each["question"], each["reason"]) for each in terminal.data("runs", "skipped")] == [
        (PARKING, "Bots do not start runs.")
    ]


def test_a_call_passes_over_a_note_and_stops_at_a_reply(in_slack):
    thread = in_slack.say(PARKING)
    in_slack.murph.settle()
    assert in_slack.fake.posts("not covering")
    in_slack.cover(profile="grounded")

    assert [in_slack.ask("^", thread=thread).case["question"] for _ in range(2)] == [PARKING, "^"]


def test_two_calls_to_different_questions_are_not_one_gap(murph, in_slack):
    in_slack.cover(profile="grounded")

    for question in ("Who won the cup in 1974?", "Who painted the Mona Lisa?"):
        in_slack.ask("^", thread=in_slack.say(question, actor=TEAMMATE, mention=False))

    assert Gap.objects.count() == 2
