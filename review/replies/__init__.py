"""What a person may have Murph say."""

from coverage.grounding.support import missing_from
from coverage.models import Action, ActionKind
from integrations.errors import MurphError
from integrations.text.secrets import holds_secret
from integrations.text.words import storable

MAX_REPLY_CHARACTERS = 12_000


def tidied(typed: str) -> str:
    return storable(typed).replace("\r\n", "\n").strip()


def sendable(text: str) -> str:
    if not (text := tidied(text)):
        raise MurphError("The reply is empty. Write one, or reject it.")
    if len(text) > MAX_REPLY_CHARACTERS:
        raise MurphError(f"A reply may have {MAX_REPLY_CHARACTERS:,} characters; this has {len(text):,}.")
    if holds_secret(text):
        raise MurphError("The reply holds what looks like a credential. Take it out.")
    return text


def reword(action: Action, text: str) -> None:
    action.text = text
    action.revision += 1
    if action.kind == ActionKind.ABSTAIN:
        action.kind = ActionKind.REPLY
    # A source must not be cited for a figure that the reviewer changed.
    if missing_from("\n".join(citation.quote for citation in action.citations), text):
        action.citations = []
