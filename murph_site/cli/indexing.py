"""Indexing from a terminal, with progress."""

from collections.abc import Sequence

from integrations.errors import MurphError
from integrations.index import sync as index
from integrations.models import SourceStatus
from murph_site.cli import output
from murph_site.cli.output import tell


def sync_all() -> None:
    index.follow_config()
    if not (names := list(index.indexed_sources())):
        tell("There is nothing to index. Run: murph setup sources")
    sync_named(names)


def sync_named(names: Sequence[str]) -> None:
    statuses = [_sync(name) for name in names]
    if errors := [f"{status.name}: {status.error}" for status in statuses if status.error]:
        raise MurphError("\n".join(errors))


def _sync(name: str) -> SourceStatus:
    with output.progress(name) as advance:
        status = index.sync(name, advance)
    for problem in status.unreadable:
        tell(output.harmless(f"{name}: skipped. {problem}"))
    tell(f"{name}: {status.documents} documents indexed.")
    return status
