"""Tries, in a real channel, each thing that Murph does there. It leaves no message behind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from uuid import uuid4

from integrations.channels.base import Address, Button, Editable, Outgoing, Platform, Readable
from integrations.errors import MurphError

FIRST = "Murph is testing its connection. This message will be edited and deleted."
SECOND = "Murph has edited this test message, and will now delete it."
NOTICE = "This is a test of Murph's private notices, from `murph doctor`. Nothing is wrong."


@dataclass(frozen=True)
class StepResult:
    step: str
    passed: bool
    text: str


def try_channel(platform: Platform, workspace: str, channel: str, person: str) -> Iterator[StepResult]:
    """Tries each kind of call in a channel; a private notice needs a `person`. Only a failed post ends it early."""
    trial = _Trial(platform, Address(workspace, channel, ""))
    yield (posted := _attempt("post", trial.post))
    if not posted.passed:
        return
    try:
        yield _attempt("read back", trial.read_back)
        yield _attempt("edit", trial.edit)
        if person:
            yield _attempt("private notice", lambda: trial.notify(person))
    finally:
        deleted = _attempt("delete", trial.delete)
    yield deleted


def _attempt(step: str, act: Callable[[], str]) -> StepResult:
    try:
        return StepResult(step, True, act())
    except MurphError as error:
        return StepResult(step, False, str(error))


class _Trial:
    def __init__(self, platform: Platform, address: Address) -> None:
        self._platform, self._address = platform, address
        # As a reply does, it has a button.
        self._message = Outgoing(FIRST, uuid4().hex, buttons=(Button("Test", "test", "test"),))
        self._keys: list[str] = []

    def post(self) -> str:
        self._keys.append(self._platform.post(self._address, self._message))
        return "Posted a test message."

    def read_back(self) -> str:
        if not isinstance(self._platform, Readable):
            raise MurphError("This platform cannot read a thread.")
        thread = self._platform.read_thread(replace(self._address, thread=self._keys[0]))
        if not any(message.marker == self._message.marker for message in thread):
            raise MurphError("Murph cannot find its own message by its marker, so a retry could post a reply twice.")
        return "Found the message by its marker."

    def edit(self) -> str:
        if not isinstance(self._platform, Editable):
            raise MurphError("This platform cannot edit a message.")
        self._keys[0] = self._platform.edit(self._address, self._keys[0], replace(self._message, text=SECOND))
        return "Edited the message."

    def notify(self, person: str) -> str:
        # Where the person takes no direct messages, Discord's lands in the channel, and is deleted too.
        self._keys.append(self._platform.post(self._address, Outgoing(NOTICE, uuid4().hex, private_to=person)))
        return "Sent. Check that it arrived, in the channel or as a direct message."

    def delete(self) -> str:
        try:
            for key in self._keys:
                self._platform.delete(self._address, key)
        except MurphError as error:
            raise MurphError(f"{error} Delete the test message by hand.") from error
        return "Deleted the message."
