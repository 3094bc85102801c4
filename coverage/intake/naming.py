"""Learns what the people and channels in a message are called. No platform is asked before an event is acknowledged."""

import logging
from collections.abc import Iterable

from coverage.models import Message
from integrations.channels import names
from integrations.channels.base import ChatMessage, Directory
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.jobs import outbox
from integrations.runtime import runtime

logger = logging.getLogger(__name__)

TOPIC = "message.unnamed"
# The workspace's listing names nearly everyone, so more than this many are made up.
LOOKED_UP = 5


def note_writer(incoming: ChatMessage, message: Message) -> None:
    workspace = incoming.address.workspace
    if message.deleted or message.from_murph:
        return
    if incoming.actor_names:
        names.remember(workspace, names.Kind.PERSON, {incoming.actor: incoming.actor_names})
    elif _tells_names(workspace) and not (
        message.from_bot or names.is_known(workspace, names.Kind.PERSON, message.actor)
    ):
        outbox.publish(TOPIC, message=message.pk)


def learn_writer(message_id: int) -> None:
    if message := Message.objects.filter(pk=message_id, deleted=False).select_related("channel").first():
        workspace = message.channel.workspace
        wanted = [(names.Kind.PERSON, message.actor), (names.Kind.CHANNEL, message.channel.key)]
        _learn(workspace, [each for each in wanted if not names.is_known(workspace, *each)])


def spell_out(workspace: str, messages: Iterable[Message]) -> None:
    """Put names in place of the ids that intake could not name. That is no edit, and makes no draft stale."""
    if not _tells_names(workspace):
        return
    for message in messages:
        _learn(workspace, names.unnamed_in(workspace, message.text)[:LOOKED_UP])
        if (spelled := names.spell(workspace, message.text)) != message.text:
            with write():
                Message.objects.filter(pk=message.pk, text=message.text).update(text=spelled)
            message.text = spelled


def _tells_names(workspace: str) -> bool:
    return isinstance(runtime.current().platforms.get(workspace.partition(":")[0]), Directory)


def _learn(workspace: str, wanted: list[tuple[names.Kind, str]]) -> None:
    """An id will do where a name cannot be had."""
    for kind, key in wanted:
        try:
            if isinstance(platform := runtime.current().platform(workspace), Directory):
                platform.learn_name(workspace, kind, key)
        except MurphError as error:
            logger.info("Could not learn the name of %s: %s", key, error)
