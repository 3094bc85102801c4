"""Who in a workspace is a guest. The answers are stored, so that every process sees what an event changed."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from integrations.channels.slack.api import Json, WebApi
from integrations.db.database import write
from integrations.models import SlackUser

# Events keep the answers current. This bounds the harm of a missed one.
LIFETIME = timedelta(hours=1)
# For more unknown people than this, listing the workspace takes fewer calls.
ASKED_SINGLY = 5


def any_in(api: WebApi, channel: str) -> bool:
    members = set(api.pages("conversations.members", "members", channel=channel)) - {api.bot.user}
    if not members:
        return False
    fresh = SlackUser.objects.filter(team=api.bot.team, checked_at__gt=timezone.now() - LIFETIME)
    known = dict(fresh.values_list("key", "guest"))
    if len(members - known.keys()) > ASKED_SINGLY:
        known |= _store(api.bot.team, api.pages("users.list", "members"))
    if any(known.get(member) for member in members):
        return True
    unknown = (api.read("users.info", user=member)["user"] for member in members - known.keys())
    return any(_store(api.bot.team, unknown).values())


def note_change(team: str, user: Json) -> bool:
    """Whether the person's standing may have changed. Most changes are only to a status or a picture."""
    was_guest = SlackUser.objects.filter(team=team, key=user["id"], guest=True).exists()
    return was_guest != _is_guest(user) and bool(_store(team, [user]))


def _is_guest(user: Json) -> bool:
    return any(user.get(flag) for flag in ("is_restricted", "is_ultra_restricted", "is_stranger"))


def _store(team: str, users: Iterable[Json]) -> dict[str, bool]:
    if found := {user["id"]: _is_guest(user) for user in users}:
        rows = [SlackUser(team=team, key=key, guest=guest) for key, guest in sorted(found.items())]
        with write():
            SlackUser.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["team", "key"], update_fields=["guest", "checked_at"]
            )
    return found
