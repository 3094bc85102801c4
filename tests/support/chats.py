"""One face for each adapter, so that a test can be a person in any of them. A message is its key."""

import json
import threading
import time
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import Group, User
from django.db import connection
from django.utils import timezone

from coverage.chat import accounts
from coverage.connections import ingress
from coverage.models import Connection, Run
from tests.fakes import discord, slack
from tests.support.servers import eventually

ASKER, TEAMMATE, REVIEWER = "501", "502", "503"


@contextmanager
def listening():
    """What `murph ingress` runs."""
    stop = threading.Event()
    thread = threading.Thread(target=lambda: (ingress.listen(stop), connection.close()))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Chat:
    def __init__(self, murph, fake=None):
        self.murph, self.fake = murph, fake

    def cover(self, **options):
        return self.murph.cover(self.channel, self.workspace, **options)

    def ask(self, text, **fields):
        """The finished run."""
        key = self.say(text, **fields)
        self.murph.settle()
        return Run.objects.get(message__key=key)

    def link(self, actor, *groups, **fields):
        user = User.objects.create_user(f"user{actor}", is_staff=True, **fields)
        user.groups.set(Group.objects.filter(name__in=groups))
        accounts.link(user, self.workspace, actor, by="tests")
        return user


class WebChat(Chat):
    workspace, channel = "web", "help"

    def say(self, text, actor=ASKER, thread=None, mention=True):
        self._last = self.murph.say(text, actor=actor, thread=thread, mention=mention)
        return self._last["id"]

    def repeat(self):
        self.murph.say(self._last["text"], actor=self._last["actor"], id=self._last["id"])

    def name(self, actor):
        return f"@{actor}"

    def said(self, thread):
        messages = self.murph.ok("GET", f"/messages?channel={self.channel}&thread={thread}")["items"]
        return [f"{each['text']}\n{each['signature']}" for each in messages if each["from_murph"]]

    def judge(self, run, label, actor=ASKER):
        kind = {"Need a person": "needs_person"}.get(label, label.lower())
        self.murph.ok("POST", f"/runs/{run.pk}/feedback", {"actor": actor, "kind": kind})

    def admit_outsiders(self):
        self.murph.say("Welcome.", mention=False, external=True)


class PlatformChat(Chat):
    def say(self, text, **fields):
        self._last = self.write(text, **fields)
        self.repeat()
        return self._last[self.key]

    def find(self, key):
        [message] = [each for each in self.fake.messages if each[self.key] == key]
        return message

    def name(self, actor):
        return f"<@{actor}>"

    def said(self, thread):
        return [self.text(post) for post in self.posts_in(thread)]

    def judge(self, run, label, actor=ASKER):
        return self.click(self.find(run.action.post.key), label, actor)

    def delete(self, key, *, tell=True):
        self.fake.messages.remove(message := self.find(key))
        if tell:
            self._announce_deletion(message)


class SlackChat(PlatformChat):
    workspace, channel, key = slack.WORKSPACE, slack.CHANNEL, "ts"

    def write(self, text, actor=ASKER, thread=None, mention=True, bot=False):
        fields = ({"thread_ts": thread} if thread else {}) | ({"bot_id": "BOTHER"} if bot else {})
        return self.fake.write(f"<@{slack.BOT}> {text}" if mention else text, user=actor, **fields)

    def repeat(self):
        self.deliver(self._last)

    def deliver(self, event):
        assert self.fake.deliver(self.murph.http, event) == 200

    def say_privately(self, text):
        self.deliver(self.fake.write(text, user=ASKER, channel=f"D{ASKER}", channel_type="im"))

    def alert(self, text):
        fields = {"subtype": "bot_message", "bot_id": "BOTHER", "attachments": [{"title": "Alert", "text": text}]}
        self.deliver(event := self.fake.write("", user=None, **fields))
        return event["ts"]

    def edit(self, key, text):
        self.find(key)["text"] = f"<@{slack.BOT}> {text}"
        self.find(key)["edited"] = {"ts": f"{time.time():.6f}"}
        self._announce_change(key)

    def attach(self, message, name, media_type, data):
        message.setdefault("files", []).append(self.fake.upload(name, media_type, data))

    def forward(self, message, text):
        message["attachments"] = [{"is_share": True, "is_msg_unfurl": True, "author_id": TEAMMATE, "text": text}]

    def unfurl(self, key):
        self.find(key)["attachments"] = [{"title": "A page", "text": "Its first words"}]
        self._announce_change(key)

    def _announce_change(self, key):
        self.deliver(
            {"type": "message", "subtype": "message_changed", "channel": self.channel, "message": self.find(key)}
        )

    def _announce_deletion(self, message):
        self.deliver(
            {"type": "message", "subtype": "message_deleted", "channel": self.channel, "deleted_ts": message["ts"]}
        )

    def posts_in(self, thread):
        return [post for post in self.fake.posts() if post.get("thread_ts") == thread and "only_for" not in post]

    def posts_at(self, channel):
        return [post for post in self.posts_in(None) if post["channel"] == channel]

    def posts_to(self, actor):
        return self.posts_at(f"D{actor}")

    def text(self, post):
        shown = [
            each for block in post["blocks"] if block["type"] != "actions" for each in block.get("elements", [block])
        ]
        return "\n".join(each["text"] if each["type"] == "mrkdwn" else each["text"]["text"] for each in shown)

    def labels(self, post):
        return [button["text"]["text"] for button in self.fake.buttons(post)]

    def click(self, post, label, actor):
        return self.fake.click(self.murph.http, post, label, actor)

    def fill_in(self, post, label, text, actor):
        self.click(post, label, actor)
        return self.fake.submit(self.murph.http, text, actor)

    def command(self, text, actor):
        return self.fake.command(self.murph.http, text, actor)

    def notifies(self, post):
        return any(markup in json.dumps(post) for markup in ("<!", "<@")) or post["parse"] != "none"

    def admit_outsiders(self):
        self.fake.channels[self.channel]["is_ext_shared"] = True
        self.deliver({"type": "channel_shared", "channel": self.channel})

    def make_private(self):
        self.fake.channels[self.channel]["is_private"] = True

    def add_reviewers_channel(self):
        return "CREVIEWS"

    def fail_post(self, fault):
        self.fake.faults["chat.postMessage"] = ["not_in_channel" if fault == "forbidden" else fault]

    def revoke_token(self):
        self.fake.revoked.add(self.fake.secrets["SLACK_BOT_TOKEN"])


