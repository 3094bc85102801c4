import threading
from functools import partial

import pytest
from django.db.backends.signals import connection_created

from coverage.connections import health
from coverage.delivery import delivery
from coverage.models import Connection, Message, Post, Run
from tests.fakes.discord import BOT, CHANNEL, FORUM, OTHER_ROLE, OWN_ROLE, PRIVATE_THREAD, WORKSPACE
from tests.support.chats import ASKER, TEAMMATE, listening
from tests.support.handbook import QUESTION
from tests.support.servers import eventually

LONG = "\n".join(f"Line {number} of a long reply, which goes on for a while." for number in range(100))


def test_its_own_role_is_a_mention_and_no_other_is(in_discord):
    in_discord.cover()

    for prefix in (f"<@&{OTHER_ROLE}>", "@everyone", f"<@&{OWN_ROLE}>"):
        in_discord.say(f"{prefix} {QUESTION}", mention=False)

    assert Run.objects.get().message.text == QUESTION


def test_a_reply_to_murph_is_a_mention(murph, in_discord):
    in_discord.cover(profile="grounded")
    thread = in_discord.ask(QUESTION).thread.key
    [reply] = in_discord.posts_in(thread)

    in_discord.deliver(in_discord.fake.write("Where do visitors park?", TEAMMATE, thread, reply_to=reply))
    murph.settle()

    assert "level 2" in in_discord.said(thread)[1]
    assert in_discord.fake.channels[thread]["name"] == QUESTION


def test_a_reply_at_the_top_level_belongs_to_the_message_that_it_answers(murph, in_discord):
    question = in_discord.fake.write(QUESTION, TEAMMATE)
    in_discord.cover()

    in_discord.deliver(in_discord.fake.write(f"<@{BOT}> for how many days do we keep build logs?", reply_to=question))
    murph.settle()
    run = Run.objects.get()
    murph.decide(murph.review(run), text="Six weeks or so.")
    murph.settle()

    assert run.thread.messages.first().text == QUESTION
    assert "Six weeks or so." in in_discord.said(question["id"])[-1]


def test_a_forum_post_is_answered_in_itself(murph, in_discord):
    fake = in_discord.fake
    murph.cover(FORUM, WORKSPACE)
    post = fake.add_channel(fake.new_id(), 11, parent_id=FORUM)

    in_discord.deliver(fake.write(f"<@{BOT}> {QUESTION}", channel=post, id=post))
    murph.settle()
    murph.decide(murph.review(Run.objects.get()))
    murph.settle()

    assert "45 days" in in_discord.said(post)[-1]
    assert "start_thread" not in fake.calls


def test_a_private_thread_is_not_part_of_its_channel(in_discord):
    in_discord.cover()
    thread = in_discord.fake.add_channel("300", PRIVATE_THREAD, parent_id=CHANNEL)

    in_discord.deliver(in_discord.fake.write(f"<@{BOT}> {QUESTION}", channel=thread))

    assert (Message.objects.get().channel.key, Run.objects.count()) == (thread, 0)


@pytest.mark.parametrize("resumable", [True, False])
@pytest.mark.slow
def test_nothing_is_missed_across_a_lost_connection(murph, in_discord, resumable):
    fake = in_discord.fake
    in_discord.cover(profile="grounded")
    hang_up = fake.drop_sockets(resumable=resumable)
    question = fake.say(f"<@{BOT}> {QUESTION}")

    hang_up()
    eventually(lambda: fake.sockets)
    in_discord.wait_until_heard()
    murph.settle()

    assert [login["op"] for login in fake.logins] == [2, 6 if resumable else 2]
    assert ("history" in fake.calls) != resumable
    assert len(in_discord.said(question["id"])) == 1


def test_a_gateway_that_has_gone_silent_is_replaced(in_discord):
    health.found_silent(WORKSPACE)

    in_discord.rename_server()  # Brings the next heartbeat forward.

    eventually(lambda: [login["op"] for login in in_discord.fake.logins] == [2, 2])


def test_a_missing_intent_is_explained_and_not_retried_at_once(murph, discord):
    discord.close_code = 4014

    with listening():
        error = eventually(lambda: Connection.objects.values_list("error", flat=True).first())

    assert "Message Content Intent" in error
    assert len(discord.logins) == 1


def test_the_gateways_event_loop_never_opens_the_database(murph, discord):
    threads = set()

    def note(**_):
        threads.add(threading.current_thread().name)

    connection_created.connect(note)
    with listening():
        eventually(lambda: discord.sockets)
        discord.say(f"<@{BOT}> {QUESTION}")
        discord.interact(2, {"name": "murph", "options": [{"name": "whoami"}]})
        eventually(Message.objects.exists)

    assert "discord" in threads
    assert "discord-loop" in {thread.name for thread in threading.enumerate()} - threads


