"""What Murph says, as Block Kit."""

import json
import re
from collections.abc import Iterator

from integrations.channels.base import Button, Form, Link, Outgoing
from integrations.channels.fitting import fit, size
from integrations.channels.slack import mrkdwn
from integrations.channels.slack.api import Json

SECTION_CHARACTERS = 3000
# `chat.update` refuses a longer `text`. People read the blocks, and see `text` in notifications.
TEXT_BYTES = 4000
# Slack refuses a message whose blocks, as JSON, pass about 13,000 characters. It documents no figure.
BLOCKS_CHARACTERS = 11_000
MARKER, PART = "murph_post", "murph_part"
FIELD = "text"


def render(message: Outgoing) -> Json:
    return _message(_parts(message.text), [*_trimmings(message)], MARKER, message.marker)


def in_parts(message: Outgoing) -> list[Json]:
    """A post's messages, nearly always one. The marker is on the last, so finding it shows that all are there."""
    whole = render(message)
    if size(json.dumps(whole["blocks"], ensure_ascii=False)) <= BLOCKS_CHARACTERS:
        return [whole]
    *earlier, last = _parts(message.text)
    parts = [_message([text], [], PART, message.marker) for text in earlier]
    return [*parts, _message([last], [*_trimmings(message)], MARKER, message.marker)]


def _message(texts: list[str], trimmings: list[Json], kind: str, marker: str) -> Json:
    blocks = [*map(_section, texts), *trimmings]
    blocks[0]["block_id"] = f"{kind}:{marker}"
    return {
        "text": _fallback(texts[0]),
        "blocks": blocks,
        "metadata": {"event_type": kind, "event_payload": {"id": marker}},
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }


def marker_of(message: Json) -> str:
    return _mark(message, MARKER)


def part_of(message: Json) -> str:
    """The marker of the post that this is an earlier part of."""
    return _mark(message, PART)


def _mark(message: Json, kind: str) -> str:
    """The marker travels twice, since an app may be unable to read metadata back."""
    metadata = message.get("metadata") or {}
    if metadata.get("event_type") == kind:
        return str(metadata["event_payload"]["id"])
    name, _, marker = (message.get("blocks") or [{}])[0].get("block_id", "").partition(":")
    return str(marker) if name == kind else ""


def answer(text: str) -> Json:
    parts = _parts(text)
    return {"text": _fallback(parts[0]), "blocks": [*map(_section, parts)]}


def modal(form: Form) -> Json:
    box = {"type": "plain_text_input", "action_id": FIELD, "multiline": True}
    box |= {"initial_value": form.text} if form.text else {}
    return {
        "type": "modal",
        "callback_id": form.action,
        "private_metadata": form.value,
        "title": _plain(form.title),
        "submit": _plain("Send"),
        "blocks": [{"type": "input", "block_id": FIELD, "label": _plain("Reply"), "element": box}],
    }


def _parts(markdown: str) -> list[str]:
    # Slack refuses an empty section, and some Markdown renders as nothing.
    return fit(mrkdwn.from_markdown(markdown).strip() or mrkdwn.escape(markdown), SECTION_CHARACTERS)


def _fallback(text: str) -> str:
    cut = text.encode()[:TEXT_BYTES].decode(errors="ignore")
    return text if cut == text else re.sub(r"(?:<[^<>]*|&\w*)$", "", cut)


def _trimmings(message: Outgoing) -> Iterator[Json]:
    lines = [f"[{number}] {_link(link)}" for number, link in enumerate(message.sources, 1)]
    lines += [*map(_link, message.links), mrkdwn.escape(message.footer)]
    if small_print := "\n".join(filter(None, lines)):
        yield {"type": "context", "elements": [*map(_text, fit(small_print, SECTION_CHARACTERS)[:10])]}
    if message.buttons:
        yield {"type": "actions", "elements": [*map(_button, message.buttons)]}


def _button(button: Button) -> Json:
    element = {"type": "button", "text": _plain(button.label), "action_id": button.action, "value": button.value}
    return element | {"style": "primary"} if button.primary else element


def _section(text: str) -> Json:
    return {"type": "section", "text": _text(text)}


def _text(text: str) -> Json:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text}


def _link(link: Link) -> str:
    label = mrkdwn.escape(" ".join(link.label[:200].split()))
    return f"<{mrkdwn.target(link.url)}|{label}>" if link.url and link.url.startswith(("https:", "http:")) else label