class DiscordChat(PlatformChat):
    workspace, channel, key = discord.WORKSPACE, discord.CHANNEL, "id"

    def write(self, text, actor=ASKER, thread=None, mention=True, bot=False):
        channel = self.fake.thread_of(self.find(thread)) if thread else self.channel
        message = self.fake.write(f"<@{discord.BOT}> {text}" if mention else text, author=actor, channel=channel)
        message["author"]["bot"] = bot
        return message

    def repeat(self):
        self.deliver(self._last)

    def deliver(self, message, kind="MESSAGE_CREATE"):
        self.fake.announce(kind, message)
        self.wait_until_heard()

    def wait_until_heard(self):
        """Frames are handled in order, and a server's new name is stored."""
        name = self.rename_server()
        eventually(lambda: Connection.objects.filter(workspaces={self.workspace: name}).exists())

    def rename_server(self):
        name = uuid4().hex
        self.fake.announce("GUILD_UPDATE", {"id": discord.GUILD, "name": name, "channel_id": self.channel})
        return name

    def say_privately(self, text):
        self.deliver(self.fake.write(text, channel=self.fake.add_channel(f"7{ASKER}", discord.DM)))

    def alert(self, text):
        self.deliver(message := self.fake.write("", "600", webhook_id="600", embeds=[{"description": text}]))
        return message["id"]

    def edit(self, key, text):
        self.find(key)["content"] = f"<@{discord.BOT}> {text}"
        self.find(key).update(edited_timestamp=timezone.now().isoformat(), mentions=[discord.user(discord.BOT)])
        self.deliver(self.find(key), "MESSAGE_UPDATE")

    def attach(self, message, name, media_type, data):
        message["attachments"].append(self.fake.upload(name, media_type, data))

    def forward(self, message, text):
        blank = {name: message[name] for name in ("type", "timestamp", "edited_timestamp", "attachments", "embeds")}
        message["message_snapshots"] = [{"message": blank | {"content": text, "mentions": []}}]

    def unfurl(self, key):
        self.find(key)["embeds"] = [{"title": "A page", "description": "Its first words"}]
        self.deliver(self.find(key), "MESSAGE_UPDATE")

    def _announce_deletion(self, message):
        self.deliver({"id": message["id"], "channel_id": message["channel_id"]}, "MESSAGE_DELETE")

    def posts_in(self, thread):
        return [post for post in self.fake.posts() if post["channel_id"] == thread]

    posts_at = posts_in

    def posts_to(self, actor):
        return self.posts_in(f"7{actor}")

    def text(self, post):
        return post["content"]

    def labels(self, post):
        return [button["label"] for button in self.fake.buttons(post)]

    def click(self, post, label, actor):
        return self._press(post, label, actor).get("content", "")

    def fill_in(self, post, label, text, actor):
        form = self._press(post, label, actor)
        rows = [{"type": 1, "components": [form["components"][0]["components"][0] | {"value": text}]}]
        return self.fake.interact(5, {"custom_id": form["custom_id"], "components": rows}, actor)["content"]

    def _press(self, post, label, actor):
        [button] = [each for each in self.fake.buttons(post) if each["label"] == label]
        return self.fake.interact(3, {"component_type": 2, "custom_id": button["custom_id"]}, actor, post["channel_id"])

    def command(self, text, actor):
        name, _, when = text.partition(" ")
        [offered] = [each for each in eventually(lambda: self.fake.commands)[0]["options"] if each["name"] == name]
        options = [{"name": option["name"], "value": when} for option in offered["options"]]
        return self.fake.interact(2, {"name": "murph", "options": [{"name": name, "options": options}]}, actor)[
            "content"
        ]

    def notifies(self, post):
        return post.get("allowed_mentions") != {"parse": []}

    def admit_outsiders(self):
        self.fake.whole_team.remove(self.channel)
        self._reconfigure()

    def make_private(self):
        self.fake.internal.append(self.channel)
        self.admit_outsiders()

    def add_reviewers_channel(self):
        self.fake.internal.append(self.fake.add_channel("203"))
        self._reconfigure()
        return "203"

    def _reconfigure(self):
        logins = len(self.fake.logins)
        self.murph.connect(self.fake)
        eventually(lambda: len(self.fake.logins) > logins and self.fake.sockets)

    def fail_post(self, fault):
        self.fake.thread_of(self._last)
        self.fake.faults["send"] = [
            discord.Refusal(403, 50013, "Missing Permissions") if fault == "forbidden" else fault
        ]

    def revoke_token(self):
        self.fake.revoked = True


def at_work_now():
    """Working hours that hold whenever the test runs."""
    start, end = (timezone.now() + timedelta(hours=hours) for hours in (-3, 3))
    return f"every day {start:%H:00} to {end:%H:00} UTC"
