from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from slack_bolt import BoltRequest

from integrations.channels import downloads, names
from integrations.channels.base import (
    DIRECT,
    Address,
    Attachment,
    Audience,
    ChannelInfo,
    ChatMessage,
    Listening,
    Outgoing,
    Receiver,
)
from integrations.channels.slack import Keys, directory, events, links, notices, people, posting
from integrations.channels.slack.api import FILES_SCOPE, PAGE, Json, SlackRefusal, WebApi
from integrations.channels.slack.installation import Installation
from integrations.errors import ServiceError
from integrations.host.config import SlackConfig

# Catching up pages this far back for a thread that Murph handles, and then asks for the thread itself.
MOST_HISTORY = 10 * PAGE


class Slack:
    def __init__(self, config: SlackConfig, keys: Sequence[Keys]) -> None:
        self.identity = config, keys
        self._api_url = config.api_url
        self._over_http = config.mode == "http"
        self._installations = [Installation(config, each) for each in keys]

    def connections(self) -> Mapping[str, Listening]:
        return {each.keys.connection: each for each in self._installations}

    def handle_request(self, request: HttpRequest, receive: Receiver) -> HttpResponse:
        if not self._over_http:
            return HttpResponseNotFound()
        try:
            event = BoltRequest(body=request.body.decode(), headers=dict(request.headers))
            # Bolt checks the signature for whichever is chosen.
            *others, last = self._installations
            installation = next((each for each in others if each.signed(event)), last)
        except (ValueError, AttributeError, TypeError, RecursionError):
            return HttpResponse("That is not a Slack event.", status=400, content_type="text/plain")
        answer = installation.dispatch(event, receive)
        return HttpResponse(answer.body, status=answer.status, headers=answer.first_headers())

    def describe(self, workspace: str, channel: str) -> ChannelInfo:
        api = self._api(workspace)
        info = api.read("conversations.info", channel=channel)["channel"]
        directory.store_channels(api, [info])
        if info.get("is_ext_shared") or info.get("is_pending_ext_shared") or people.has_guests(api, channel):
            return ChannelInfo(info.get("name", ""), Audience.EXTERNAL)
        closed = info.get("is_private") or info.get("is_im")
        return ChannelInfo(info.get("name", ""), Audience.PRIVATE if closed else Audience.TEAM)

    def download(self, workspace: str, file: Attachment, limit: int) -> bytes:
        api = self._api(workspace)
        if api.bot.scopes is not None and FILES_SCOPE not in api.bot.scopes:
            raise ServiceError(f"The Slack app lacks the scope {FILES_SCOPE}.", retry=False)
        # A file from another company's side of a shared channel comes with its id alone.
        url = file.locator or api.read("files.info", file=file.key).get("file", {}).get("url_private")
        if not url:
            raise ServiceError("Slack gave no address for it.", retry=False)
        host, token = f"files.{urlsplit(self._api_url).netloc}", {"Authorization": f"Bearer {api.client.token}"}
        return downloads.fetch(url, limit, api_url=self._api_url, hosts=[host], headers=token)

    def may_read(self, workspace: str, channel: str, actor: str) -> bool:
        return people.may_read(self._api(workspace), channel, actor)

    def list_page(self, workspace: str, cursor: str) -> str:
        api = self._api(workspace)
        names.remember(workspace, names.Kind.WORKSPACE, {workspace: [api.bot.team_name]})
        return directory.list_page(api, cursor)

    def learn_name(self, workspace: str, kind: str, key: str) -> None:
        api = self._api(workspace)
        if kind == names.Kind.PERSON:
            people.look_up(api, key)
        else:
            directory.store_channels(api, [api.read("conversations.info", channel=key)["channel"]])

    def read_thread(self, address: Address) -> list[ChatMessage]:
        api, channel = self._open(address)
        if address.thread:
            return _messages(api, channel, _replies(api, channel, address.thread))
        return _messages(api, channel, list(islice(_history(api, channel), PAGE)))

    def read_since(
        self, workspace: str, channel: str, since: datetime, threads: Collection[str] = ()
    ) -> list[ChatMessage]:
        """History shows a thread only at its root, so it is read a page past `since`, and back to `threads`."""
        api, oldest, unreached = self._api(workspace), since.timestamp(), sorted(threads, key=float)
        replies = partial(_replies, api, channel, oldest=f"{oldest:.6f}")
        found: list[Json] = []
        for number, root in enumerate(_history(api, channel), 1):
            found += replies(root["ts"]) if float(root.get("latest_reply", 0)) > oldest else [root]
            while unreached and float(unreached[-1]) >= float(root["ts"]):
                unreached.pop()
            if number >= (MOST_HISTORY if unreached else PAGE) and float(root["ts"]) <= oldest:
                found += [reply for thread in unreached for reply in replies(thread)]
                break
        return [message for message in _messages(api, channel, found) if message.sent_at > since]

    def post(self, address: Address, message: Outgoing) -> str:
        api, channel = self._open(address)
        send = notices.post if message.private_to else posting.post
        return send(api, replace(address, channel=channel), message)

    def edit(self, address: Address, key: str, message: Outgoing) -> str:
        api, channel = self._open(address)
        return posting.edit(api, replace(address, channel=channel), key, message)

    def delete(self, address: Address, key: str) -> None:
        api, channel = self._open(address)
        posting.delete(api, replace(address, channel=channel), key)

    def time_zone(self, workspace: str, actor: str) -> str | None:
        with suppress(ServiceError, ZoneInfoNotFoundError, ValueError):
            return ZoneInfo(self._api(workspace).read("users.info", user=actor)["user"].get("tz") or "").key
        return None

    def local_time(self, workspace: str, actor: str, moment: datetime) -> str:
        zone = self.time_zone(workspace, actor)
        return f"{moment.astimezone(ZoneInfo(zone) if zone else UTC):%a %-d %b %H:%M %Z}"

    def link(self, address: Address, key: str) -> str:
        return links.make(self._api(address.workspace).bot.url, address, key)

    def _api(self, workspace: str) -> WebApi:
        failure = ServiceError(f"Murph has no token for {workspace}.", retry=False)
        # Those that are known come first, so that one dead token costs the other workspaces nothing.
        for api in sorted((each.api for each in self._installations), key=lambda api: "bot" not in vars(api)):
            try:
                if api.bot.workspace == workspace:
                    return api
            except ServiceError as error:
                failure = error
        raise failure

    def _open(self, address: Address) -> tuple[WebApi, str]:
        api = self._api(address.workspace)
        if not address.channel.startswith(DIRECT):
            return api, address.channel
        return api, api.read("conversations.open", users=address.channel.removeprefix(DIRECT))["channel"]["id"]


def _history(api: WebApi, channel: str) -> Iterator[Json]:
    return api.pages("conversations.history", "messages", channel=channel, include_all_metadata=True)


def _replies(api: WebApi, channel: str, root: str, *, oldest: str | None = None) -> list[Json]:
    arguments = {"channel": channel, "ts": root, "oldest": oldest, "include_all_metadata": True}
    try:
        return list(api.pages("conversations.replies", "messages", **arguments))
    except SlackRefusal as refusal:
        if refusal.code == "thread_not_found":
            return []
        raise


def _messages(api: WebApi, channel: str, found: list[Json]) -> list[ChatMessage]:
    # Each page of a thread repeats its root, and history repeats a reply that was also sent to the channel.
    unique = {message["ts"]: message for message in found if not events.is_tombstone(message)}
    return [events.chat_message(unique[key], channel, api.bot) for key in sorted(unique)]
