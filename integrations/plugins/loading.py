"""Finds plugins, runs their code, and asks their hooks what they add."""

import hashlib
import shutil
import sys
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import lru_cache
from importlib import import_module, invalidate_caches
from importlib.metadata import entry_points
from importlib.util import cache_from_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, get_args, get_type_hints
from uuid import uuid4

import pluggy

from integrations.errors import MurphError
from integrations.host.files import suggest
from integrations.plugins import folder, hooks
from integrations.plugins.faults import Origin
from integrations.plugins.guard import Guard

ENTRY_POINTS = "murph"
LOAD_SECONDS = 20
HOOKS = [name for name in vars(hooks) if name.startswith("register_")]

# By hook, then by name.
Parts = dict[str, dict[str, Any]]


class Loader(threading.Thread):
    """Runs a plugin's import and hooks."""


def discover() -> dict[str, Origin]:
    """Every plugin, on or off. One in the home hides an installed one of the same name."""
    mark = folder.reload_mark()
    at_home = {name: Origin(name, _version(path, mark), path) for name, path in folder.found().items()}
    return dict(sorted((_installed(mark) | at_home).items()))


def load(origin: Origin) -> Parts:
    """Raises `MurphError` for whatever goes wrong, also for code that never returns."""
    loaded: Future[Parts] = Future()

    def run() -> None:
        try:
            loaded.set_result(_guarded(origin, collect([_import(origin)])))
        except BaseException as error:
            loaded.set_exception(MurphError(origin.explain(error)))

    Loader(target=run, name=f"plugin {origin.name}", daemon=True).start()
    if not wait([loaded], LOAD_SECONDS).done:
        raise MurphError(f"It did not load within {LOAD_SECONDS} seconds.")
    return loaded.result()


def collect(modules: Iterable[object]) -> Parts:
    manager = pluggy.PluginManager("murph")
    manager.add_hookspecs(hooks)
    for module in modules:
        manager.register(module)
        if unknown := [caller.name for caller in manager.get_hookcallers(module) or () if caller.name not in HOOKS]:
            raise MurphError(f"'{unknown[0]}' is not a hook. {suggest(unknown[0], HOOKS)}")
    parts: Parts = {hook: {} for hook in HOOKS}
    for hook in HOOKS:
        for added in getattr(manager.hook, hook)():
            if not isinstance(added, Mapping) or not all(isinstance(name, str) for name in added):
                raise MurphError(f"{hook} must return a dict from names to what it adds.")
            parts[hook] |= added
    return parts


def _guarded(origin: Origin, parts: Parts) -> Parts:
    if not any(parts.values()):
        raise MurphError("It adds nothing. Give it a register_ function that is marked with @hookimpl.")
    for hook, added in parts.items():
        wanted = get_args(get_type_hints(getattr(hooks, hook))["return"])[1]
        for name, part in added.items():
            if not (isinstance(part, wanted) if isinstance(wanted, type) else callable(part)):
                kind = wanted.__name__ if isinstance(wanted, type) else "function"
                raise MurphError(f"{hook}: '{name}' must be a {kind}, not a {type(part).__name__}.")
            if isinstance(part, Path) and not part.exists():
                raise MurphError(f"{hook}: there is no {part}.")
    return {hook: {name: Guard(origin, hook).part(part) for name, part in parts[hook].items()} for hook in parts}


def _import(origin: Origin) -> ModuleType:
    invalidate_caches()
    if isinstance(origin.location, Path):
        return _import_path(origin.location)
    package = origin.location.partition(".")[0]
    for name in [name for name in list(sys.modules) if name.partition(".")[0] == package]:
        del sys.modules[name]
    return import_module(origin.location)


def _import_path(plugin: Path) -> ModuleType:
    """Imports a plugin under a new name each time, so that a run in flight keeps the code that it started with."""
    entry = plugin / folder.ENTRY if plugin.is_dir() else plugin
    if not entry.is_file():
        raise MurphError(f"Its folder has no {folder.ENTRY}.")
    # Python trusts its bytecode after an edit within the same second.
    for file in folder.files_of(plugin):
        shutil.rmtree(Path(cache_from_source(str(file))).parent, ignore_errors=True)
    spec = spec_from_file_location(f"murph_plugin_{uuid4().hex}", entry)
    assert spec and spec.loader
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@lru_cache(maxsize=1)
def _installed(mark: str) -> dict[str, Origin]:
    """Reading every package's metadata is slow, so it happens at the start and at each reload."""
    invalidate_caches()
    points = entry_points(group=ENTRY_POINTS)
    return {each.name: Origin(each.name, f"{each.dist and each.dist.version}:{mark}", each.module) for each in points}


def _version(plugin: Path, mark: str) -> str:
    digest = hashlib.sha256(mark.encode())
    for file in folder.files_of(plugin):
        with suppress(OSError):
            status = file.stat()
            digest.update(f"{file.name!a}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}".encode())
    return digest.hexdigest()[:16]
