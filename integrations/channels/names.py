"""The stored names of workspaces, channels and people. No lookup calls a platform, and each falls back on the id.

A name is untrusted text: escape it as you would a message.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from django.db.models import Exists, OuterRef, Q, QuerySet

from integrations.channels.base import DIRECT
from integrations.db.database import write
from integrations.db.prepared import prepared
from integrations.errors import MurphError, NotFound
from integrations.models import ChatName
from integrations.models.names import NAME_CHARACTERS
from integrations.text.words import fold, storable

Kind = ChatName.Kind

_ID = re.compile(r"[A-Z0-9_]+")
# Slack's ids, and Discord's.
_MENTION = re.compile(r"(?<![\w/])([@#])([CGUW][A-Z0-9]{2,20}|\d{17,20})\b")
_SIGNS = {"@": Kind.PERSON, "#": Kind.CHANNEL}
_HOW_TO_BE_KNOWN = {
    Kind.WORKSPACE: "Add Murph to it first.",
    Kind.CHANNEL: "If it is private or new, add Murph to it and mention Murph there.",
    Kind.PERSON: "Murph learns a name at the latest when that person mentions it in a covered channel.",
}
_LABEL = re.compile(r".*\(([^()]+)\)")


def person(workspace: str, actor: str) -> str:
    return stored(workspace, Kind.PERSON, actor) or actor


def people(wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """People's names by workspace and id, in one query."""
    known = ChatName.objects.filter(kind=Kind.PERSON, key__in={actor for _, actor in wanted}).exclude(name="")
    found = {(workspace, key): name for workspace, key, name in known.values_list("workspace", "key", "name")}
    return {each: found.get(each, each[1]) for each in wanted}


def channel(workspace: str, key: str) -> str:
    """`#help`, or `@Kim Sample` for a person's direct messages."""
    if key.startswith(DIRECT):
        return f"@{person(workspace, key.removeprefix(DIRECT))}"
    return f"#{stored(workspace, Kind.CHANNEL, key) or key}"


def workspace(key: str) -> str:
    """`Example (Slack)`."""
    name = stored(key, Kind.WORKSPACE, key)
    return f"{name} ({key.partition(':')[0].capitalize()})" if name else key


def stored(workspace: str, kind: Kind, key: str) -> str:
    """The stored name, or an empty string."""
    # Only a chat platform gives names, and its workspaces are written `platform:id`.
    row = _row.first(workspace, kind, storable(key)) if ":" in workspace else None
    return row.name if row else ""


def label(workspace: str, kind: Kind, key: str) -> str:
    """`Kim Sample (U0123)`, for where two of one name must be told apart. `resolve` reads it back."""
    name = stored(workspace, kind, key)
    return f"{name} ({key})" if name else key


def matching(term: str, kind: Kind, *, workspace: str, key: str) -> Q:
    """A filter for rows whose name holds `term`. `workspace` and `key` are the lookups of those two on the row."""
    named = ChatName.objects.filter(kind=kind, workspace=OuterRef(workspace), key=OuterRef(key))
    return Q(Exists(named.filter(spellings__contains=_spelling(term))))


def resolve(workspace: str, kind: Kind, typed: str) -> str:
    """The id for what someone typed: an id, a label, or a whole name that only one has."""
    typed = storable(typed).strip()
    known = ChatName.objects.filter(kind=kind, **({} if kind == Kind.WORKSPACE else {"workspace": workspace}))
    labelled = _LABEL.fullmatch(typed)
    if key := known.filter(key=labelled[1] if labelled else typed).values_list("key", flat=True).first():
        return key
    # Someone may take another's id as their name.
    if _ID.fullmatch(typed) and re.search(r"\d", typed):
        return typed
    named = list(known.filter(spellings__contains=f"\n{_spelling(typed)}\n").order_by("key")[:5])
    if len(named) > 1:
        raise MurphError(
            f"'{typed}' could be {' or '.join(f'{each} ({each.key})' for each in named)}. Give one of those."
        )
    if named:
        return named[0].key
    # Other platforms may tell no names, and have ids of any form.
    has_names = known.exists() or (kind == Kind.PERSON and workspace.startswith(("slack:", "discord:")))
    if _ID.fullmatch(typed) or not has_names or (kind == Kind.WORKSPACE and (typed == "web" or ":" in typed)):
        return typed
    nearest = get_close_matches(typed, known.values_list("name", flat=True), n=1)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else _HOW_TO_BE_KNOWN[kind]
    raise NotFound(f"Murph knows no {kind} called '{typed}'. {advice}")


