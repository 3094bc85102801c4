"""All that the built-in parts and the plugins add. It follows the plugins folder, in every process."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from django.conf import settings

from integrations.errors import MurphError
from integrations.host.files import suggest
from integrations.plugins import folder, loading
from integrations.plugins.faults import Origin
from integrations.plugins.loading import Parts

logger = logging.getLogger(__name__)

BUILT_IN_PACKAGES = ("integrations.channels", "integrations.sources", "integrations.providers")
SCAN_SECONDS = 1
ON, OFF, BROKEN = "on", "off", "broken"

# By hook: how the app that reads a kind of file checks it, so that a bad one is its plugin's fault.
FILE_CHECKS: dict[str, Callable[[Path], object]] = {}


class NotRegistered(MurphError):
    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class Status:
    name: str
    origin: str
    state: str
    adds: list[str]
    fault: str


@dataclass(frozen=True)
class _Plugin:
    origin: Origin
    enabled: bool
    # After a broken edit, these are still the last working version's.
    parts: Parts = field(default_factory=dict)
    fault: str = ""
    working: Origin | None = None


@dataclass(frozen=True, eq=False)
class Catalogue:
    """All that is registered now. A new catalogue is made whenever a plugin changes."""

    plugins: dict[str, _Plugin]
    parts: Parts


def registered(hook: str) -> dict[str, Any]:
    """Everything that one of the `register_*` hooks adds."""
    return dict(catalogue().parts[hook])


def choose(hook: str, name: str, where: str) -> Any:
    if name not in (choices := registered(hook)):
        raise NotRegistered(f"{where}: '{name}' is not known. {suggest(name, list(choices))}", name)
    return choices[name]


def catalogue() -> Catalogue:
    if isinstance(threading.current_thread(), loading.Loader):
        # At a start, it would wait for itself.
        raise MurphError(
            "A plugin cannot use the runtime while it loads. Its parts are given their settings when opened."
        )
    return _follower.get()


def look_again() -> None:
    _follower.scan_at = 0


def statuses() -> list[Status]:
    return [_status(plugin) for plugin in catalogue().plugins.values()]


def faults() -> list[str]:
    return [f"The plugin {status.name}: {status.fault}" for status in statuses() if status.fault]


def might_add(name: str) -> bool:
    """Whether a plugin that is off or broken could be the one that adds this. Its code is only read."""
    idle = [plugin.origin.location for plugin in catalogue().plugins.values() if not plugin.parts]
    files = (file for location in idle if isinstance(location, Path) for file in folder.files_of(location))
    quoted = [f"{quote}{name}{quote}".encode() for quote in "'\""]
    return any(isinstance(location, str) for location in idle) or any(
        each in file.read_bytes() for file in files if os.access(file, os.R_OK) for each in quoted
    )


def try_out(origin: Origin, beside: dict[str, _Plugin] | None = None) -> Parts:
    """A plugin's parts, if they are sound and take no name that is in use."""
    others = catalogue().plugins if beside is None else beside
    owners = {"Murph": _built_in()} | {
        f"the plugin {name}": others[name].parts for name in others.keys() - {origin.name}
    }
    parts = loading.load(origin)
    for hook, added in parts.items():
        for name, part in added.items():
            if owner := next((owner for owner, taken in owners.items() if name in taken.get(hook, ())), None):
                raise MurphError(f"{hook}: '{name}' is taken by {owner}. Choose another name.")
            if hook in FILE_CHECKS:
                FILE_CHECKS[hook](part)
    return parts


def describe(parts: Parts) -> list[str]:
    return [f"{hook.removeprefix('register_')[:-1].replace('_', ' ')} {name}" for hook in parts for name in parts[hook]]


class _Follower:
    """A plugin that comes or goes shows in one `stat`. An edit shows at the next scan."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._catalogue: Catalogue | None = None
        self._folder_stamp: int | None = None
        self._folder = ""
        self.scan_at = 0.0

    def get(self) -> Catalogue:
        known = self._catalogue
        if known and time.monotonic() < self.scan_at and self._stamp() == self._folder_stamp:
            return known
        # While one thread loads a slow plugin, the others go on with what they have.
        if not self._lock.acquire(blocking=known is None):
            assert known
            return known
        try:
            self._folder, self.scan_at = str(folder.path()), time.monotonic() + SCAN_SECONDS
            self._folder_stamp = self._stamp()
            self._catalogue = _refreshed(self._catalogue)
            return self._catalogue
        finally:
            self._lock.release()

    def _stamp(self) -> int | None:
        try:
            return os.stat(self._folder).st_ctime_ns  # noqa: PTH116
        except OSError:
            return None


_follower = _Follower()


def _refreshed(known: Catalogue | None) -> Catalogue:
    old = known.plugins if known else {}
    found = {name: (origin, folder.is_enabled(name)) for name, origin in loading.discover().items()}
    if known and found == {name: (plugin.origin, plugin.enabled) for name, plugin in old.items()}:
        return known
    # Those that work go first, so that a newcomer cannot take their names.
    plugins = {name: old[name] for name in old if old[name].parts and found.get(name) == (old[name].origin, True)}
    for name in sorted(found.keys() - plugins.keys(), key=lambda name: (not (name in old and old[name].parts), name)):
        origin, enabled = found[name]
        plugins[name] = _load(origin, old.get(name), plugins) if enabled else _Plugin(origin, enabled=False)
    layers = [*(plugin.parts for plugin in plugins.values()), _built_in()]
    parts = {
        hook: {name: part for each in layers for name, part in each.get(hook, {}).items()} for hook in loading.HOOKS
    }
    return Catalogue(dict(sorted(plugins.items())), parts)


def _load(origin: Origin, before: _Plugin | None, beside: dict[str, _Plugin]) -> _Plugin:
    try:
        return _Plugin(origin, True, try_out(origin, beside), working=origin)
    except MurphError as error:
        logger.error("The plugin %s did not load. %s", origin.name, error)
        if before and before.parts:
            return _Plugin(
                origin, True, before.parts, f"{error} Its last working version stays in force.", before.working
            )
        return _Plugin(origin, True, fault=str(error))


def _status(plugin: _Plugin) -> Status:
    state = BROKEN if plugin.fault else ON if plugin.enabled else OFF
    fault = plugin.fault or (plugin.working.last_fault() if plugin.working else "")
    return Status(plugin.origin.name, str(plugin.origin.location), state, describe(plugin.parts), fault)


@cache
def _built_in() -> Parts:
    return loading.collect(map(import_module, _built_in_modules()))


def _built_in_modules() -> Iterator[str]:
    """These load at every start, so they import their SDKs on first use."""
    for package in BUILT_IN_PACKAGES:
        yield from (found.name for found in iter_modules(import_module(package).__path__, f"{package}."))
    yield from (f"{app}.plugin" for app in settings.MURPH_APPS if find_spec(f"{app}.plugin"))
