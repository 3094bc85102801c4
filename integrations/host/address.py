"""Where this home's admin listens. Any process may need it for a link, so the web server writes it down."""

from pathlib import Path

from integrations.host import home

USUAL = "http://127.0.0.1:8000"


def of(host: str, port: int) -> str:
    """A host and port as a browser on the same machine would write them."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def record(host: str, port: int) -> None:
    _path().parent.mkdir(exist_ok=True)
    home.write_private(_path(), f"http://{of(host, port)}")


def local_url() -> str:
    return _path().read_text("utf-8") if _path().exists() else USUAL


def _path() -> Path:
    return home.folder() / "locks" / "address"
