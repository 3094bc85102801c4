"""Endpoints are in `config.yaml`, and their signing secrets in `.credentials`."""

import base64
import re
import secrets
from collections.abc import Sequence

from integrations.errors import Conflict, MurphError, NotFound
from integrations.host.config import WebhookConfig
from integrations.host.files import suggest
from integrations.runtime import configuring, runtime


def add(name: str, url: str, events: Sequence[str] = (), workspaces: Sequence[str] = (), *, by: str) -> str:
    """Add an endpoint, and return its new signing secret."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise MurphError("A webhook's name has up to 64 letters, digits, hyphens and underscores.")
    if secret_name(name) in map(secret_name, runtime.current().config.webhooks):
        raise Conflict(f"A webhook named '{name}' exists. Remove it, or choose another name.")
    options = {"url": url, "events": list(events), "workspaces": list(workspaces)}
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    given = {key: value for key, value in options.items() if value}
    configuring.change({f"webhooks.{name}": given}, {secret_name(name): secret}, by=by)
    return secret


def remove(name: str, *, by: str) -> None:
    named(name)
    configuring.change({f"webhooks.{name}": None}, {secret_name(name): None}, by=by)


def named(name: str) -> WebhookConfig:
    known = runtime.current().config.webhooks
    if name not in known:
        raise NotFound(f"There is no webhook named '{name}'. {suggest(name, list(known))}")
    return known[name]


def wanting(event: str, workspace: str | None = None) -> list[str]:
    """The endpoints that want an event. It reads no table, so it costs nothing where webhooks are not used."""
    return [
        name
        for name, endpoint in runtime.current().config.webhooks.items()
        if event in endpoint.events
        and (not workspace or endpoint.workspaces is None or workspace in endpoint.workspaces)
    ]


def secret_name(name: str) -> str:
    return f"WEBHOOK_SECRET_{re.sub('[^A-Z0-9]', '_', name.upper())}"
