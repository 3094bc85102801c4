"""Learns what the people and channels in a message are called. No platform is asked before an event is acknowledged."""

import logging
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import lru_cache, partial

from coverage.models import Message
from integrations.channels import names
from integrations.channels.base import ChatMessage, Directory
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.jobs import outbox
from integrations.runtime import runtime
from integrations.runtime.runtime import Runtime

logger = logging.getLogger(__name__)

TOPIC = "message.unnamed"
# The workspace's listing names nearly everyone, so more than this many are made up.
LOOKED_UP = 5
# Slack answers 100 look-ups a minute, and the check for guests, which holds up questions, needs them more.
# Past this, a writer is named by the workspace's next listing, or at their next message.
WRITERS_A_MINUTE = 30


def note_writer(incoming: ChatMessage, message: Message) -> None:
    workspace = incoming.address.workspace
    if message.deleted or message.from_murph:
        return
    if incoming.actor_names:
        names.remember(workspace, names.Kind.PERSON, {incoming.actor: incoming.actor_names})
    elif not message.from_bot and _tells_names(workspace):
        asked, now = _look_up_times(runtime.current())[workspace], time.monotonic()
        has_room = len(asked) < WRITERS_A_MINUTE or now - asked[0] > 60
        if has_room and not names.is_known(workspace, names.Kind.PERSON, message.actor):
            asked.append(now)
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


@lru_cache(maxsize=1)
def _look_up_times(connected: Runtime) -> dict[str, deque[float]]:
    """By workspace, in this process."""
    return defaultdict(partial(deque, maxlen=WRITERS_A_MINUTE))


def _learn(workspace: str, wanted: list[tuple[names.Kind, str]]) -> None:
    """An id will do where a name cannot be had."""
    for kind, key in wanted:
        try:
            if isinstance(platform := runtime.current().platform(workspace), Directory):
                platform.learn_name(workspace, kind, key)
        except MurphError as error:
            logger.info("Could not learn the name of %s: %s", key, error)
