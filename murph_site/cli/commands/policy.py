from pathlib import Path
from typing import Annotated

import typer

from coverage.evaluation.preview import preview
from coverage.models import Profile
from coverage.policy import library, profiles
from integrations.host.files import read_text
from integrations.runtime import configuring
from murph_site.cli import output
from murph_site.cli.output import AsJson, tell
from murph_site.cli.startup import BY, start
from murph_site.runner import bootstrap
from murph_site.setup import coverage

app = typer.Typer(name="policy", help="Read, change and try policy profiles.", no_args_is_help=True)


@app.command("list")
def list_profiles(as_json: AsJson = False) -> None:
    """Show the profiles."""
    _start()
    usual = configuring.written("policy").get("profile", "default")
    rows = Profile.objects.values("name", "mode", "description")
    output.table([{**row, "in_use": row["name"] == usual} for row in rows], as_json)


@app.command()
def show(name: str, as_json: AsJson = False) -> None:
    """Print a profile as YAML, which `import` takes back."""
    _start()
    profile = profiles.named(name)
    if as_json:
        output.print_json({"name": name} | library.terms_of(profile).fields())
    else:
        print(library.export(profile), end="")


@app.command("import")
def import_profile(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    name: Annotated[str, typer.Option(help="Default: the name in the file.")] = "",
) -> None:
    """Add or replace a profile from a YAML file."""
    _start()
    tell(f"Saved the profile {library.import_yaml(read_text(file), by=BY, name=name, label=file.name)}.")


@app.command()
def use(name: str) -> None:
    """Choose the profile of sessions that name none."""
    _start()
    tell(coverage.set_policy(name, by=BY))


@app.command()
def delete(name: str) -> None:
    """Delete a profile that no session has used."""
    start()
    library.delete(profiles.named(name), by=BY)


@app.command("try")
def try_message(
    name: str,
    message: str,
    channel: Annotated[str, typer.Option(help="A channel's id, for rules that name one.")] = "",
    external: Annotated[bool, typer.Option("--external", help="As if outsiders could read the channel.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what a profile would do with a message, gate by gate. Nothing is posted."""
    start()
    seen = preview(profiles.named(name), message, channel=channel, external=external)
    objections = [
        {"gate": each.gate, "outcome": each.outcome, "reason": each.reason} for each in seen.gates if each.outcome
    ]
    ruling = {"outcome": seen.ruling.outcome, "reason": seen.ruling.reason}
    output.record(ruling | {"text": seen.case.text, "gates": objections}, as_json)


def _start() -> None:
    """These commands can mend a configuration that names no known profile."""
    start(checked=False)
    bootstrap.install_profiles()
