"""What Murph says, as the bodies of Discord messages. Discord shows Markdown by itself."""

import re
from urllib.parse import quote

from discord import ButtonStyle, ComponentType, TextStyle
from discord.utils import escape_markdown

from integrations.channels.base import Button, Form, Link, Outgoing
from integrations.channels.discord.api import Json
from integrations.channels.fitting import FENCE, fit

CHARACTERS = 2000
NO_EMBEDS = 1 << 2
# Starts the id of a button that is answered with a form.
OPENS_FORM = "?"

# Discord shows a lone ">" as it is, and ends the quote there, even inside a code block.
_EMPTY_QUOTED_LINE = re.compile(r"^>$", re.MULTILINE)
_MASKED_LINK = re.compile(r"\]\((?=\s*<?\w+:/)")


def render(message: Outgoing) -> list[Json]:
    """The buttons, which carry the marker, are on the last part. So finding it shows that every part is there."""
    small_print = [f"[{number}] {_link(link)}" for number, link in enumerate(message.sources, 1)]
    small_print += [*map(_link, message.links), escape_markdown(message.footer)]
    text = _as_discord_reads(message.text)
    if message.text.count(FENCE) % 2:
        text += f"\n{FENCE}"
    parts = [_body(part) for part in fit("\n-# ".join([text, *filter(None, small_print)]), CHARACTERS)]
    if message.buttons:
        parts[-1]["components"] = [_row([_button(button, message.marker) for button in message.buttons])]
    return parts


def marker_of(message: Json) -> str:
    rows = message.get("components") or [{}]
    return str((rows[0].get("components") or [{}])[0].get("custom_id", "").rpartition("|")[2])


def answer(text: str) -> Json:
    return _body(fit(_as_discord_reads(text), CHARACTERS)[0])


def modal(form: Form) -> Json:
    box = {"type": ComponentType.text_input.value, "style": TextStyle.long.value, "custom_id": "text", "label": "Reply"}
    box |= {"value": form.text} if form.text else {}
    return {"custom_id": f"{form.action}|{form.value}|", "title": form.title, "components": [_row([box])]}


def _body(content: str) -> Json:
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": NO_EMBEDS, "components": []}


def _as_discord_reads(text: str) -> str:
    """A link in untrusted text shows where it goes, and a quote stays in one piece."""
    return _EMPTY_QUOTED_LINE.sub("> ", _MASKED_LINK.sub("] (", text))


def _row(components: list[Json]) -> Json:
    return {"type": ComponentType.action_row.value, "components": components}


def _button(button: Button, marker: str) -> Json:
    return {
        "type": ComponentType.button.value,
        "style": (ButtonStyle.primary if button.primary else ButtonStyle.secondary).value,
        "label": button.label,
        "custom_id": f"{OPENS_FORM if button.opens_form else ''}{button.action}|{button.value}|{marker}",
    }


def _link(link: Link) -> str:
    label = escape_markdown(" ".join(re.sub(r"[\[\]]", " ", link.label[:200]).split()))
    if link.url and link.url.startswith(("https:", "http:")):
        return f"[{label}](<{quote(link.url, safe='%/:?#&=@+,;')}>)"
    return label
