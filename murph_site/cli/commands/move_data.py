import typer

from murph_site.backup.to_postgres import move_to_postgresql
from murph_site.cli.output import tell
from murph_site.cli.startup import start

app = typer.Typer()


@app.command()
def move_data() -> None:
    """Copy this home's SQLite database into the empty PostgreSQL database at DATABASE_URL."""
    start()
    tell(f"Copied {move_to_postgresql():,} rows. Start Murph with DATABASE_URL set from now on.")