def unnamed_in(workspace: str, text: str) -> list[tuple[Kind, str]]:
    """The people and channels that a text still mentions by id."""
    found = dict.fromkeys((_SIGNS[sign], key) for sign, key in _MENTION.findall(text))
    return [(kind, key) for kind, key in found if not is_known(workspace, kind, key)]


def is_known(workspace: str, kind: Kind, key: str) -> bool:
    return _row.first(workspace, kind, key) is not None


def is_erased(workspace: str, actor: str) -> bool:
    return bool((row := _row.first(workspace, Kind.PERSON, actor)) and row.erased)


def spellings(workspace: str, actors: Collection[str]) -> dict[str, list[str]]:
    """By id, each of these people's names, as `fold` gives it."""
    rows = ChatName.objects.filter(workspace=workspace, kind=Kind.PERSON, key__in=actors)
    return {key: stored.split("\n")[1:-1] for key, stored in rows.values_list("key", "spellings")}


def spell(workspace: str, text: str) -> str:
    """With names for the ids in mentions such as `@U0123` and `#C0123`."""
    return _MENTION.sub(lambda found: mention(workspace, found[1], found[2]), text)


def mention(workspace: str, sign: str, key: str) -> str:
    row = _row.first(workspace, _SIGNS[sign], key)
    return sign + (row.name if row and row.name and not row.private else key)


def remember(workspace: str, kind: Kind, found: Mapping[str, Sequence[str | None]], *, private: bool = False) -> None:
    """By id, the names that the platform gave, with the one to show first. An erased person stays erased."""
    rows = []
    for key, given in sorted(found.items()):
        names = list(dict.fromkeys(name for each in given if (name := tidy(each or ""))))
        spellings = "".join(f"\n{_spelling(name)}" for name in names) + "\n"
        new = {"name": names[0] if names else "", "spellings": spellings, "private": private}
        old = _row.first(workspace, kind, key)
        if names and not (old and (old.erased or all(getattr(old, field) == new[field] for field in new))):
            rows.append(ChatName(workspace=workspace, kind=kind, key=key, **new))
    if rows:
        with write():
            unique, changing = ["workspace", "kind", "key"], ["name", "spellings", "private", "changed_at"]
            ChatName.objects.bulk_create(rows, update_conflicts=True, unique_fields=unique, update_fields=changing)
            # An erasure may have come between the reading and the writing.
            written = ChatName.objects.filter(workspace=workspace, kind=kind, key__in=[row.key for row in rows])
            written.filter(erased=True).update(name="", spellings="")


def forget(workspace: str, actor: str) -> None:
    """Erase a person's names for good."""
    if ChatName.objects.filter(workspace=workspace).exists():
        blank = {"name": "", "spellings": "", "erased": True}
        ChatName.objects.update_or_create(workspace=workspace, kind=Kind.PERSON, key=actor, defaults=blank)


def tidy(name: str) -> str:
    """On one line, and without the characters that hide text or turn it round."""
    shown = "".join(each for each in " ".join(name.split()) if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
    return shown[:NAME_CHARACTERS].strip()


def _spelling(name: str) -> str:
    return fold(tidy(name)).lstrip("@#")


@prepared
def _row(workspace: str, kind: str, key: str) -> QuerySet[ChatName]:
    return ChatName.objects.filter(workspace=workspace, kind=kind, key=key)
