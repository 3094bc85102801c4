from pathlib import Path

from coverage import handover_notes
from coverage.web_channel import Web
from integrations.channels.base import OpenPlatform
from integrations.plugins import hookimpl
from integrations.sources.base import SourceKind, SourceOptions


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"web": lambda config, credentials: Web()}


@hookimpl
def register_profiles() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("policy").glob("shipped/*.yaml")}


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    notes = SourceKind(SourceOptions, lambda name, *_: handover_notes.HandoverNotes(name), standing=True)
    return {handover_notes.NAME: notes}
