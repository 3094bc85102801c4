from typing import Annotated

import typer

from integrations.runtime import runtime
from murph_site.cli import output
from murph_site.cli.output import AsJson, Limit, tell
from murph_site.cli.startup import BY, start
from murph_site.models import WebhookDelivery
from murph_site.webhooks import delivery, endpoints

app = typer.Typer(name="webhooks", help="Tell other systems what Murph does.", no_args_is_help=True)


@app.command()
def add(
    name: str,
    url: str,
    event: Annotated[list[str] | None, typer.Option(help="Only this event. Repeat for more.")] = None,
    workspace: Annotated[list[str] | None, typer.Option(help="Only this workspace. Repeat for more.")] = None,
) -> None:
    """Add an endpoint, and print its signing secret."""
    start()
    print(endpoints.add(name, url, event or (), workspace or (), by=BY))


@app.command("list")
def list_endpoints(as_json: AsJson = False) -> None:
    """Show the endpoints."""
    start()
    known = runtime.current().config.webhooks
    output.table([{"name": name, **each.model_dump(mode="json")} for name, each in known.items()], as_json)


@app.command()
def remove(name: str) -> None:
    """Remove an endpoint and its secret."""
    start()
    endpoints.remove(name, by=BY)


@app.command()
def test(name: str) -> None:
    """Send a signed ping."""
    start()
    delivery.ping(name)
    tell("The endpoint took the ping.")


@app.command()
def deliveries(limit: Limit = 50, as_json: AsJson = False) -> None:
    """Show the newest deliveries."""
    start()
    rows = WebhookDelivery.objects.values("created_at", "endpoint", "event", "state", "tries", "due_at", "error")
    output.table(list(rows[:limit]), as_json)


@app.command()
def retry(name: str) -> None:
    """Send again now all that an endpoint has not taken."""
    start()
    endpoints.named(name)
    tell(f"{delivery.retry(WebhookDelivery.objects.filter(endpoint=name), by=BY)} will be sent again.")
