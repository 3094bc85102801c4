"""Whether Murph can work in each channel that it watches or covers. The platforms are asked."""

from collections.abc import Iterator, Mapping, Sequence

from coverage.connections import readiness
from coverage.intake import platform_state
from coverage.models import Channel
from coverage.sessions.scheduling import outlook
from integrations.channels import checkup
from integrations.channels.base import Audience
from integrations.db.database import write
from integrations.runtime.runtime import Runtime
from murph_site.doctor.results import CheckResult


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    wanted = outlook.channels()
    for name in checkup.PLATFORMS:
        yield from _platform(runtime, name, wanted)
    for workspace, keys in wanted.items() if runtime.config.sources else ():
        problems = (_without_sources(runtime, workspace, key) for key in keys)
        yield from (CheckResult("fault", "channel sources", problem) for problem in problems if problem)


def _platform(runtime: Runtime, name: str, wanted: Mapping[str, Sequence[str]]) -> Iterator[CheckResult]:
    if name not in runtime.platforms:
        if any(workspace.startswith(f"{name}:") for workspace in wanted):
            yield CheckResult("fault", name, f"It has channels to cover, but no token. Run: murph setup {name}")
        return
    diagnosis = checkup.diagnose(name, runtime.config, runtime.credentials, wanted)
    yield from (CheckResult("fault", name, problem) for problem in diagnosis.problems)
    yield from (CheckResult("note", name, note) for note in diagnosis.notes)
    if not diagnosis.problems:
        yield CheckResult("ok", name, ", ".join(f"{each.name} ({each.key})" for each in diagnosis.workspaces))


def _without_sources(runtime: Runtime, workspace: str, key: str) -> str:
    """A channel that its platform cannot describe has been reported with the platform."""
    if not (platform := runtime.platforms.get(workspace.partition(":")[0])):
        return ""
    with write():
        channel, _ = Channel.objects.get_or_create(workspace=workspace, key=key)
    place = platform_state.place(channel, platform, afresh=True)
    return "" if place.audience == Audience.UNKNOWN else readiness.without_sources(place)
