from typing import Annotated

import typer

from integrations.host import config
from integrations.host.files import parse_yaml
from integrations.runtime import configuring
from murph_site.cli import output
from murph_site.cli.output import tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="config", help="Read and change config.yaml, keeping its comments.", no_args_is_help=True)

Key = Annotated[str, typer.Argument(help="With dots, such as model.timeout.")]


@app.command()
def show() -> None:
    """Print the settings in force, defaults included, as JSON."""
    output.print_json(config.load().model_dump(mode="json"))


@app.command("set")
def set_key(key: Key, value: Annotated[str, typer.Argument(help="As YAML: 30, text, or [a, b].")]) -> None:
    """Change one key. A change that would stop Murph is refused."""
    _change(key, parse_yaml(value, "The value"))


@app.command()
def unset(key: Key) -> None:
    """Remove one key, so that its default holds."""
    _change(key, None)


def _change(key: str, value: object) -> None:
    start(checked=False)
    configuring.change({key: value}, by=BY)
    tell(f"Saved. Still to do: {problem}" if (problem := configuring.problem()) else "Saved.")
