"""Setting a platform up, and finding what is wrong with one. Each built-in adapter has a `setup` module."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

from integrations.errors import MurphError
from integrations.host.config import Config
from integrations.host.credentials import Credentials

PLATFORMS = ("slack", "discord")


@dataclass(frozen=True)
class ChannelReport:
    key: str
    name: str
    # The invitation or permission that Murph lacks there.
    problem: str = ""


@dataclass(frozen=True)
class WorkspaceReport:
    key: str
    name: str
    channels: list[ChannelReport]


@dataclass
class Diagnosis:
    workspaces: list[WorkspaceReport] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # What Murph lacks, and works without.
    notes: list[str] = field(default_factory=list)


def setup_link(name: str, config: Config, credentials: Credentials) -> str:
    """The page that creates the Slack app, or invites the Discord bot."""
    return str(_setup(name).link(config, credentials))


def diagnose(
    name: str, config: Config, credentials: Credentials, wanted: Mapping[str, Sequence[str]] | None = None
) -> Diagnosis:
    """Tests the tokens and lists the channels. A channel's fault is a problem only if the channel is `wanted`."""
    diagnosis = Diagnosis()
    try:
        _setup(name).examine(config, credentials, diagnosis)
    except MurphError as error:
        diagnosis.problems.append(str(error))
    if diagnosis.workspaces:
        for workspace, channels in (config.watch if wanted is None else wanted).items():
            if workspace.startswith(f"{name}:"):
                diagnosis.problems += _problems_of(workspace, channels, diagnosis)
    return diagnosis


def _problems_of(workspace: str, wanted: Sequence[str], diagnosis: Diagnosis) -> Iterator[str]:
    if not (report := next((each for each in diagnosis.workspaces if each.key == workspace), None)):
        yield f"Murph is not in {workspace}. It is in: {', '.join(each.key for each in diagnosis.workspaces)}."
        return
    channels = {channel.key: channel for channel in report.channels}
    ids = {channel.name: channel.key for channel in report.channels}
    for key in wanted:
        if key in channels:
            yield from filter(None, [channels[key].problem])
        elif by_name := ids.get(key.removeprefix("#")):
            yield f"Write the id of {key}, which is {by_name}."
        else:
            yield f"Murph sees no channel {key} in {report.name}. Check the id. If it is private, add Murph to it."


def _setup(name: str) -> ModuleType:
    if name not in PLATFORMS:
        raise MurphError(f"'{name}' has no guided set-up. These do: {', '.join(PLATFORMS)}.")
    return import_module(f"integrations.channels.{name}.setup")
