"""The demo's questions, asked in the web channel."""

import logging
from datetime import timedelta
from threading import Event
from uuid import uuid4

from django.utils import timezone
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from coverage.delivery import suggestions
from coverage.intake import gateway
from coverage.models import Outcome, Run, Session
from coverage.policy import profiles
from coverage.runs import outcomes
from coverage.sessions import sessions
from coverage.sessions.web_channel import WORKSPACE
from integrations.channels.base import Address, ChatMessage
from murph_site.cli.demo_questions import ABOUT_MURPH, questions_about_index
from murph_site.cli.indexing import sync_all
from murph_site.cli.output import tell
from murph_site.cli.startup import start
from murph_site.cli.welcome import announce
from murph_site.runner import parts, process

CHANNEL = "demo"
COLOURS = {Outcome.SENT.value: "green", Outcome.QUEUED.value: "yellow"}


def run(source: str, asked: list[str], *, own_documents: bool, port: int | None) -> None:
    """Index, ask and print, and then serve the admin if there is a port."""
    start()
    web = [] if port is None else [parts.web("127.0.0.1", port)]
    # The demo prints each outcome itself. This follows the web part, which sets logging up again.
    logging.getLogger(outcomes.__name__).setLevel(logging.WARNING)
    sync_all()
    with process.running([*web, *parts.workers(), parts.scheduler]) as stop:
        play(asked or (questions_about_index(source) if own_documents else ABOUT_MURPH), stop)
        if not asked:
            tell('\nTo try questions of your own, add --ask "..." for each.')
        if port is not None:
            announce("127.0.0.1", port)
            tell("Press Ctrl-C to stop. Nothing is kept.")
            process.wait(stop)


def play(questions: list[str], stop: Event) -> None:
    ends_at = timezone.now() + timedelta(hours=12)
    session = Session(workspace=WORKSPACE, channels=[CHANNEL], profile=profiles.named("grounded"), ends_at=ends_at)
    sessions.start(session, by="demo")
    for question in questions:
        key = uuid4().hex
        message = ChatMessage(Address(WORKSPACE, CHANNEL, key), key, "visitor", question, timezone.now(), True)
        runs = Run.objects.filter(pk=gateway.accept(message).run or 0).exclude(outcome="")
        while not (run := runs.first()):
            if stop.wait(0.05):
                return
        show(run)


def show(run: Run) -> None:
    console = Console(highlight=False)
    console.print(Text(f"\n{run.message.text}", "bold"))
    console.print(Text.assemble("  ", (run.outcome, COLOURS.get(run.outcome, "blue")), f": {run.reason}"))
    if run.outcome in COLOURS:
        cited = "".join(f"\n[{citation.document}]" for citation in run.action.citations)
        console.print(Padding(Text(run.action.text + cited, "dim"), (0, 4), expand=False))
    if links := suggestions.links(run):
        lead_in, *pages = (" ".join(filter(None, [link.label, link.url])) for link in links)
        console.print(Padding(Text("\n- ".join([f"To the asker: {lead_in}", *pages])), (0, 2), expand=False))
