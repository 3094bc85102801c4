"""A snapshot of the configuration and of all that it connects. A run keeps the one that it started with."""

import copy
import hashlib
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from integrations.channels.base import Platform
from integrations.errors import MurphError, ServiceError
from integrations.host import config, credentials
from integrations.host.files import locate, validate
from integrations.plugins import registry
from integrations.plugins.faults import PluginError
from integrations.plugins.registry import NotRegistered, registered
from integrations.providers import spend
from integrations.providers.base import Answer, Model, Request
from integrations.providers.lineup import OTHER, open_models
from integrations.providers.timed import Timed
from integrations.sources.base import ConnectedSource, Place, ReadTool
from integrations.text.secrets import mask

logger = logging.getLogger(__name__)

# How often files that are not in force are tried again: the fix may be elsewhere, such as a new profile.
RETRY_SECONDS = 1
# An editor empties or moves a file for a moment while it saves.
SAVE_SECONDS = 0.1

# What the apps above require of an edited configuration. Each raises `MurphError`, and writes nothing.
CHECKS: list[Callable[["Runtime"], None]] = []


class Runtime:
    def __init__(
        self, document: Any, previous: "Runtime | None" = None, secrets: credentials.Credentials | None = None
    ) -> None:
        self._document = document
        self._catalogue = registry.catalogue()
        # The parts that a plugin's fault left out, each with the reason.
        self.left_out: list[str] = []
        self._chosen_before = previous._chosen if previous else set()
        self._chosen: set[str] = set()
        self.config = validate(config.Config, document, config.NAME)
        self.credentials = secrets or credentials.Credentials()
        self.sources = {source.name: source for source in self._open_sources()}
        self.tools: dict[str, ReadTool] = registered("register_tools")
        self.platforms: dict[str, Platform] = dict(self._open_platforms(previous.platforms if previous else {}))
        self._models = open_models(self.config.model, self._open_model)
        self._pinned_over_cap: bool | None = None

    @cached_property
    def revision(self) -> str:
        """The same in every process for the same configuration and plugins."""
        versions = [plugin.working.version for plugin in self._catalogue.plugins.values() if plugin.working]
        return hashlib.sha256(f"{self.config!r}{versions}".encode()).hexdigest()[:8]

    def locate(self, *keys: str) -> str:
        return locate(self._document, config.NAME, keys)

    def model(self, purpose: str) -> Model | None:
        """The language model for `draft`, `screen` or `second_look`; None where Murph works locally."""
        return None if self.over_cap() else self._models.get(purpose, self._models[OTHER])

    def over_cap(self) -> bool:
        """Whether today's spend has reached `model.daily_cap`, past which no language model is called."""
        if (cap := self.config.model.daily_cap) is None or not any(self._models.values()):
            return False
        return spend.today(self.config.timezone) >= cap if self._pinned_over_cap is None else self._pinned_over_cap

    def pinned(self) -> "Runtime":
        """A copy for one run, whose spend cap stays as it is: a draft that reaches it still gets its second look."""
        if self.config.model.daily_cap is None:
            return self
        pinned = copy.copy(self)
        pinned._pinned_over_cap = self.over_cap()
        return pinned

    def platform(self, workspace: str) -> Platform:
        name = workspace.partition(":")[0]
        if name not in self.platforms:
            raise ServiceError(f"The {name} channel is not connected. Add its credentials.", retry=False)
        return self.platforms[name]

    def sources_for(self, place: Place) -> dict[str, ConnectedSource]:
        return {name: source for name, source in self.sources.items() if source.options.allow(place)}

    def _open_sources(self) -> Iterator[ConnectedSource]:
        for name, kind in registered("register_sources").items():
            if kind.standing and name not in self.config.sources:
                with self._isolated(f"The source {name}", unconfigured=True):
                    yield kind.connect(name, kind.options(kind=name, public=True), self.credentials)
        for name, given in self.config.sources.items():
            self._chosen |= {value for value in given.values() if isinstance(value, str)}
            with self._isolated(f"The source {name}"):
                kind = self._choose("register_sources", str(given.get("kind", "")), "sources", name, "kind")
                options = validate(kind.options, self._document, config.NAME, ("sources", name))
                yield kind.connect(name, options, self.credentials)

    def _open_platforms(self, open_now: dict[str, Platform]) -> Iterator[tuple[str, Platform]]:
        for name, open_platform in registered("register_channels").items():
            with self._isolated(f"The channel {name}"):
                if platform := open_platform(self.config, self.credentials):
                    # An unchanged platform keeps its socket and its caches.
                    same = name in open_now and open_now[name].identity == platform.identity
                    yield name, open_now[name] if same else platform

    def _open_model(self, settings: config.ModelConfig, *keys: str) -> Model | None:
        with self._isolated(f"The model provider {settings.provider}"):
            provider = self._choose("register_providers", settings.provider, *keys, "provider")
            model: Model | None = provider(settings, self.credentials)
            return Timed(model, settings.timeout) if model else None
        return _NoModel(self.left_out[-1])

    def _choose(self, hook: str, choice: str, *keys: str) -> Any:
        self._chosen.add(choice)
        return registry.choose(hook, choice, self.locate(*keys))

    @contextmanager
    def _isolated(self, part: str, *, unconfigured: bool = False) -> Iterator[None]:
        """A plugin's fault costs only its own part. A fault in the configuration is raised."""
        try:
            yield
        except NotRegistered as error:
            if error.name not in self._chosen_before and not registry.might_add(error.name):
                raise
            self.left_out.append(f"{part} is left out: the plugin that adds '{error.name}' is off, broken or gone.")
        except Exception as error:
            if isinstance(error, MurphError) and not isinstance(error, PluginError) and not unconfigured:
                raise
            logger.error("%s is left out. %s", part, error, exc_info=not isinstance(error, MurphError))
            self.left_out.append(f"{part} is left out. {mask(str(error))}")


