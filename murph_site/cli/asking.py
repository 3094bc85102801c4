"""Questions go to standard error. With nobody to answer them, a command says so."""

import os
import sys
from collections.abc import Sequence

import typer

from integrations.errors import MurphError
from integrations.host import credentials
from murph_site.cli.output import tell


def text(question: str, default: str = "", *, hidden: bool = False) -> str:
    try:
        hide = hidden and sys.stdin.isatty()
        return str(typer.prompt(question, default, hide_input=hide, show_default=bool(default), err=True)).strip()
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise MurphError(f"\nNobody answered '{question}'. In a script, give the options that --help lists.") from None


def choice(question: str, choices: Sequence[str], default: str) -> str:
    while (answer := text(f"{question} ({', '.join(choices)})", default)) not in choices:
        tell(f"'{answer}' is not one of those.")
    return answer


def yes(question: str) -> bool:
    return text(f"{question} [y/N]").lower() in ("y", "yes")


def secret(name: str, *, ask: bool) -> str:
    """A secret from its variable, or else typed. Never an argument, which `ps` and the shell's history would keep."""
    if (given := os.environ.get(name, "")) or not ask:
        return given
    return text(f"{name}{' (Enter keeps the stored one)' if name in credentials.stored() else ''}", hidden=True)
