"""An optional copy of the notes as Markdown, for people to read. Murph never reads it back."""

import textwrap
from itertools import groupby
from pathlib import Path

from coverage.models import Memory, Reach
from integrations.host import home
from integrations.runtime import runtime


def path() -> Path:
    return home.folder() / "memory.md"


def refresh() -> None:
    if runtime.current().config.memory.export:
        with home.lock("memory"):
            if (text := markdown()) != (path().read_text(encoding="utf-8") if path().exists() else None):
                home.write_private(path(), text)


def markdown() -> str:
    notes = sorted(Memory.objects.select_related("channel", "thread").order_by("pk"), key=_heading)
    parts = ["# Murph's memory", "A copy. To change a note, use the admin."]
    for heading, under in groupby(notes, _heading):
        parts += [f"## {heading}", "\n".join(map(_item, under))]
    return "\n\n".join(parts) + "\n"


def _heading(note: Memory) -> str:
    return " / ".join(str(part) for part in (note.workspace, note.channel, note.thread) if part)


def _item(note: Memory) -> str:
    widened = "" if note.reach == Reach.ORIGIN else f" ({note.get_reach_display()})"
    return f"- {textwrap.indent(note.text, '  ').strip()}{widened}"
