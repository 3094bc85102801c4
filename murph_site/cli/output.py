"""Tables for people, and JSON for scripts. Whatever a cell holds is shown as text."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from integrations.index.progress import Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Limit = Annotated[int, typer.Option(min=1, max=100_000, help="The most rows to show.")]
Row = Mapping[str, Any]

COLOURS = {
    **dict.fromkeys(["ok", "sent", "active", "running", "delivered"], "green"),
    **dict.fromkeys(["note", "queued", "upcoming", "paused", "retrying"], "yellow"),
    **dict.fromkeys(["fault", "failed", "blocked"], "red"),
}
# A terminal obeys these, and chat text may hold them.
_CONTROL = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Quotes:
    """A cell of texts, each indented under its speaker or source, so that none can pass for another's."""

    items: Sequence[tuple[str, str]]

    def __rich__(self) -> "RenderableType":
        from rich.console import Group
        from rich.padding import Padding
        from rich.text import Text

        parts: list[RenderableType] = []
        for heading, text in self.items:
            parts += [Text(harmless(" ".join(heading.split())), "cyan"), Padding.indent(Text(harmless(text)), 4)]
        return Group(*parts)


def table(rows: Sequence[Row], as_json: bool, *, empty: str = "There are none.") -> None:
    if as_json:
        return print_json(list(rows))
    if not rows:
        return typer.echo(empty, err=True)
    from rich.table import Table

    shown = Table(*(name.replace("_", " ") for name in rows[0]), box=None, pad_edge=False)
    for column in shown.columns:
        column.overflow = "fold"
    for row in rows:
        shown.add_row(*map(_cell, row.values()))
    return console().print(shown)


def record(row: Row, as_json: bool) -> None:
    if as_json:
        return print_json(row)
    from rich.table import Table

    shown = Table.grid(padding=(0, 2))
    shown.add_column(style="bold", no_wrap=True)
    shown.add_column(overflow="fold")
    for name, value in row.items():
        if value not in (None, "", [], Quotes([])):
            shown.add_row(name.replace("_", " "), _cell(value))
    return console().print(shown)


def tell(text: str) -> None:
    """Progress and advice go to standard error, so that a script reads only the result."""
    print(text, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(
        json.dumps(value, indent=2, default=lambda each: each.isoformat() if isinstance(each, datetime) else str(each))
    )


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def console() -> "Console":
    """Through a pipe nothing wraps, so that each row stays one line."""
    from rich.console import Console

    opened = Console(highlight=False, markup=False, emoji=False)
    if not opened.is_terminal:
        opened.width = 100_000
    return opened


@contextmanager
def progress(subject: str) -> Iterator["Progress"]:
    """A bar for each stage, on standard error, and only on a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    errors = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    stages: dict[str, TaskID] = {}
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bars:

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(f"{stage} {subject}")
            bars.update(stages[stage], completed=done, total=total or None)

        yield advance


def _cell(value: object) -> "RenderableType":
    from rich.text import Text

    if isinstance(value, Quotes):
        return value
    text = harmless(_words(value))
    return Text(text, COLOURS.get(text, ""))


def _words(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S %Z}"
        case list() | tuple():
            return ("\n" if any(isinstance(each, dict) for each in value) else ", ").join(map(_words, value))
        case dict():
            return "  ".join(f"{name}={_words(each)}" for name, each in value.items() if each not in (None, "", [], {}))
        case _:
            return str(value)
