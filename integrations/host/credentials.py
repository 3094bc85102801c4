import os
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from integrations.errors import MurphError
from integrations.host import home
from integrations.host.files import read_text


def path() -> Path:
    return home.folder() / ".credentials"


class Credentials:
    """Secrets by their usual variable names. The environment wins over `.credentials`."""

    def __init__(self) -> None:
        self._stored = _read()

    def get(self, name: str) -> str:
        return (os.environ.get(name) or self._stored.get(name, "")).strip()

    def need(self, name: str, purpose: str) -> str:
        if secret := self.get(name):
            return secret
        raise MurphError(f"{purpose} needs {name}. Add the line {name}=... to {path()}, or set that variable.")


def _read() -> dict[str, str]:
    if not path().exists():
        return {}
    if path().stat().st_mode & 0o077:
        raise MurphError(f"Other users can open {path()}. Run: chmod 600 {path()}")
    lines = list(parse_stream(StringIO(read_text(path()))))
    for line in lines:
        if line.error or (line.key and line.value is None):
            raise MurphError(f"{path()}, line {line.original.line}: write each secret as NAME=value.")
    return {line.key: line.value for line in lines if line.key and line.value}
