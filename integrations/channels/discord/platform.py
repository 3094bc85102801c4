import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice, takewhile
from threading import Event

from discord.utils import format_dt, time_snowflake
from django.utils.text import Truncator

from integrations.channels import downloads, names
from integrations.channels.base import (
    DIRECT,
    Address,
    Attachment,
    Audience,
    ChannelInfo,
    ChatMessage,
    Outgoing,
    Receiver,
    ThreadGone,
    UncertainPost,
)
from integrations.channels.discord import api, content, links, permissions
from integrations.channels.discord.api import DiscordRefusal, Json, Rest
from integrations.channels.discord.events import DIRECT_WORKSPACE, FORUMS, SPEECH, Translator, names_of
from integrations.channels.discord.gateway import GatewayClient
from integrations.channels.discord.rendering import marker_of, render
from integrations.deadlines import PageLimit
from integrations.errors import ServiceError
from integrations.host.config import DiscordConfig

PAGE = 100
NONCE_CHARACTERS = 25
TITLE_CHARACTERS = 50
FILE_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")
MESSAGES = "/channels/{channel_id}/messages"
MESSAGE = "/channels/{channel_id}/messages/{message_id}"


class Discord:
    """A long post is a chain of parts, each a reply to the one before. Its key is the last part's id."""

    def __init__(self, config: DiscordConfig, token: str) -> None:
        self.identity = config, token
        self._config = config
        self._rest = Rest(config.api_url, token)
        self._translator = Translator(self._rest)

    def listen(self, receive: Receiver, stop: Event) -> None:
        GatewayClient(str(self._config.gateway_url), self._rest, self._translator, receive).hold(stop)

    def audience(self, channel: str) -> Audience:
        if channel in self._config.whole_team:
            return Audience.TEAM
        return Audience.PRIVATE if channel in self._config.internal else Audience.EXTERNAL

    def describe(self, workspace: str, channel: str) -> ChannelInfo:
        name = (found := self._channel(channel)).get("name", "")
        is_thread = "thread_metadata" in found
        names.remember(workspace, names.Kind.CHANNEL, {channel: [name]}, private=is_thread)
        return ChannelInfo(name, self.audience(channel))

    def download(self, workspace: str, file: Attachment, limit: int) -> bytes:
        channel, _, key = file.locator.partition("/")
        if not (url := content.url_of(self._rest.read(MESSAGE, channel_id=channel, message_id=key), file.key)):
            raise ServiceError("It was removed.", retry=False)
        return downloads.fetch(url, limit, api_url=self._config.api_url, hosts=FILE_HOSTS, headers={})

    def may_read(self, workspace: str, channel: str, actor: str) -> bool:
        return permissions.may_read(self._rest, workspace.partition(":")[2], channel, actor)

    def list_page(self, workspace: str, cursor: str) -> str:
        """Listing members takes a privileged intent, so people are named as they write."""
        found = self._rest.read("/guilds/{guild_id}/channels", guild_id=workspace.partition(":")[2])
        names.remember(workspace, names.Kind.CHANNEL, {each["id"]: [each["name"]] for each in found})
        return ""

    def learn_name(self, workspace: str, kind: str, key: str) -> None:
        if kind == names.Kind.PERSON:
            guild = workspace.partition(":")[2]
            member = self._rest.read("/guilds/{guild_id}/members/{user}", guild_id=guild, user=key)
            names.remember(workspace, names.Kind.PERSON, {key: names_of(member["user"], member)})
        else:
            # The server's own list holds no thread, and no channel of another server.
            self.list_page(workspace, "")

    def read_thread(self, address: Address) -> list[ChatMessage]:
        if not address.thread:
            return self._messages(address.workspace, list(islice(self._history(self._open(address)), PAGE)))
        found: list[Json] = []
        with _unless(api.NO_CHANNEL):
            found += self._history(address.thread)
        # A thread's first message, if it has one, stays in the channel. In a forum it is in the thread.
        with _unless(api.NO_CHANNEL, api.NO_MESSAGE):
            if self._translator.channel(address.channel)["type"] not in FORUMS:
                found.append(self._rest.read(MESSAGE, channel_id=address.channel, message_id=address.thread))
        return self._messages(address.workspace, found)

    def read_since(
        self, workspace: str, channel: str, since: datetime, threads: Collection[str] = ()
    ) -> list[ChatMessage]:
        """Discord lists each thread with its newest message, so `threads` need no more care than the others."""
        oldest = time_snowflake(since)
        active = self._rest.read("/guilds/{guild_id}/threads/active", guild_id=workspace.partition(":")[2])
        listed = [thread for thread in active["threads"] if thread["parent_id"] == channel]
        with _unless(api.WRONG_CHANNEL_TYPE):
            archive = "/channels/{channel_id}/threads/archived/public"
            listed += self._rest.read(archive, {"limit": PAGE}, channel_id=channel)["threads"]
        places = [thread["id"] for thread in listed if int(thread.get("last_message_id") or 0) > oldest]
        if self._translator.channel(channel)["type"] not in FORUMS:
            places.append(channel)
        found = [each for place in places for each in takewhile(lambda m: int(m["id"]) > oldest, self._history(place))]
        return [message for message in self._messages(workspace, found) if message.address.channel == channel]

    def post(self, address: Address, message: Outgoing) -> str:
        if message.private_to:
            with _unless(api.DMS_CLOSED):
                return self._send(self._direct(message.private_to), render(message), message.marker)
        try:
            return self._send(self._open(address), render(message), message.marker)
        except DiscordRefusal as refusal:
            if refusal.code != api.NO_CHANNEL or not address.thread:
                raise
        self._start_thread(address, message.title)
        return self._send(address.thread, render(message), message.marker)

    def find_unmarked(self, address: Address, message: Outgoing, since: datetime) -> list[str]:
        """Finds a post with no buttons, and so no marker. A private notice is a direct message if those are open."""
        oldest, words = time_snowflake(since), render(message)[-1]["content"].strip()
        places = [self._open(address), *([self._direct(message.private_to)] if message.private_to else [])]
        found: list[Json] = []
        for place in places:
            with _unless(api.NO_CHANNEL):
                found += takewhile(lambda each: int(each["id"]) > oldest, self._history(place))
        own = (each for each in found if each["author"]["id"] == self._rest.me and not marker_of(each))
        return [each["id"] for each in own if each["content"].strip() == words]

    def edit(self, address: Address, key: str, message: Outgoing) -> str:
        channel, parts = self._open(address), render(message)
        if not (chain := self._chain(channel, key)):
            raise ServiceError("The message is no longer in Discord.", retry=False)
        # The last part stays the last, so that the key holds through a retry.
        surplus, kept = chain[: -len(parts)], chain[-len(parts) :]
        for part_id, part in zip(kept, parts, strict=False):
            self._change("PATCH", channel, part_id, part)
        self._remove(channel, surplus)
        return self._send(channel, parts[len(kept) :], message.marker, after=key)

    def delete(self, address: Address, key: str) -> None:
        channel = self._open(address)
        self._remove(channel, self._chain(channel, key))

    def time_zone(self, workspace: str, actor: str) -> str | None:
        return None

    def local_time(self, workspace: str, actor: str, moment: datetime) -> str:
        return format_dt(moment, "F")

    def link(self, address: Address, key: str) -> str:
        at_top = key == address.thread and self._translator.channel(address.channel)["type"] not in FORUMS
        guild = address.workspace.partition(":")[2]
        return links.make(guild, address.channel if at_top else address.thread, key)

    def _channel(self, channel: str) -> Json:
        return dict(self._rest.read("/channels/{channel_id}", channel_id=channel))

    def _open(self, address: Address) -> str:
        if address.channel.startswith(DIRECT):
            return self._direct(address.channel.removeprefix(DIRECT))
        return address.thread or address.channel

    def _direct(self, user: str) -> str:
        return str(self._rest.write("POST", "/users/@me/channels", {"recipient_id": user})["id"])

    def _start_thread(self, address: Address, title: str) -> None:
        name = Truncator(" ".join(title.split())).chars(TITLE_CHARACTERS) or "Question"
        ids = {"channel_id": address.channel, "message_id": address.thread}
        try:
            with _unless(api.THREAD_EXISTS):
                self._rest.write("POST", f"{MESSAGE}/threads", {"name": name}, **ids)
        except DiscordRefusal as refusal:
            raise ThreadGone if refusal.code in (api.NO_MESSAGE, api.NO_CHANNEL) else refusal from refusal

    def _send(self, channel: str, parts: list[Json], marker: str, *, after: str = "") -> str:
        """For some minutes, Discord answers a nonce that it has seen with the message that it already has."""
        standing = self._standing(channel, parts, after) if len(parts) > 1 or (parts and after) else []
        after = standing[-1] if standing else after
        for number, part in list(enumerate(parts))[len(standing) :]:
            nonce = hashlib.sha256(f"{marker}{after}{part['content']}".encode()).hexdigest()[:NONCE_CHARACTERS]
            body = part | {"nonce": nonce, "enforce_nonce": True}
            if after:
                body["message_reference"] = {"message_id": after, "fail_if_not_exists": False}
            try:
                after = self._rest.write("POST", MESSAGES, body, channel_id=channel)["id"]
            except ServiceError as error:
                if number:
                    raise UncertainPost(f"Only part of it was posted. {error}", wait=error.wait) from error
                raise
        return after

    def _standing(self, channel: str, parts: list[Json], after: str) -> list[str]:
        """The parts that an earlier try posted before it broke off. Their nonces may have expired."""
        own = [each for each in islice(self._history(channel), PAGE) if each["author"]["id"] == self._rest.me]
        answers = {each.get("message_reference", {}).get("message_id"): each for each in own}
        for first in [answers.get(after)] if after else [each for each in own if "message_reference" not in each]:
            chain: list[Json] = []
            while part := answers.get(chain[-1]["id"]) if chain else first:
                chain.append(part)
            written, wanted = ([each["content"].strip() for each in some] for some in (chain, parts))
            # A whole post with the same words is another reply.
            if chain and written == wanted[: len(chain)] and (after or len(chain) < len(parts)):
                return [each["id"] for each in chain]
        return []

    def _chain(self, channel: str, key: str | None) -> list[str]:
        """The ids of a post's parts, oldest first."""
        ids: list[str] = []
        with _unless(api.NO_MESSAGE, api.NO_CHANNEL):
            while key:
                part = self._rest.read(MESSAGE, channel_id=channel, message_id=key)
                ids.insert(0, key)
                key = part.get("message_reference", {}).get("message_id")
        return ids

    def _remove(self, channel: str, ids: list[str]) -> None:
        for part_id in ids:
            with _unless(api.NO_MESSAGE):
                self._change("DELETE", channel, part_id)

    def _change(self, method: str, channel: str, key: str, body: Json | None = None) -> None:
        """Only a new message opens an archived thread by itself."""
        with _unless(api.THREAD_ARCHIVED):
            self._rest.write(method, MESSAGE, body, channel_id=channel, message_id=key)
            return
        self._rest.write("PATCH", "/channels/{channel_id}", {"archived": False}, channel_id=channel)
        self._rest.write(method, MESSAGE, body, channel_id=channel, message_id=key)

    def _history(self, channel: str) -> Iterator[Json]:
        """A channel's messages, newest first."""
        page = self._rest.read(MESSAGES, {"limit": PAGE}, channel_id=channel)
        if not page and (last := self._channel(channel).get("last_message_id")):
            # Without the permission, history is empty and not an error. Reading one message is refused.
            with _unless(api.NO_MESSAGE):
                self._rest.read(MESSAGE, channel_id=channel, message_id=last)
        yield from page
        paging = PageLimit("Discord")
        while len(page) == PAGE:
            paging.turn(page[-1]["id"])
            page = self._rest.read(MESSAGES, {"limit": PAGE, "before": page[-1]["id"]}, channel_id=channel)
            yield from page

    def _messages(self, workspace: str, found: list[Json]) -> list[ChatMessage]:
        guild = None if workspace == DIRECT_WORKSPACE else workspace.partition(":")[2]
        in_order = sorted(found, key=lambda message: int(message["id"]))
        messages = ((each["type"], self._translator.message(each, guild)) for each in in_order)
        return [message for kind, message in messages if kind in SPEECH or message.text]


@contextmanager
def _unless(*codes: int) -> Iterator[None]:
    """Ends the block quietly at one of these refusals."""
    try:
        yield
    except DiscordRefusal as refusal:
        if refusal.code not in codes:
            raise
