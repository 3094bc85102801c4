"""`murph doctor --live`: finds the channel and a person to notify, and tries them for real."""

from collections.abc import Iterator

from coverage.models import ChatAccount
from integrations.channels import checkup, live_check, names
from integrations.errors import MurphError, NotFound
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.doctor.results import CheckResult


def findings(runtime: Runtime, channel: str, person: str) -> Iterator[CheckResult]:
    try:
        workspace, key = _find(runtime, channel)
        actor = names.resolve(workspace, names.Kind.PERSON, person) if person else _linked(workspace)
    except MurphError as error:
        yield CheckResult("fault", "channel and person", mask(str(error)))
        return
    for result in live_check.try_channel(runtime.platform(workspace), workspace, key, actor):
        whom = f"To {names.person(workspace, actor)}. " if result.step == "private notice" else ""
        yield CheckResult("ok" if result.passed else "fault", result.step, whom + mask(result.text))
    if not actor:
        yield CheckResult("note", "private notice", "Not tried. Add --to with your name or id in that workspace.")


def _find(runtime: Runtime, typed: str) -> tuple[str, str]:
    """The workspace and id of a channel, from its id or its name."""
    connected = [name for name in checkup.PLATFORMS if name in runtime.platforms]
    if not connected:
        raise MurphError("No chat platform is connected. Run: murph setup slack, or murph setup discord")
    diagnoses = [checkup.diagnose(name, runtime.config, runtime.credentials, {}) for name in connected]
    wanted = typed.strip().removeprefix("#").casefold()
    found = [
        (workspace, channel)
        for diagnosis in diagnoses
        for workspace in diagnosis.workspaces
        for channel in workspace.channels
        if wanted in (channel.key.casefold(), channel.name.casefold())
    ]
    if not found:
        problems = " ".join(problem for diagnosis in diagnoses for problem in diagnosis.problems)
        raise NotFound(f"Murph sees no channel '{typed}'. {problems or 'If it is private, add Murph to it.'}")
    if len({channel.key for _, channel in found}) > 1:
        choices = " or ".join(f"{channel.key} in {workspace.name}" for workspace, channel in found)
        raise MurphError(f"Several channels have that name. Give the id: {choices}.")
    return found[0][0].key, found[0][1].key


def _linked(workspace: str) -> str:
    accounts = ChatAccount.objects.filter(workspace=workspace, user__is_active=True)
    return accounts.order_by("-user__is_superuser", "pk").values_list("actor", flat=True).first() or ""
