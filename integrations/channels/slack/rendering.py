"""An outgoing message as Block Kit."""

import html
from collections.abc import Iterator
from urllib.parse import quote

from integrations.channels.base import Link, Outgoing
from integrations.channels.slack.api import Json

SECTION_CHARACTERS = 3000
MARKER = "murph_post"


def render(message: Outgoing) -> Json:
    blocks = [{"type": "section", "text": _text(part)} for part in _sections(message.text)]
    notification = next(_sections(message.text))
    if message.sources:
        sources = [_text(f"[{number}] {_link(link)}") for number, link in enumerate(message.sources[:10], 1)]
        return _message(message, notification, [*blocks, {"type": "context", "elements": sources}])
    return _message(message, notification, list(blocks))


def marker_of(message: Json) -> str:
    """The marker travels twice, since an app may be unable to read metadata back."""
    metadata = message.get("metadata") or {}
    if metadata.get("event_type") == MARKER:
        return str(metadata["event_payload"]["id"])
    name, _, marker = (message.get("blocks") or [{}])[0].get("block_id", "").partition(":")
    return str(marker) if name == MARKER else ""


def _message(message: Outgoing, notification: str, blocks: list[Json]) -> Json:
    return {
        "text": notification,
        "blocks": [blocks[0] | {"block_id": f"{MARKER}:{message.marker}"}, *blocks[1:]],
        "metadata": {"event_type": MARKER, "event_payload": {"id": message.marker}},
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }


def _sections(text: str) -> Iterator[str]:
    """Escaped, and cut to Slack's limit without splitting an entity."""
    section = ""
    for character in map(_escape, text):
        if len(section) + len(character) > SECTION_CHARACTERS:
            yield section
            section = ""
        section += character
    yield section


def _text(mrkdwn: str) -> Json:
    return {"type": "mrkdwn", "text": mrkdwn, "verbatim": True}


def _link(link: Link) -> str:
    label = _escape(link.label[:200])
    return f"<{_escape(quote(link.url, safe='%/:?#&=@+,;'))}|{label}>" if link.url else label


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
