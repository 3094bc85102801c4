"""One workspace's app, and all that Slack sends to it."""

import logging
import re
from collections.abc import Callable
from functools import cached_property
from itertools import count
from threading import Event

from slack_bolt import Ack, App, BoltRequest, BoltResponse
from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.signature import SignatureVerifier

from integrations.channels.base import (
    COMMAND,
    HEARTBEAT_SECONDS,
    Answer,
    AudienceChanged,
    ChatEvent,
    Heartbeat,
    Interaction,
    Receiver,
)
from integrations.channels.slack import Keys, content, events, people, rendering
from integrations.channels.slack.api import DEAD_TOKEN, Json, SlackRefusal, WebApi
from integrations.db import database
from integrations.errors import ServiceError
from integrations.host.config import SlackConfig

BEATS_BETWEEN_TOKEN_TESTS = 2
ANYTHING = re.compile(".*")

# Bolt warns that it ignores the client's token, which `authorize` supplies instead.
_BOLT_LOGGER = logging.getLogger("slack_bolt")
_BOLT_LOGGER.setLevel(logging.ERROR)


class Installation:
    def __init__(self, config: SlackConfig, keys: Keys) -> None:
        self.api = WebApi(config.api_url, keys.bot_token)
        self.keys = keys
        self._over_http = config.mode == "http"
        self._receive: Receiver

    def listen(self, receive: Receiver, stop: Event) -> None:
        self._receive = receive
        self._test_token()
        if self._over_http:
            self._beat(fresh=True)
            self._watch(stop, lambda: True)
        else:
            self._hold_socket(stop)

    def signed(self, request: BoltRequest) -> bool:
        headers = {name: values[0] for name, values in request.headers.items()}
        return SignatureVerifier(self.keys.event_secret).is_valid_request(request.raw_body, headers)

    def dispatch(self, request: BoltRequest, receive: Receiver) -> BoltResponse:
        self._receive = receive
        return self._app.dispatch(request)

    def _hold_socket(self, stop: Event) -> None:
        handler = SocketModeHandler(self._app, self.keys.event_secret)
        # The SDK reconnects by itself, and Slack greets each new socket.
        handler.client.message_listeners.append(lambda _, frame, raw: self._on_frame(frame))
        try:
            handler.connect()  # type: ignore[no-untyped-call]
            self._watch(stop, handler.client.is_connected)
        except (SlackClientError, OSError) as error:
            cause = error.response.get("error") if isinstance(error, SlackApiError) else error
            problem = f"Could not open Slack's socket ({cause}). Check SLACK_APP_TOKEN{self.keys.suffix}."
            raise ServiceError(problem, retry=cause not in DEAD_TOKEN) from error
        finally:
            handler.close()  # type: ignore[no-untyped-call]

    def _watch(self, stop: Event, is_connected: Callable[[], bool]) -> None:
        for beat in count(1):
            if stop.wait(HEARTBEAT_SECONDS):
                return
            if not is_connected():
                raise ServiceError("Slack's socket closed.")
            if beat % BEATS_BETWEEN_TOKEN_TESTS == 0:
                self._test_token()
            self._beat()

    def _test_token(self) -> None:
        try:
            self.api.bot = self.api.test_token()
        except SlackRefusal as refusal:
            raise ServiceError(f"SLACK_BOT_TOKEN{self.keys.suffix} does not work. {refusal}", retry=False) from refusal

    def _on_frame(self, frame: Json) -> None:
        if frame.get("type") == "hello":
            self._beat(fresh=True)

    def _beat(self, *, fresh: bool = False) -> None:
        self._tell(Heartbeat(self.keys.connection, {self.api.bot.workspace: self.api.bot.team_name}, fresh))

    @cached_property
    def _app(self) -> App:
        app = App(
            client=self.api.client,
            signing_secret=self.keys.event_secret,
            authorize=lambda: self._authorize(),  # Bolt cannot call a bound method.
            # Otherwise Bolt acknowledges an event before it is stored.
            process_before_response=True,
            logger=_BOLT_LOGGER,
        )
        for name in events.EVENTS:
            app.event(name)(self._on_event)
        app.event("user_change")(self._on_user_change)
        app.action(ANYTHING)(self._on_click)
        app.view(ANYTHING)(self._on_form)
        app.command(ANYTHING)(self._on_command)
        return app

    def _authorize(self) -> AuthorizeResult:
        bot, token = self.api.bot, self.keys.bot_token
        return AuthorizeResult(
            enterprise_id=None, team_id=bot.team, bot_user_id=bot.user, bot_id=bot.bot, bot_token=token
        )

    def _on_event(self, body: Json) -> None:
        for event in events.translate(body, self.api.bot):
            self._tell(event)

    def _on_user_change(self, event: Json) -> None:
        if people.note_change(self.api, event["user"]):
            self._tell(AudienceChanged(self.api.bot.workspace))
        database.release()

    def _on_click(self, ack: Ack, body: Json, action: Json) -> None:
        channel, user = body["channel"]["id"], body["user"]["id"]
        answer = self._ask(channel, user, action["action_id"], value=action.get("value", ""))
        ack()
        if answer.form:
            self.api.write("views.open", trigger_id=body["trigger_id"], view=rendering.modal(answer.form))
        elif answer.text:
            clicked = body.get("message", {})
            # A thread's first message is clicked in the channel.
            thread = clicked.get("thread_ts") if clicked.get("thread_ts") != clicked.get("ts") else None
            fields = rendering.answer(answer.text)
            self.api.write("chat.postEphemeral", channel=channel, user=user, thread_ts=thread, **fields)

    def _on_form(self, ack: Ack, body: Json, view: Json) -> None:
        text = view["state"]["values"][rendering.FIELD][rendering.FIELD]["value"] or ""
        answer = self._ask("", body["user"]["id"], view["callback_id"], value=view["private_metadata"], text=text)
        if answer.refused:  # The form stays open, with what was typed.
            ack(response_action="errors", errors={rendering.FIELD: answer.text})
        else:
            ack()

    def _on_command(self, ack: Ack, command: Json) -> None:
        text = content.text_of({"text": command.get("text") or ""}, self.api.bot)
        ack(**rendering.answer(self._ask(command["channel_id"], command["user_id"], COMMAND, text=text).text))

    def _ask(self, channel: str, actor: str, action: str, *, value: str = "", text: str = "") -> Answer:
        return self._tell(Interaction(self.api.bot.workspace, channel, actor, action, value, text)) or Answer()

    def _tell(self, event: ChatEvent) -> Answer | None:
        try:
            return self._receive(event)
        finally:
            database.release()
