"""A source named by where it is. The demo needs this before Django is set up."""

import re


def source_at(place: str) -> dict[str, str]:
    """The options for a web address, or else a folder."""
    return {"kind": "website", "url": place} if re.match(r"(?i)https?://", place) else {"kind": "folder", "path": place}
