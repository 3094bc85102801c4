from dataclasses import asdict
from typing import Annotated

import typer

from integrations.errors import MurphError
from integrations.plugins import folder, loading, managing, registry
from murph_site.cli.output import AsJson, table, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="plugins", help="Extend Murph with your own Python.", no_args_is_help=True)


@app.command()
def new(name: str) -> None:
    """Write a working plugin to start from, and print its folder. It is off until you enable it."""
    print(folder.create(name))
    tell(f"Edit it, then run: murph plugins enable {name}")


@app.command("list")
def list_plugins(as_json: AsJson = False) -> None:
    """Show each plugin, what it adds, and its last fault."""
    start(checked=False)
    rows = [asdict(status) for status in registry.statuses()]
    table(rows, as_json, empty="There are no plugins. Start one with: murph plugins new NAME")


@app.command()
def check(name: Annotated[str | None, typer.Argument(help="Left out: every plugin that is on.")] = None) -> None:
    """Load a plugin and test what it adds. This runs its code, even if it is off."""
    start(checked=False)
    faults = []
    for each in [name] if name else filter(folder.is_enabled, loading.discover()):
        try:
            print(f"{each} adds: {', '.join(managing.check(each))}")
        except MurphError as error:
            faults.append(f"{each}: {error}")
    if faults:
        raise MurphError("\n".join(faults))


@app.command()
def enable(name: str) -> None:
    """Check a plugin and turn it on. It can then do all that Murph's own code can."""
    start(checked=False)
    managing.enable(name, by=BY)
    tell(f"{name} is on.")


@app.command()
def disable(name: str) -> None:
    """Turn a plugin off."""
    start(checked=False)
    managing.disable(name, by=BY)
    tell(f"{name} is off.")


@app.command()
def reload() -> None:
    """Have every running process load its plugins again. Edits in the plugins folder need no reload."""
    start(checked=False)
    managing.reload(by=BY)
    if faults := registry.faults():
        raise MurphError("\n".join(faults))
    tell(f"Reloaded {sum(status.state == registry.ON for status in registry.statuses())} plugins.")
