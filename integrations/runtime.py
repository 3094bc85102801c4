"""A snapshot of the configuration and of all that it connects. A run keeps the one that it started with."""

import logging
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from integrations.channels.base import Platform
from integrations.errors import MurphError, ServiceError
from integrations.host import config, credentials
from integrations.host.files import locate, suggest, validate
from integrations.plugins.registry import registered
from integrations.providers.base import Model
from integrations.sources.base import Connection, Place, ReadTool

logger = logging.getLogger(__name__)


class Runtime:
    def __init__(
        self, document: Any, previous: "Runtime | None" = None, secrets: credentials.Credentials | None = None
    ) -> None:
        self._document = document
        self.config = validate(config.Config, document, config.NAME)
        self.credentials = secrets or credentials.Credentials()
        self.sources = {source.name: source for source in self._open_sources()}
        self.tools: dict[str, ReadTool] = registered("register_tools")
        self.platforms: dict[str, Platform] = dict(self._open_platforms(previous.platforms if previous else {}))
        provider = self._choose("register_providers", self.config.model.provider, "model", "provider")
        self._model: Model | None = provider(self.config.model, self.credentials)

    def model(self, purpose: str) -> Model | None:
        """The language model for `draft`, `screen` or `second_look`; None where Murph works locally."""
        return self._model

    def platform(self, workspace: str) -> Platform:
        name = workspace.partition(":")[0]
        if name not in self.platforms:
            raise ServiceError(f"The {name} channel is not connected. Add its credentials.", retry=False)
        return self.platforms[name]

    def sources_for(self, place: Place) -> dict[str, Connection]:
        return {name: source for name, source in self.sources.items() if source.options.allow(place)}

    def _open_sources(self) -> Iterator[Connection]:
        for name, kind in registered("register_sources").items():
            if kind.standing and name not in self.config.sources:
                yield kind.connect(name, kind.options(kind=name, public=True), self.credentials)
        for name, given in self.config.sources.items():
            kind = self._choose("register_sources", str(given.get("kind", "")), "sources", name, "kind")
            options = validate(kind.options, self._document, config.NAME, ("sources", name))
            yield kind.connect(name, options, self.credentials)

    def _open_platforms(self, open_now: dict[str, Platform]) -> Iterator[tuple[str, Platform]]:
        for name, open_platform in registered("register_channels").items():
            if platform := open_platform(self.config, self.credentials):
                # An unchanged platform keeps its socket and its caches.
                same = name in open_now and open_now[name].identity == platform.identity
                yield name, open_now[name] if same else platform

    def _choose(self, hook: str, choice: str, *keys: str) -> Any:
        choices = registered(hook)
        if choice not in choices:
            where = locate(self._document, config.NAME, keys)
            raise MurphError(f"{where}: '{choice}' is not known. {suggest(choice, list(choices))}")
        return choices[choice]


class _Latest:
    """Follows the files on disk. A broken edit leaves the last good runtime in force."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamp: object = None
        self._runtime: Runtime | None = None
        self.problem = ""

    def get(self) -> Runtime:
        stamp = _stamp(config.path()), _stamp(credentials.path())
        with self._lock:
            if self._runtime is None:
                self._runtime = Runtime(config.read_document())
            elif stamp != self._stamp:
                try:
                    self._runtime, self.problem = Runtime(config.read_document(), self._runtime), ""
                except MurphError as error:
                    self.problem = str(error)
                    logger.error("Keeping the last good configuration. %s", error)
            self._stamp = stamp
            return self._runtime


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


_latest = _Latest()


def current() -> Runtime:
    return _latest.get()


def problem() -> str:
    """Why the files on disk are not in force, or an empty string."""
    _latest.get()
    return _latest.problem
