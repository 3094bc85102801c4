"""Keys that run a program, or say where a secret is sent. Neither the API nor Murph Agent may change them."""

import re
from collections.abc import Iterator
from typing import Any

from integrations.errors import MurphError
from integrations.host import config
from integrations.host.files import parse_yaml
from integrations.runtime.configuring import PendingChange

HOST_ONLY = re.compile(r"command|credential|email|sign_in|intranet|webhooks|.*(url|token|secret)")
# A token that is sent here reaches only Atlassian.
ATLASSIAN = re.compile(r"(?:https://)?(?:[A-Za-z0-9-]+\.atlassian\.net|api\.atlassian\.com)(?:/\S*)?")

Leaves = dict[tuple[str, ...], Any]


def check(proposal: PendingChange) -> None:
    """Removing a key counts too: its default may be another address or another secret."""
    before, after = (dict(_leaves(parse_yaml(text, config.NAME))) for text in (proposal.before, proposal.after))
    for keys in before | after:
        gone = keys[0] in ("sources", "webhooks") and not any(each[:2] == keys[:2] for each in after)
        changed = before.get(keys) != after.get(keys) or _meaning(before, keys) != _meaning(after, keys)
        if changed and not gone and _is_guarded(keys, after):
            key = ".".join(keys)
            is_new_source = keys[0] == "sources" and (*keys[:2], "kind") not in before
            command = "murph setup sources" if is_new_source else f"murph config set {key} VALUE"
            raise MurphError(f"{key} can be set only by a person on Murph's host, with: {command}")


def _is_guarded(keys: tuple[str, ...], after: Leaves) -> bool:
    kind = after.get((*keys[:2], "kind"))
    names = keys[2:] if keys[0] in ("sources", "plugins", "watch") else keys
    if keys == ("public_url",):
        return False  # Only a link.
    if kind == "folder" and names == ("url",):
        # A link too, but its test opens it.
        return bool(after.get((*keys[:2], "intranet")))
    if kind == "website" and names in (("url",), ("intranet",)):
        return after.get((*keys[:2], "intranet")) is not False
    if kind in ("confluence", "jira") and names in (("url",), ("api_url",), ("email",)):
        return names != ("email",) and not ATLASSIAN.fullmatch(str(after.get(keys)))
    # All of an MCP server's options say what it may do.
    return any(map(HOST_ONLY.fullmatch, names)) or (kind == "mcp" and names != ("kind",))


def _meaning(leaves: Leaves, keys: tuple[str, ...]) -> object:
    """The provider or kind of source that a key serves. Under another, an address is sent another secret."""
    if keys[0] == "model":
        return leaves.get((*keys[:-1], "provider"), leaves.get(("model", "provider")))
    return leaves.get((*keys[:2], "kind"))


def _leaves(part: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(part, dict):
        for key, value in part.items():
            yield from _leaves(value, (*keys, str(key)))
    elif keys:
        yield keys, part
