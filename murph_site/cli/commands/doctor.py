import typer

from integrations.errors import MurphError
from murph_site.cli.startup import start

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the set-up, and say how to mend what is wrong."""
    start()
    from integrations import runtime

    print("ok    configuration and database")
    well = True
    for name, connection in runtime.current().sources.items():
        try:
            print(f"ok    source {name}: {connection.source.check()}")
        except MurphError as error:
            print(f"FAULT source {name}: {error}")
            well = False
    raise typer.Exit(0 if well else 1)
