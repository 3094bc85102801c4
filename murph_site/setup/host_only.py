"""Keys that run a program, or say where a secret is sent. Neither the API nor Murph Agent may change them."""

import re
from collections.abc import Iterator
from typing import Any

from integrations.configuring import Proposal
from integrations.errors import MurphError
from integrations.host import config
from integrations.host.files import parse_yaml

HOST_ONLY = re.compile(r"command|credential|email|webhooks|.*(url|token|secret)")


def check(proposal: Proposal) -> None:
    before, after = (dict(_leaves(parse_yaml(text, config.NAME))) for text in (proposal.before, proposal.after))
    for keys, value in after.items():
        names = keys[2:] if keys[0] in ("sources", "plugins", "watch") else keys
        kind = after.get((*keys[:2], "kind"))
        is_link = keys == ("public_url",) or (names == ("url",) and kind == "folder")
        # All of an MCP server's options say what it may do.
        is_guarded = any(map(HOST_ONLY.fullmatch, names)) or (kind == "mcp" and names != ("kind",))
        # A change of kind gives the same options another meaning.
        changed = before.get(keys) != value or before.get((*keys[:2], "kind")) != kind
        if changed and is_guarded and not is_link:
            key = ".".join(keys)
            raise MurphError(f"{key} can be set only by a person on Murph's host, with: murph config set {key} VALUE")


def _leaves(part: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(part, dict):
        for key, value in part.items():
            yield from _leaves(value, (*keys, str(key)))
    elif keys:
        yield keys, part
