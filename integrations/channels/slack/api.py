"""Slack's Web API, with its failures sorted by what a retry would do."""

import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from integrations import database
from integrations.channels.base import UncertainPost
from integrations.errors import ServiceError

Json = dict[str, Any]

TIMEOUT = 10
PAGE = 200
# After these the call may have partly happened.
SERVER_ERRORS = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")


class Refused(ServiceError):
    def __init__(self, method: str, answer: Json) -> None:
        self.code = answer["error"]
        scope = f" (add the scope {answer['needed']})" if answer.get("needed") else ""
        super().__init__(f"Slack refused {method}: {self.code}{scope}.", retry=False)


@dataclass(frozen=True)
class Bot:
    team: str
    user: str
    bot: str


class WebApi:
    def __init__(self, url: str, token: str) -> None:
        context = ssl.create_default_context() if url.startswith("https:") else None
        # The SDK's own retry repeats a post after a dropped connection.
        self.client = WebClient(token, f"{url}/", TIMEOUT, ssl=context, retry_handlers=[])

    @cached_property
    def bot(self) -> Bot:
        answer = self.read("auth.test")
        return Bot(answer["team_id"], answer["user_id"], answer["bot_id"])

    def read(self, method: str, **arguments: Any) -> Json:
        return self._call(method, ServiceError, params=arguments)

    def write(self, method: str, **arguments: Any) -> Json:
        return self._call(method, UncertainPost, json=arguments)

    def pages(self, method: str, items: str, **arguments: Any) -> Iterator[Any]:
        cursor = None
        while True:
            page = self.read(method, limit=PAGE, cursor=cursor, **arguments)
            yield from page[items]
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return

    def _call(self, method: str, unanswered: type[ServiceError], **request: Any) -> Json:
        database.release()
        try:
            return _body(self.client.api_call(method, **request))
        except SlackApiError as error:
            answer = _body(error.response)
            if getattr(error.response, "status_code", None) == 429:
                headers = {name.lower(): value for name, value in error.response.headers.items()}
                wait = float(headers.get("retry-after", 30))
                raise ServiceError(f"Slack is rate-limiting {method}.", wait=wait) from error
            if getattr(error.response, "status_code", 500) >= 500 or answer.get("error") in (None, *SERVER_ERRORS):
                raise unanswered(f"Slack failed on {method}.") from error
            raise Refused(method, answer) from error
        except (OSError, HTTPException) as error:
            raise unanswered(f"Slack did not answer {method}: {error}") from error


def _body(response: Any) -> Json:
    data = getattr(response, "data", None)
    return data if isinstance(data, dict) else {}
