from pathlib import Path

from coverage.web_channel import Web
from integrations.channels.base import OpenPlatform
from integrations.plugins import hookimpl


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"web": lambda config, credentials: Web()}


@hookimpl
def register_profiles() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).with_name("policy").glob("shipped/*.yaml")}
