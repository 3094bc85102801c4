"""Changing `config.yaml` and `.credentials`. The admin, the CLI and Murph Agent all come here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError
from integrations.host import config, credentials, home
from integrations.host.editing import Changes, edit
from integrations.host.files import parse_yaml, read_text
from integrations.runtime.runtime import CHECKS, Runtime

# By name. None removes the secret.
Secrets = Mapping[str, str | None]


@dataclass(frozen=True)
class PendingChange:
    """A change that is not yet written."""

    changes: Changes
    secrets: Secrets
    before: str
    after: str

    def runtime(self) -> Runtime:
        """Murph as it would be, to test connections with. Raises if it would not start."""
        opened = Runtime(parse_yaml(self.after, config.NAME), secrets=credentials.Credentials(self.secrets))
        for check in CHECKS:
            check(opened)
        return opened

    def check(self) -> None:
        """Refuses what would stop a working Murph. One that is already broken may be fixed a key at a time."""
        try:
            self.runtime()
        except MurphError:
            if not problem():
                raise


def change(changes: Changes, secrets: Secrets | None = None, *, by: str) -> None:
    with home.lock("config"):
        proposal = propose(changes, secrets)
        proposal.check()
        _write(proposal, by)


def propose(changes: Changes, secrets: Secrets | None = None) -> PendingChange:
    before = config_text()
    after = edit(before, changes, config.NAME) if changes else before
    cleaned = {name: credentials.clean(name, secret) for name, secret in (secrets or {}).items()}
    return PendingChange(changes, cleaned, before, after)


def commit(proposal: PendingChange, *, by: str) -> None:
    with home.lock("config"):
        if config_text() != proposal.before:
            raise Conflict(f"{config.NAME} was changed meanwhile, so nothing was saved. Try again.")
        _write(proposal, by)


def problem() -> str:
    """Why Murph would not start from the files as they are, or an empty string."""
    try:
        propose({}).runtime()
    except MurphError as error:
        return str(error)
    return ""


def written(section: str) -> Mapping[Any, Any]:
    """A section as it stands in the file, which need not be valid."""
    document = config.read_document()
    return part if isinstance(document, dict) and isinstance(part := document.get(section), dict) else {}


def config_text() -> str:
    return read_text(config.path()) if config.path().exists() else ""


def _write(proposal: PendingChange, by: str) -> None:
    # The audit log gets names only: a value may be a secret.
    with write(durable=True):
        if proposal.secrets:
            audit.record(by, "changed credentials", ", ".join(proposal.secrets))
            credentials.store(proposal.secrets)
        if proposal.after != proposal.before:
            audit.record(by, "changed configuration", ", ".join(proposal.changes))
            home.write_private(config.path().resolve(), proposal.after)
