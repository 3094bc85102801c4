import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from integrations.errors import MurphError
from integrations.host import home
from integrations.host.files import read_text
from integrations.text.secrets import remember

USUAL = (
    *("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"),
    *("DISCORD_BOT_TOKEN", "NOTION_API_KEY", "GITHUB_TOKEN", "LINEAR_API_KEY"),
    *("CONFLUENCE_TOKEN", "JIRA_TOKEN", "GOOGLE_SERVICE_ACCOUNT"),
)
# Read like secrets, but documents name them too, so they are never masked.
NOT_SECRET = ("AWS_REGION", "AWS_DEFAULT_REGION")


def path() -> Path:
    return home.folder() / ".credentials"


class Credentials:
    """Secrets by their usual variable names. The environment wins over `.credentials`."""

    def __init__(self, pending: Mapping[str, str | None] | None = None) -> None:
        """`pending` stands in for what is stored, to try a secret before it is saved."""
        self._stored = stored() | dict(pending or {})
        for name, secret in self._stored.items():
            _remember(name, secret or "")

    def get(self, name: str) -> str:
        _remember(name, secret := (os.environ.get(name) or self._stored.get(name) or "").strip())
        return secret

    def need(self, name: str, purpose: str) -> str:
        if secret := self.get(name):
            return secret
        raise MurphError(f"{purpose} needs {name}. Run `murph credentials set {name}`, or set that variable.")


def clean(name: str, secret: str | None) -> str | None:
    """A secret as it was pasted, without the space or quotes around it."""
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise MurphError("A secret's name has capitals, digits and underscores, as in SLACK_BOT_TOKEN.")
    if secret is None:
        return None
    secret = re.sub(r"""^(["'])(.*)\1$""", r"\2", secret.removeprefix("\ufeff").strip().removeprefix(f"{name}="))
    if secret.startswith("{"):  # A key file, which comes on several lines.
        with suppress(ValueError):
            secret = json.dumps(json.loads(secret))
    if not (secret and secret.isascii() and secret.isprintable()):
        raise MurphError(f"{name} must be one line of plain characters. Copy it again.")
    return secret


def store(secrets: Mapping[str, str | None]) -> None:
    """Set or, with None, remove secrets. The file's other lines stay as they are."""
    lines = parse_stream(StringIO(read_text(path()) if path().exists() else ""))
    text = "".join(line.original.string for line in lines if line.key not in secrets)
    if text and not text.endswith("\n"):
        text += "\n"
    for name, secret in secrets.items():
        if secret is not None:
            escaped = re.sub(r"([\\'])", r"\\\1", secret)
            text += f"{name}='{escaped}'\n"
    home.write_private(path().resolve(), text)


def stored() -> dict[str, str]:
    if not path().exists():
        return {}
    if path().stat().st_mode & 0o077:
        raise MurphError(f"Other users can open {path()}. Run: chmod 600 {path()}")
    lines = list(parse_stream(StringIO(read_text(path()))))
    for line in lines:
        if line.error or (line.key and line.value is None):
            raise MurphError(f"{path()}, line {line.original.line}: write each secret as NAME=value.")
    return {line.key: line.value for line in lines if line.key and line.value}


def _remember(name: str, value: str) -> None:
    if name not in NOT_SECRET:
        remember(value)
