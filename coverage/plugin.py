from pathlib import Path

from coverage.policy import library, profiles
from coverage.sessions.web_channel import Web
from coverage.skills import files as skill_files
from coverage.sources import chat_history, handover_notes
from integrations.channels.base import OpenPlatform
from integrations.errors import MurphError, NotFound
from integrations.plugins import hookimpl, registry
from integrations.runtime import runtime
from integrations.sources.base import SourceKind, SourceOptions


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"web": lambda config, credentials: Web()}


@hookimpl
def register_profiles() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("policy").glob("shipped/*.yaml")}


@hookimpl
def register_skills() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("skills").glob("shipped/*.md")}


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    notes = SourceKind(SourceOptions, lambda name, *_: handover_notes.HandoverNotes(name), standing=True)
    return {handover_notes.NAME: notes, "chat": chat_history.KIND}


def _check_configured_profile(edited: runtime.Runtime) -> None:
    try:
        profiles.check_exists(edited.config.policy.profile)
    except NotFound as error:
        raise MurphError(f"{edited.locate('policy', 'profile')}: {error}") from error


runtime.CHECKS.append(_check_configured_profile)
registry.FILE_CHECKS["register_profiles"] = library.read
registry.FILE_CHECKS["register_skills"] = skill_files.read
