from integrations.errors import MurphError
from integrations.text.words import storable


def required(reason: str) -> str:
    if not (reason := storable(reason).strip()):
        raise MurphError("Give a reason. It goes in the audit log.")
    return reason
