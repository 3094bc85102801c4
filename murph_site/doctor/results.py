from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from integrations.errors import MurphError
from integrations.text.secrets import mask


@dataclass(frozen=True)
class CheckResult:
    # A note is worth knowing, and may be just what the operator wants.
    state: Literal["ok", "note", "fault"]
    subject: str
    text: str


def tried(subject: str, test: Callable[[], str]) -> CheckResult:
    try:
        return CheckResult("ok", subject, mask(test()))
    except MurphError as error:
        return CheckResult("fault", subject, mask(str(error)))
