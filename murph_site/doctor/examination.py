from collections.abc import Iterator

from django.db import connection

from integrations.errors import MurphError
from integrations.runtime import configuring
from murph_site.doctor import connections, files, live, work
from murph_site.doctor.results import CheckResult, tried
from murph_site.runner import bootstrap


def examine(live_channel: str = "", person: str = "") -> Iterator[CheckResult]:
    """Each part needs the one before, so a broken database or configuration ends the examination."""
    yield from (found := list(files.findings()))
    yield (database := tried("database", _database))
    if database.state == "fault":
        return
    try:
        runtime = configuring.propose({}).runtime()
    except MurphError as error:
        if not any(str(error) == finding.text for finding in found):
            yield CheckResult("fault", "configuration", str(error))
        yield CheckResult(
            "note", "connections", "Not tested until that is fixed. A running Murph keeps its last good one."
        )
        return
    yield CheckResult("ok", "configuration", "Valid.")
    if live_channel:
        yield from live.findings(runtime, live_channel, person)
        return
    yield from connections.findings(runtime)
    yield from work.findings(runtime)


def _database() -> str:
    bootstrap.prepare_database()
    return f"{connection.display_name}, up to date."