def test_a_worker_posts_amends_and_retracts_a_long_message_with_no_gateway(murph, discord):
    post = delivery.post_note(delivery.top_level(WORKSPACE, CHANNEL), LONG)
    for text in (LONG, f"{LONG}\n{LONG}", "Short."):
        delivery.amend(post, text)
        murph.settle()
        assert "\n".join(part["content"] for part in discord.posts()) == text

    delivery.amend(post, LONG)
    delivery.retract(post)
    murph.settle()

    assert discord.posts() == discord.logins == []


@pytest.mark.parametrize("change", [False, True], ids=["post", "edit"])
def test_a_long_reply_that_broke_off_is_finished_and_not_repeated(murph, discord, change):
    channel = delivery.top_level(WORKSPACE, CHANNEL)
    earlier = delivery.post_note(channel, "Short." if change else LONG)
    murph.settle()
    discord.faults["send"] = ["lose"] if change else [None, "drop"]
    delivery.amend(earlier, LONG) if change else delivery.post_note(channel, LONG)
    murph.work(Post)
    discord.forget_nonces()

    murph.settle()

    assert "\n".join(part["content"] for part in discord.posts()) == "\n".join([LONG] if change else [LONG, LONG])


def test_a_lost_reply_is_found_by_its_marker_after_the_nonce_has_lapsed(murph, in_discord):
    in_discord.cover(profile="grounded")
    thread = in_discord.say(QUESTION)
    in_discord.fail_post("lose")
    murph.work(Run)
    murph.work(Post)
    in_discord.fake.forget_nonces()

    murph.settle()

    assert (Run.objects.get().outcome, len(in_discord.said(thread))) == ("sent", 1)


def test_history_that_murph_may_not_read_is_not_taken_for_a_deletion(murph, in_discord):
    in_discord.cover()
    run = in_discord.ask(QUESTION)
    in_discord.fake.may_read_history = False

    murph.decide(murph.review(run))
    murph.settle()

    action = Run.objects.get().action
    assert action.state == "queued"
    assert "Read Message History" in action.reason


@pytest.mark.parametrize("open_to_messages", [True, False])
def test_a_private_notice_is_a_direct_message_where_it_can_be(murph, in_discord, open_to_messages):
    in_discord.fake.closed_dms = set() if open_to_messages else {ASKER}
    in_discord.cover()
    thread = Message.objects.get(key=in_discord.say("Hello.", mention=False)).thread

    delivery.post_note(thread, "For you.", private_to=ASKER)
    murph.settle()

    assert len(in_discord.posts_to(ASKER)) == open_to_messages
    assert len(in_discord.said(thread.key)) != open_to_messages


@pytest.mark.parametrize("fault", ["lose", "drop"])
@pytest.mark.parametrize("where", ["thread", "direct", "direct, but closed"])
def test_a_note_without_buttons_is_posted_once_after_its_nonce_has_expired(murph, in_discord, where, fault):
    in_discord.fake.closed_dms = {ASKER} if "closed" in where else set()
    in_discord.cover()
    thread = Message.objects.get(key=in_discord.say("Hello.", mention=False)).thread
    note = partial(delivery.post_note, thread, "For you.", private_to=ASKER if "direct" in where else "")
    # An earlier note with the same words is not taken for this one.
    note()
    murph.settle()
    in_discord.fake.faults["send"] = [None, fault] if "closed" in where else [fault]

    post = note()
    murph.work(Post)
    in_discord.fake.forget_nonces()
    murph.settle()

    assert len(in_discord.fake.posts("For you.")) == 2
    assert Post.objects.get(pk=post.pk).key == in_discord.fake.posts()[-1]["id"]


def test_the_holding_note_shows_the_time_on_each_readers_clock(in_discord):
    in_discord.cover()

    run = in_discord.ask(QUESTION)

    assert f"<t:{int(run.session.ends_at.timestamp())}:F>" in in_discord.said(run.thread.key)[0]


@pytest.mark.parametrize("locked", [False, True])
def test_a_reply_in_an_archived_thread_can_be_corrected_unless_it_is_locked(murph, in_discord, locked):
    in_discord.cover(profile="grounded")
    run = in_discord.ask(QUESTION)
    in_discord.fake.channels[run.thread.key] |= {"archived": CHANNEL, "locked": locked}

    delivery.amend(run.action.post, "Ninety days.")
    murph.settle()

    assert ("Ninety days." in in_discord.said(run.thread.key)[0]) != locked
    assert ("locked" in delivery.failed_correction(run.action)) == locked
