"""Routes a click, a form or the command to its handler. An app adds handlers in its `subscribers` module."""

from collections.abc import Callable

from integrations.channels.base import Answer, Interaction
from integrations.errors import MurphError

Handler = Callable[[Interaction], Answer]

_handlers: dict[str, Handler] = {}


def register(action: str, handler: Handler) -> None:
    _handlers[action] = handler


def handle(interaction: Interaction) -> Answer:
    if interaction.action not in _handlers:
        return Answer("That button no longer works.", refused=True)
    try:
        return _handlers[interaction.action](interaction)
    except MurphError as error:
        return Answer(str(error), refused=True)
