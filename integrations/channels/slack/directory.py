"""Lists a workspace's people, and then its channels."""

from collections.abc import Sequence

from django.utils import timezone

from integrations.channels import names
from integrations.channels.slack import people
from integrations.channels.slack.api import PAGE, Json, WebApi

CHANNELS = "channels:"
EVERY_CHANNEL = {"types": "public_channel,private_channel", "exclude_archived": True}


def list_page(api: WebApi, cursor: str) -> str:
    return _channels(api, cursor.removeprefix(CHANNELS)) if cursor.startswith(CHANNELS) else _people(api, cursor)


def store_channels(api: WebApi, channels: Sequence[Json]) -> None:
    for private in (False, True):
        found = {each["id"]: [each.get("name")] for each in channels if bool(each.get("is_private")) == private}
        names.remember(api.bot.workspace, names.Kind.CHANNEL, found, private=private)


def _people(api: WebApi, cursor: str) -> str:
    asked_at = timezone.now()
    page = api.read("users.list", limit=PAGE, cursor=cursor or None)
    people.store(api, page["members"], asked_at)
    return _next(page) or CHANNELS


def _channels(api: WebApi, cursor: str) -> str:
    page = api.read("conversations.list", limit=PAGE, cursor=cursor or None, **EVERY_CHANNEL)
    store_channels(api, page["channels"])
    return CHANNELS + following if (following := _next(page)) else ""


def _next(page: Json) -> str:
    return str(page.get("response_metadata", {}).get("next_cursor") or "")
