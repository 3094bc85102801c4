"""Slack's Web API, with its failures sorted by what a retry would do."""

import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from typing import Any

from django.utils.functional import cached_property
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from integrations import deadlines
from integrations.channels.base import UncertainPost
from integrations.errors import MurphError, ServiceError
from integrations.jobs.pending import Pending

Json = dict[str, Any]

TIMEOUT = 10
# More than the worker's and the web server's threads together, so that no call waits for its turn.
CALLS_AT_ONCE = 256
PAGE = 200
FILES_SCOPE = "files:read"
# After these the call may have partly happened.
SERVER_ERRORS = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")
DEAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")
ADVICE = {
    **dict.fromkeys(DEAD_TOKEN, "Give Murph a new token."),
    "not_in_channel": "Type /invite @Murph in that channel.",
    "channel_not_found": "Check the channel's id. If it is private, type /invite @Murph there.",
}


class SlackRefusal(ServiceError):
    def __init__(self, method: str, answer: Json) -> None:
        self.code = answer["error"]
        needed = answer.get("needed")
        advice = f"Add the scope {needed} and reinstall the app." if needed else ADVICE.get(self.code, "")
        super().__init__(f"Slack refused {method}: {self.code}. {advice}".strip(), retry=False)


@dataclass(frozen=True)
class Bot:
    team: str
    user: str
    bot: str
    team_name: str
    url: str
    # None where Slack did not say.
    scopes: frozenset[str] | None

    @property
    def workspace(self) -> str:
        return f"slack:{self.team}"


class WebApi:
    def __init__(self, url: str, token: str) -> None:
        context = ssl.create_default_context() if url.startswith("https:") else None
        # The SDK's own retry repeats a post after a dropped connection.
        self.client = WebClient(token, f"{url}/", TIMEOUT, ssl=context, retry_handlers=[])

    @cached_property
    def bot(self) -> Bot:
        return self.test_token()

    def test_token(self) -> Bot:
        response = self._call("auth.test", ServiceError)
        answer, scopes = _body(response), _header(response, "x-oauth-scopes")
        if not answer.get("bot_id"):
            raise ServiceError("That is not a bot's token. Use the one that starts with xoxb-.", retry=False)
        granted = frozenset(scopes.replace(" ", "").split(",")) if scopes else None
        names = answer.get("team", ""), answer.get("url", "https://slack.com/")
        return Bot(answer["team_id"], answer["user_id"], answer["bot_id"], *names, granted)

    def read(self, method: str, **arguments: Any) -> Json:
        return _body(self._call(method, ServiceError, params=arguments))

    def write(self, method: str, **arguments: Any) -> Json:
        given = {name: value for name, value in arguments.items() if value is not None}
        return _body(self._call(method, UncertainPost, json=given))

    def pages(self, method: str, items: str, **arguments: Any) -> Iterator[Any]:
        cursor, paging = None, deadlines.PageLimit("Slack")
        while True:
            page = self.read(method, limit=PAGE, cursor=cursor, **arguments)
            yield from page[items]
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return
            paging.turn(cursor)

    def _call(self, method: str, unanswered: type[ServiceError], **request: Any) -> SlackResponse:
        """The SDK's own time-out starts again with each byte."""
        calling = Pending("slack", partial(self._send, method, unanswered, request), 2 * TIMEOUT, at_once=CALLS_AT_ONCE)
        try:
            outcome = calling.result()
        except MurphError as error:
            deadlines.check()
            raise unanswered(f"Slack failed on {method}. {error}") from error
        if isinstance(outcome, ServiceError):
            raise outcome
        return outcome

    def _send(self, method: str, unanswered: type[ServiceError], request: Json) -> SlackResponse | ServiceError:
        try:
            return self.client.api_call(method, **request)
        except SlackApiError as error:
            answer = _body(error.response)
            if getattr(error.response, "status_code", None) == 429:
                wait = float(_header(error.response, "retry-after") or 30)
                return ServiceError(f"Slack is rate-limiting {method}.", wait=wait)
            if getattr(error.response, "status_code", 500) >= 500 or answer.get("error") in (None, *SERVER_ERRORS):
                return unanswered(f"Slack failed on {method}.")
            return SlackRefusal(method, answer)
        except (OSError, HTTPException) as error:
            return unanswered(f"Slack did not answer {method}: {error}")


def _body(response: Any) -> Json:
    data = getattr(response, "data", None)
    return data if isinstance(data, dict) else {}


def _header(response: SlackResponse, wanted: str) -> str:
    return next((value for name, value in response.headers.items() if name.lower() == wanted), "")
