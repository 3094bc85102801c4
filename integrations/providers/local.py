"""No language model and no key: the loop screens and quotes with the local encoders instead."""

from integrations.plugins import hookimpl
from integrations.providers.base import OpenModel


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"local": lambda config, credentials: None}
