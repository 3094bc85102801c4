"""`plugins/` in the home. Nothing here runs a plugin's code."""

import ast
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from uuid import uuid4

from integrations.errors import Conflict, MurphError, NotFound
from integrations.host import home
from integrations.host.files import read_text

ENTRY = "__init__.py"
TEXT_SUFFIXES = (".py", ".md", ".yaml", ".yml", ".json", ".txt")

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
_TEMPLATE = Path(__file__).with_name("template.py.txt")


def path() -> Path:
    return home.folder() / "plugins"


def found() -> dict[str, Path]:
    """Each `NAME/` and `NAME.py`, by name."""
    entries = sorted(path().iterdir(), reverse=True) if path().is_dir() else []
    plugins = (entry for entry in entries if entry.is_dir() or entry.suffix == ".py")
    return {name: entry for entry in plugins if _NAME.fullmatch(name := entry.name.removesuffix(".py"))}


def files_of(plugin: Path) -> Iterator[Path]:
    """A plugin's code, skills and profiles. A data file that it writes for itself is no reason to reload."""
    if plugin.is_file():
        yield plugin
    for parent, folders, names in os.walk(plugin):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(TEXT_SUFFIXES[:4]) and name[0] != ".")


def read(name: str) -> dict[str, str]:
    if not (plugin := found().get(name)):
        raise NotFound(f"There is no plugin named '{name}' in {path()}.")
    return {
        ENTRY if file == plugin else file.relative_to(plugin).as_posix(): read_text(file) for file in files_of(plugin)
    }


def create(name: str) -> Path:
    """A working plugin to start from. It is off."""
    if name in found():
        raise Conflict(f"There is already a plugin named '{name}' in {path()}.")
    return write_disabled(name, {ENTRY: read_text(_TEMPLATE).replace("NAME", name)})


def write_disabled(name: str, files: Mapping[str, str]) -> Path:
    """Write these files into a plugin's folder, and leave it off until a person enables it."""
    check_files(name, files)
    set_enabled(name, enabled=False)
    plugin = path() / name
    if plugin.is_symlink():
        raise MurphError(f"{plugin} is a link. Edit the folder that it leads to.")
    draft = path() / f".{uuid4().hex}"
    if plugin.is_dir():
        shutil.copytree(plugin, draft, ignore=shutil.ignore_patterns("__pycache__"), ignore_dangling_symlinks=True)
    for file, text in files.items():
        (draft / file).parent.mkdir(parents=True, exist_ok=True)
        (draft / file).write_text(text, encoding="utf-8")
    shutil.rmtree(plugin, ignore_errors=True)
    draft.rename(plugin)
    return plugin


def check_files(name: str, files: Mapping[str, str]) -> None:
    _check_name(name)
    if ENTRY not in files and not (path() / name / ENTRY).exists():
        raise MurphError(f"A plugin needs a file named {ENTRY}.")
    for file, text in files.items():
        parts = PurePosixPath(file).parts
        if not (file.endswith(TEXT_SUFFIXES) and all(re.fullmatch(r"\w[\w.-]*", part) for part in parts)):
            raise MurphError(f"'{file}' must be inside the plugin's folder, and end in {', '.join(TEXT_SUFFIXES)}.")
        try:
            ast.parse(text if file.endswith(".py") else "", file)
        except (SyntaxError, ValueError) as error:
            raise MurphError(f"{file} is not valid Python: {error}") from error


def is_enabled(name: str) -> bool:
    return not (path() / f"{name}.disabled").exists()


def set_enabled(name: str, *, enabled: bool) -> None:
    _check_name(name)
    marker = _created() / f"{name}.disabled"
    if enabled:
        marker.unlink(missing_ok=True)
    else:
        marker.write_text(f"While this file exists, the plugin is off. Run: murph plugins enable {name}\n")


def ask_for_reload() -> None:
    home.write_private(_created() / ".reload", uuid4().hex)


def reload_mark() -> str:
    mark = path() / ".reload"
    return read_text(mark) if mark.exists() else ""


def _created() -> Path:
    home.create()
    path().mkdir(mode=0o700, exist_ok=True)
    return path()


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise MurphError(f"'{name}' cannot name a plugin. Start with a letter, then use letters, digits, - and _.")
