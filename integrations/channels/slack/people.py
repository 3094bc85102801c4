"""A workspace's people: their names, and who is a guest. Stored, so that every process sees what an event changed."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from integrations.channels import listing, names
from integrations.channels.slack.api import Json, SlackRefusal, WebApi
from integrations.db.database import write
from integrations.models import SlackUser

# For more unknown people than this, a question waits for the workspace's listing. Slack answers 100 a minute singly.
ASKED_SINGLY = 40
NO_SUCH_PERSON = ("user_not_found", "user_not_visible")


def has_guests(api: WebApi, channel: str) -> bool:
    if not (members := _members(api, channel) - {api.bot.user}):
        return False
    fresh = SlackUser.objects.filter(team=api.bot.team, checked_at__gt=timezone.now() - listing.LIFETIME)
    known = dict(fresh.values_list("key", "guest"))
    if any(known.get(member) for member in members):
        return True
    if len(unknown := members - known.keys()) > ASKED_SINGLY:
        listing.require(api.bot.workspace)
    return any(_is_guest(look_up(api, member)) for member in sorted(unknown))


def may_read(api: WebApi, channel: str, actor: str) -> bool:
    try:
        user = look_up(api, actor)
    except SlackRefusal as refusal:
        if refusal.code in NO_SUCH_PERSON:
            return False
        raise
    if user.get("deleted"):
        return False
    info = api.read("conversations.info", channel=channel)["channel"]
    is_colleague = user.get("team_id") == api.bot.team and not _is_guest(user)
    return (is_colleague and not (info.get("is_private") or info.get("is_im"))) or actor in _members(api, channel)


def look_up(api: WebApi, actor: str) -> Json:
    asked_at = timezone.now()
    user: Json = api.read("users.info", user=actor)["user"]
    store(api, [user], asked_at)
    return user


def note_change(api: WebApi, user: Json) -> bool:
    """Whether the person's standing may have changed. Most changes are only to a status or a picture."""
    was_guest = SlackUser.objects.filter(team=api.bot.team, key=user["id"], guest=True).exists()
    store(api, [user], timezone.now())
    return was_guest != _is_guest(user)


def store(api: WebApi, users: Sequence[Json], asked_at: datetime) -> None:
    team, found = api.bot.team, {user["id"]: user for user in users}
    with write():
        # An event that came while Slack answered knows better.
        newer = SlackUser.objects.filter(team=team, key__in=found, checked_at__gt=asked_at)
        keys = sorted(found.keys() - set(newer.values_list("key", flat=True)))
        rows = [SlackUser(team=team, key=key, guest=_is_guest(found[key]), checked_at=asked_at) for key in keys]
        SlackUser.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["team", "key"], update_fields=["guest", "checked_at"]
        )
    names.remember(api.bot.workspace, names.Kind.PERSON, {key: _names(found[key]) for key in keys})


def _members(api: WebApi, channel: str) -> set[str]:
    return set(api.pages("conversations.members", "members", channel=channel))


def _is_guest(user: Json) -> bool:
    return any(user.get(flag) for flag in ("is_restricted", "is_ultra_restricted", "is_stranger"))


def _names(user: Json) -> list[str | None]:
    """The full name first, since that is the one in a team's documents."""
    profile = user.get("profile", {})
    return [user.get("real_name"), profile.get("real_name"), profile.get("display_name"), user.get("name")]
