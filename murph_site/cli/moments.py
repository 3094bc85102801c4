import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from integrations.errors import MurphError

Since = Annotated[str | None, typer.Option(help="Such as 2h, 7d, 2027-01-31 or 2027-01-31T09:00Z.")]
Until = Annotated[str | None, typer.Option(help="Written like --since.")]

UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def past(text: str | None) -> datetime | None:
    """The moment that was typed: so long ago, or a date and time, which is this machine's if it has no offset."""
    if text is None:
        return None
    try:
        if ago := re.fullmatch(r"(\d+) ?([mhdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{UNITS[ago[2]]: int(ago[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise MurphError(f"'{text}' is not a time. Write 2h, 7d, 2027-01-31 or 2027-01-31T09:00Z.") from error
