"""The `murph` command. Help comes from the table here, and a command's module loads only when it is called."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

from integrations.errors import MurphError
from murph_site import VERSION

# By the module under `commands` whose `app` holds them: each command, and its line in the help.
COMMANDS = {
    "demo": {"demo": "Try Murph on sample questions, in a throw-away home."},
    "setup": {"setup": "Set Murph up, step by step."},
    "doctor": {"doctor": "Test the set-up, and say how to fix what is wrong."},
    "serve": {
        "up": "Run all of Murph in one process.",
        "web": "Serve the admin, the API and Slack's HTTP events.",
        "worker": "Handle messages and post replies.",
        "scheduler": "Start the periodic tasks.",
        "ingress": "Hold the connections to Slack and Discord.",
    },
    "process": {
        "start": "Run Murph in the background.",
        "restart": "Stop Murph, and start it in the background.",
    },
    "status": {"status": "Show whether Murph runs, what it covers and what waits."},
    "running": {"stop": "Stop Murph.", "logs": "Show the log.", "open": "Open the admin in a browser."},
    "sessions": {"sessions": "Start, stop and pause coverage."},
    "teammates": {"teammates": "Say who gets what Murph cannot answer, and when."},
    "calendars": {"calendars": "Read time off, holidays and on-call rotas."},
    "review": {"review": "Approve, edit and reject the replies that wait."},
    "runs": {"runs": "See what became of each message, and why."},
    "failed": {"failed": "See and retry the jobs that ran out of tries."},
    "ask": {"ask": "Show what Murph would answer.", "eval": "Score Murph on your own questions."},
    "sources": {"sources": "Index and test sources."},
    "policy": {"policy": "Read, change and try policy profiles."},
    "agent": {"agent": "Ask Murph Agent about set-up, a run, policy or plugins."},
    "config": {"config": "Read and change config.yaml."},
    "credentials": {"credentials": "Store secrets."},
    "users": {"users": "Manage who may log in to the admin."},
    "token": {"token": "Make and revoke API tokens."},
    "webhooks": {"webhooks": "Tell other systems what Murph does."},
    "plugins": {"plugins": "Extend Murph with your own Python."},
    "audit": {"audit": "Show who changed or approved what, and when."},
    "erase": {"erase": "Erase one person's messages."},
    "backup": {"backup": "Save the database and the home's files.", "restore": "Go back to a backup."},
    "move_data": {"move-data": "Copy the SQLite database into PostgreSQL."},
}
WITHOUT_DJANGO = ("demo", "running")
# Loading Rich would more than double the time that help takes.
_PLAIN: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False}


def load(name: str) -> Any:
    """The command itself, with its options and subcommands."""
    module = next(module for module, names in COMMANDS.items() if name in names)
    if module not in WITHOUT_DJANGO:
        import_module("django").setup()
    holder = typer.Typer(**_PLAIN)
    holder.add_typer(import_module(f"murph_site.cli.commands.{module}").app)
    return get_group(holder).commands[name]


class _LazyGroup(TyperGroup):
    """Holds a placeholder for each command, which is enough for help, completion and suggestions."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name, help=line) for own in COMMANDS.values() for name, line in own.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, load(name) if name else None, rest


app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
    **_PLAIN,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"murph {VERSION}")
        raise typer.Exit


@app.callback()
def murph(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Murph covers a team's chat channels while people are away."""


def main() -> None:
    # Imports, migrations and parsers make many objects that last, and each collection would walk them again.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack characters that a document has.
    try:
        app()
    except MurphError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # The collections at exit would take a fifth of a short command's time.
