"""What a person does with plugins, from the admin or the command line. Enabling or checking one runs its code."""

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import NotFound
from integrations.host.files import suggest
from integrations.plugins import folder, loading, registry
from integrations.plugins.faults import Origin


def check(name: str) -> list[str]:
    """Load a plugin, on or off, without putting it to use. Returns what it adds, or raises `MurphError`."""
    return registry.describe(registry.try_out(_origin(name)))


def enable(name: str, *, by: str) -> None:
    check(name)
    _switch(name, by, enabled=True)


def disable(name: str, *, by: str) -> None:
    _origin(name)
    _switch(name, by, enabled=False)


def reload(*, by: str) -> None:
    """Every process loads every plugin again, and finds newly installed packages."""
    with write():
        audit.record(by, "reloaded", "Plugins")
        folder.ask_for_reload()
    registry.look_again()


def _switch(name: str, by: str, *, enabled: bool) -> None:
    with write():
        audit.record(by, "enabled plugin" if enabled else "disabled plugin", name)
        folder.set_enabled(name, enabled=enabled)
    registry.look_again()


def _origin(name: str) -> Origin:
    if name not in (found := loading.discover()):
        raise NotFound(f"There is no plugin named '{name}'. {suggest(name, list(found))}")
    return found[name]