class _NoModel:
    """Stands for a provider that is left out. Falling back to local answers would skip its screening."""

    def __init__(self, why: str) -> None:
        self._why = why

    def warm_up(self) -> None:
        pass

    def complete(self, request: Request[Answer]) -> Answer:
        raise ServiceError(self._why, retry=False)


class _Latest:
    """Follows the files on disk and the plugins. A broken edit leaves the last good configuration in force."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._stamp: object = None
        self._runtime: Runtime | None = None
        self._retry_at = 0.0
        self.problem = ""

    def get(self) -> Runtime:
        stamp = _stamp(config.path()), _stamp(credentials.path()), registry.catalogue()
        with self._lock:
            if self._runtime is None:
                self._runtime, self._stamp = Runtime(config.read_document()), stamp
            elif stamp != self._stamp or (self.problem and time.monotonic() > self._retry_at):
                self._stamp, self._retry_at, began = stamp, math.inf, time.monotonic()
                self._runtime = self._refreshed(self._runtime)
                # Every run waits on this lock, so a file that is slow to refuse is tried less often.
                self._retry_at = time.monotonic() + RETRY_SECONDS * (1 + 100 * (time.monotonic() - began))
            return self._runtime

    def _refreshed(self, last: Runtime) -> Runtime:
        try:
            if (document := config.read_document()) is None and last._document is not None:
                time.sleep(SAVE_SECONDS)
                document = config.read_document()
            edited = Runtime(document, last)
            for check in CHECKS:
                check(edited)
        except Exception as error:
            if str(error) != self.problem:
                logger.error(
                    "Keeping the last good configuration. %s", error, exc_info=not isinstance(error, MurphError)
                )
            self.problem = str(error) or type(error).__name__
        else:
            self.problem = ""
            return edited
        # A plugin that was turned off must go, whatever the state of the files.
        with suppress(MurphError):
            if last._catalogue is not registry.catalogue():
                return Runtime(last._document, last, last.credentials)
        return last


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


_latest = _Latest()
_held: ContextVar[Runtime | None] = ContextVar("runtime", default=None)


def current() -> Runtime:
    return _held.get() or _latest.get()


@contextmanager
def held() -> Iterator[None]:
    """Inside the block, `current` gives one snapshot, and does not look at the files again."""
    before = _held.set(current())
    try:
        yield
    finally:
        _held.reset(before)


def problem() -> str:
    """Why the files on disk are not in force, or an empty string."""
    _latest.get()
    return _latest.problem


def faults() -> list[str]:
    """What is wrong with plugins, and what Murph is going without because of it."""
    return [*registry.faults(), *current().left_out]
