"""The `murph` command. Each module under `commands` has an `app`, and imports Django only when it runs."""

import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import typer

from integrations.errors import MurphError
from murph_site.cli import commands

app = typer.Typer(
    help="Murph covers a team's chat channels while people are away.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    # Loading Rich would more than double the time that help takes.
    rich_markup_mode=None,
    context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
)
for module in iter_modules(commands.__path__, f"{commands.__name__}."):
    app.add_typer(import_module(module.name).app)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack characters that a document has.
    try:
        app()
    except MurphError as error:
        sys.exit(str(error))
