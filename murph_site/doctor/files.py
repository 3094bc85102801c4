import shutil
from collections.abc import Iterator
from pathlib import Path

from integrations.host import config, credentials, home
from integrations.plugins import folder as plugins
from murph_site.doctor.results import CheckResult

LOW_DISK_BYTES = 200_000_000


def findings() -> Iterator[CheckResult]:
    faults = [CheckResult("fault", "files", text) for text in _faults(home.folder())]
    yield from faults
    if not faults and _allows(home.folder(), 0o077):
        yield CheckResult("note", "files", f"Other users can list the home. Run: chmod 700 {home.folder()}")
    elif not faults:
        yield CheckResult("ok", "files", f"{home.folder()} is private.")


def _faults(folder: Path) -> Iterator[str]:
    private = [credentials.path()]
    if _allows(folder, 0o011):
        private += [folder / ".secret-key", folder / "murph.sqlite3"]
        for path in (folder, config.path(), plugins.path()):
            if _allows(path, 0o002):
                yield f"Anyone can change {path}, and so run code as Murph. Run: chmod o-w {path}"
    yield from (f"Other users can open {path}. Run: chmod 600 {path}" for path in private if _allows(path, 0o077))
    if (free := shutil.disk_usage(folder).free) < LOW_DISK_BYTES:
        yield f"Only {free // 1_000_000} MB is free at {folder}. Free some, or set retention in {config.NAME}."


def _allows(path: Path, bits: int) -> bool:
    return path.exists() and bool(path.stat().st_mode & bits)
