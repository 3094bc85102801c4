"""Stands between Murph and a plugin's parts: what they raise or wrongly return becomes a reported `PluginError`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from integrations.channels.base import ChannelInfo, ChatMessage, UncertainPost
from integrations.errors import MurphError
from integrations.plugins.faults import Origin, PluginError
from integrations.sources.base import Document, Evidence, ReadTool, SourceKind

# What the object that each hook's factory opens must have.
NEEDS = {
    "register_channels": ("identity", "post", "delete"),
    "register_sources": ("check",),
    "register_providers": ("complete", "warm_up"),
}
# What a call must return, by hook and method. A list stands for a list of its one type.
RETURNS: dict[str, dict[str, Any]] = {
    "register_channels": {"post": str, "describe": ChannelInfo, "read_thread": [ChatMessage]},
    "register_sources": {
        "check": str,
        "read": Document | None,
        "search": [Evidence],
        "find": [str],
        "references": [str],
    },
    "register_tools": {"read": [Document]},
    "register_providers": {"complete": BaseModel},
    "register_search_backends": {"call": [str]},
    "register_fetch_backends": {"call": Document},
}


class _Opened:
    """An object of a plugin's, with each of its public methods guarded."""

    def __init__(self, inner: object, methods: dict[str, Any]) -> None:
        self._inner = inner
        # Real attributes, because a protocol check does not ask `__getattr__`.
        vars(self).update(methods)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


@dataclass(frozen=True)
class Guard:
    origin: Origin
    hook: str

    def part(self, part: Any) -> Any:
        if isinstance(part, SourceKind):
            return replace(part, open=self._factory(part.open))
        if isinstance(part, ReadTool):
            return replace(part, read=replace(self, hook="register_tools")._method("read", part.read))
        return self._factory(part) if callable(part) else part

    def _factory(self, factory: Callable[..., Any]) -> Callable[..., Any]:
        def open_guarded(*args: Any) -> Any:
            try:
                return self._opened(factory(*args))
            except (Exception, SystemExit) as error:
                raise PluginError(f"The plugin {self.origin.name} failed: {self.origin.explain(error)}") from error

        return open_guarded

    def _opened(self, inner: Any) -> Any:
        if self.hook not in NEEDS:
            return self._method("call", inner)
        if inner is None and self.hook != "register_sources":
            return None
        if missing := [name for name in NEEDS[self.hook] if not hasattr(inner, name)]:
            raise MurphError(f"{type(inner).__name__} needs {' and '.join(missing)}.")
        names = (name for name in dir(inner) if name[0] != "_")
        plain = (name for name in names if not isinstance(inspect.getattr_static(inner, name, None), property))
        methods = {name: self._method(name, found) for name in plain if callable(found := getattr(inner, name, None))}
        # With new code, a channel connects again though its settings are the same.
        return _Opened(inner, methods | {"identity": (self.origin.version, getattr(inner, "identity", None))})

    def _method(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*args: Any, **options: Any) -> Any:
            with self._blame(name):
                return self._checked(name, method(*args, **options))

        return guarded

    def _checked(self, name: str, result: Any) -> Any:
        wanted = RETURNS.get(self.hook, {}).get(name, object)
        if isinstance(wanted, list):
            result = list(result) if isinstance(result, Iterator) else result
            if not (isinstance(result, Sequence) and all(isinstance(each, wanted[0]) for each in result)):
                raise TypeError(f"it must return a list of {wanted[0].__name__}")
        elif not isinstance(result, wanted):
            raise TypeError(f"it must return {getattr(wanted, '__name__', wanted)}, not {type(result).__name__}")
        if name == "tools" and isinstance(result, Mapping):
            return {key: self.part(tool) for key, tool in result.items()}
        return self._items(name, result) if isinstance(result, Iterator) else result

    def _items(self, name: str, items: Iterator[Any]) -> Iterator[Any]:
        with self._blame(name):
            yield from items

    @contextmanager
    def _blame(self, name: str) -> Iterator[None]:
        try:
            yield
        except MurphError:
            raise
        except (Exception, SystemExit) as error:
            self.origin.record(fault := f"{name} failed with {self.origin.explain(error)}")
            message = f"In the plugin {self.origin.name}, {fault}"
            # The post may have gone out, so a person looks before it is sent again.
            raise (UncertainPost(message, retry=False) if name == "post" else PluginError(message)) from error
