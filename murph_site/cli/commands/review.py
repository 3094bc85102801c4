from typing import Annotated, Any

import typer

from coverage.models import Action
from coverage.models.chat import name_authors
from coverage.sessions import sessions
from integrations.errors import MurphError, NotFound
from integrations.text.words import storable
from murph_site.cli import asking, output
from murph_site.cli.output import AsJson, Limit, Quotes, tell
from murph_site.cli.startup import BY, start
from murph_site.monitoring import heartbeat
from review.queue import answering, decisions, desk, freshness
from review.replies import unanswered, undelivered

app = typer.Typer(name="review", help="Approve, edit and reject the replies that wait.", no_args_is_help=True)

Version = Annotated[int | None, typer.Option(help="The version that you read. With it, nothing is asked.")]


@app.command("list")
def list_reviews(limit: Limit = 50, as_json: AsJson = False) -> None:
    """Show what waits, oldest first."""
    start(checked=False)
    output.table([_row(action) for action in decisions.waiting()[:limit]], as_json, empty="Nothing waits.")


@app.command()
def show(review: int, as_json: AsJson = False) -> None:
    """Show a draft with its thread and its citations."""
    output.record(_whole(_waiting(review), as_json), as_json)


@app.command()
def approve(
    review: int,
    version: Version = None,
    text: Annotated[str | None, typer.Option(help="Send this instead of the draft.")] = None,
    remember: Annotated[bool, typer.Option("--remember", help="Save the answer as a source.")] = False,
) -> None:
    """Show a draft, ask, and send it."""
    seen = _seen(review, version, "Send it?" if text is None else "Send your text instead?")
    decisions.approve(review, by=BY, seen_version=seen, text=text and _as_typed(text), remember=remember)
    tell(f"Approved. {_when_it_goes_out()}")


@app.command()
def reject(review: int, version: Version = None) -> None:
    """Show a draft, ask, and drop it."""
    seen = _seen(review, version, "Reject it?")
    decisions.reject(review, by=BY, seen_version=seen)
    tell("Rejected.")


@app.command()
def retire(review: int, version: Version = None) -> None:
    """Drop a draft that is no longer needed. It does not count against Murph's record."""
    seen = _seen(review, version, "Retire it?")
    decisions.retire(review, by=BY, seen_version=seen)
    tell("Retired.")


@app.command("take-over")
def take_over(review: int) -> None:
    """Take a draft from the reviewer who has it open at the desk, so that you can decide it here."""
    desk.take_over(_waiting(review).pk, by=BY)
    tell(f"It is yours for {desk.HOLD.seconds} seconds.")


@app.command("unanswered")
def list_unanswered(limit: Limit = 50, as_json: AsJson = False) -> None:
    """Show the questions that have no reply and no draft, newest first."""
    start()
    rows = [
        {"run": run.pk, "channel": str(run.thread.channel), "question": run.message.text, "reason": run.reason}
        for run in unanswered.answerable()[:limit]
    ]
    output.table(rows, as_json, empty="Nobody is left without an answer.")


@app.command()
def answer(
    run: int, text: str, remember: Annotated[bool, typer.Option("--remember", help="Save it as a source.")] = False
) -> None:
    """Answer a question that has no draft."""
    start()
    answering.answer(run, _as_typed(text), by=BY, remember=remember)
    tell(_when_it_goes_out())


def _as_typed(text: str) -> str:
    if text != storable(text):
        raise MurphError("The text is not UTF-8, so some of it would be lost. Check the terminal's or file's encoding.")
    return text


def _when_it_goes_out() -> str:
    if sessions.is_paused():
        return undelivered.PAUSED
    return "It is on its way." if heartbeat.is_recent() else "It goes out once Murph runs: murph start"


def _seen(review: int, version: int | None, question: str) -> int:
    if version is not None:
        start()
        return version
    output.record(shown := _whole(_waiting(review), as_json=False), as_json=False)
    if not asking.yes(question):
        raise MurphError("Left as it was.")
    return int(shown["version"])


def _waiting(review: int) -> Action:
    start()
    if action := decisions.waiting().filter(pk=review).first():
        return action
    raise NotFound(f"No draft {review} waits. See: murph review list")


def _row(action: Action) -> dict[str, Any]:
    run = action.run
    where = {"id": action.pk, "version": action.version, "run": run.pk, "channel": str(run.thread.channel)}
    why = {"reason": action.reason, "stale": freshness.staleness(action)}
    return where | {"question": run.message.text, "text": action.text} | why


def _whole(action: Action, as_json: bool) -> dict[str, Any]:
    messages = name_authors(action.run.thread.messages.filter(deleted=False).select_related("channel"))
    if not as_json:
        said = [(each.author, each.text) for each in messages]
        quotes = [(f"{each.source}: {each.url or each.document}", each.quote) for each in action.citations]
        return _row(action) | {"thread": Quotes(said), "citations": Quotes(quotes)}
    thread = [{"name": each.author, "actor": each.actor, "text": each.text} for each in messages]
    cited = [{key: getattr(each, key) for key in ("source", "document", "quote", "url")} for each in action.citations]
    return _row(action) | {"thread": thread, "citations": cited}
