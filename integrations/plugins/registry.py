from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import Any

import pluggy
from django.conf import settings

from integrations.plugins import hooks

BUILT_IN_PACKAGES = ("integrations.channels", "integrations.sources", "integrations.providers")


def registered(hook: str) -> dict[str, Any]:
    """Everything that one of the `register_*` hooks adds."""
    return {name: part for parts in getattr(_manager().hook, hook)() for name, part in parts.items()}


@cache
def _manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("murph")
    manager.add_hookspecs(hooks)
    for name in _built_in_modules():
        manager.register(import_module(name))
    return manager


def _built_in_modules() -> Iterator[str]:
    """These load at every start, so they import their SDKs on first use."""
    for package in BUILT_IN_PACKAGES:
        yield from (found.name for found in iter_modules(import_module(package).__path__, f"{package}."))
    yield from (f"{app}.plugin" for app in settings.MURPH_APPS if find_spec(f"{app}.plugin"))
