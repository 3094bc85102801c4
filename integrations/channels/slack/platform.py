import logging
from functools import cached_property
from threading import Event

from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from slack_bolt import App, BoltRequest
from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackClientError

from integrations import database
from integrations.channels.base import Address, Audience, ChannelInfo, ChatMessage, Outgoing, Receiver
from integrations.channels.slack import events
from integrations.channels.slack.api import Json, Refused, WebApi
from integrations.channels.slack.rendering import render
from integrations.errors import ServiceError
from integrations.host.config import SlackConfig

# Bolt warns that it ignores the client's token, which `authorize` supplies instead.
_BOLT_LOGGER = logging.getLogger("slack_bolt")
_BOLT_LOGGER.setLevel(logging.ERROR)


class Slack:
    def __init__(self, config: SlackConfig, bot_token: str, event_secret: str) -> None:
        """`event_secret` is the signing secret in http mode, and the app-level token in socket mode."""
        self.identity = config, bot_token, event_secret
        self._over_http = config.mode == "http"
        self._event_secret = event_secret
        self._api = WebApi(config.api_url, bot_token)
        self._receive: Receiver

    def listen(self, receive: Receiver, stop: Event) -> None:
        if self._over_http:
            stop.wait()
            return
        self._receive = receive
        handler = SocketModeHandler(self._app, self._event_secret)
        try:
            handler.connect()  # type: ignore[no-untyped-call]
            stop.wait()
        except (SlackClientError, OSError) as error:
            raise ServiceError(f"Could not open Slack's socket. Check SLACK_APP_TOKEN. {error}") from error
        finally:
            handler.close()  # type: ignore[no-untyped-call]

    def handle_request(self, request: HttpRequest, receive: Receiver) -> HttpResponse:
        if not self._over_http:
            return HttpResponseNotFound()
        self._receive = receive
        try:
            event = BoltRequest(body=request.body.decode(), headers=dict(request.headers))
        except (ValueError, AttributeError, TypeError):
            return HttpResponse("That is not a Slack event.", status=400, content_type="text/plain")
        answer = self._app.dispatch(event)
        return HttpResponse(answer.body, status=answer.status, headers=answer.first_headers())

    def describe(self, workspace: str, channel: str) -> ChannelInfo:
        info = self._api.read("conversations.info", channel=channel)["channel"]
        if info.get("is_ext_shared") or info.get("is_pending_ext_shared") or self._has_guests(channel):
            return ChannelInfo(info.get("name", ""), Audience.EXTERNAL)
        closed = info.get("is_private") or info.get("is_im")
        return ChannelInfo(info.get("name", ""), Audience.PRIVATE if closed else Audience.TEAM)

    def read_thread(self, address: Address) -> list[ChatMessage]:
        arguments = {"channel": address.channel, "ts": address.thread, "include_all_metadata": True}
        try:
            found = list(self._api.pages("conversations.replies", "messages", **arguments))
        except Refused as refusal:
            if refusal.code == "thread_not_found":
                return []
            raise
        return [
            events.chat_message(message, address.workspace, address.channel, self._api.bot)
            for message in found
            if not events.is_tombstone(message)
        ]

    def post(self, address: Address, message: Outgoing) -> str:
        fields = {"channel": address.channel, "thread_ts": address.thread, **render(message)}
        if message.private_to:
            answer = self._api.write("chat.postEphemeral", user=message.private_to, **fields)
            return str(answer.get("message_ts", message.marker))
        return str(self._api.write("chat.postMessage", **fields)["ts"])

    def delete(self, address: Address, key: str) -> None:
        self._api.write("chat.delete", channel=address.channel, ts=key)

    def _has_guests(self, channel: str) -> bool:
        members = set(self._api.pages("conversations.members", "members", channel=channel))
        return any(
            user["id"] in members and (user.get("is_restricted") or user.get("is_ultra_restricted"))
            for user in self._api.pages("users.list", "members")
        )

    @cached_property
    def _app(self) -> App:
        app = App(
            client=self._api.client,
            signing_secret=self._event_secret,
            authorize=lambda: self._authorize(),  # Bolt cannot call a bound method.
            # Otherwise Bolt acknowledges an event before it is stored.
            process_before_response=True,
            logger=_BOLT_LOGGER,
        )
        for name in events.EVENTS:
            app.event(name)(self._on_event)
        return app

    def _authorize(self) -> AuthorizeResult:
        bot, token = self._api.bot, self._api.client.token
        return AuthorizeResult(
            enterprise_id=None, team_id=bot.team, bot_user_id=bot.user, bot_id=bot.bot, bot_token=token
        )

    def _on_event(self, body: Json) -> None:
        try:
            self._receive(events.translate(body, self._api.bot))
        finally:
            database.release()
