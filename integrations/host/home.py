import os
import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock

from integrations.errors import MurphError


def folder() -> Path:
    return Path(os.environ.get("MURPH_HOME") or "~/.murph").expanduser().absolute()


def create() -> Path:
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise MurphError(f"Cannot create {folder()}: {error.strerror}. Set MURPH_HOME to a writable folder.") from error
    return folder()


def lock(name: str) -> FileLock:
    """A lock shared by every process that uses this home."""
    return FileLock(create() / "locks" / f"{name}.lock")


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)


def secret_key() -> str:
    path = folder() / ".secret-key"
    with lock("secret-key"):
        if not path.exists():
            write_private(path, secrets.token_urlsafe(50))
    return path.read_text(encoding="utf-8")
