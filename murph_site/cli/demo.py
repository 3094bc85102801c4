"""The demo's questions, asked in the web channel."""

import logging
from collections import Counter
from datetime import timedelta
from threading import Event
from uuid import uuid4

from django.db.models.functions import Length
from django.utils import timezone
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from coverage.intake import gateway
from coverage.models import Outcome, Run, Session
from coverage.policy import profiles
from coverage.runs import outcomes
from coverage.sessions import sessions
from coverage.sessions.web_channel import WORKSPACE
from integrations.channels.base import Address, ChatMessage
from integrations.errors import MurphError
from integrations.models import Passage
from integrations.text.words import terms
from murph_site.cli.indexing import sync_all
from murph_site.cli.output import tell
from murph_site.cli.startup import start
from murph_site.cli.welcome import announce
from murph_site.runner import parts, process

CHANNEL = "demo"
QUESTIONS = 3
TELLING_TERMS = 3
COLOURS = {Outcome.SENT.value: "green", Outcome.QUEUED.value: "yellow"}
UNANSWERABLE = ["Who won the office table tennis final?", "How much does the new designer earn?"]
ABOUT_MURPH = [
    "Where does Murph keep its configuration and credentials?",
    "Can you give me access to the API? I need a token.",
    *UNANSWERABLE,
]


def run(*, own_documents: bool, port: int | None) -> None:
    """Index, ask and print, and then serve the admin if there is a port."""
    start()
    # The demo prints each outcome itself.
    logging.getLogger(outcomes.__name__).setLevel(logging.WARNING)
    web = [] if port is None else [parts.web("127.0.0.1", port)]
    sync_all()
    with process.running([*web, *parts.workers(), parts.scheduler]) as stop:
        play(questions_about_index() if own_documents else ABOUT_MURPH, stop)
        if port is not None:
            announce("127.0.0.1", port)
            tell("Press Ctrl-C to stop. Nothing is kept.")
            process.wait(stop)


def questions_about_index() -> list[str]:
    """For a folder that we know nothing about, ask after a few of its own headings."""
    passages = Passage.objects.alias(size=Length("text")).filter(size__gte=40).order_by("source", "pk")
    subjects = list(dict.fromkeys(heading or text[:80] for heading, text in passages.values_list("heading", "text")))
    if not subjects:
        raise MurphError("That folder holds no documents that Murph can read.")
    trails = [subject.split(" > ")[-2:] for subject in subjects]
    # "Synopsis" and "See also" stand on every page of a manual, and ask nothing.
    uses = Counter(trail[-1] for trail in trails)
    telling = [trail for trail in trails if uses[trail[-1]] == 1 and len(terms(trail[-1])) >= TELLING_TERMS]
    trails = telling if len(telling) >= QUESTIONS else trails
    spread = trails[:: max(len(trails) // QUESTIONS, 1)][:QUESTIONS]
    return [f"{': '.join(trail).rstrip('?.:')}?" for trail in spread] + UNANSWERABLE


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
        _show(run)


def _show(run: Run) -> None:
    console = Console(highlight=False)
    console.print(Text(f"\n{run.message.text}", "bold"))
    console.print(Text.assemble("  ", (run.outcome, COLOURS.get(run.outcome, "blue")), f": {run.reason}"))
    if run.outcome in COLOURS:
        cited = "".join(f"\n[{citation.document}]" for citation in run.action.citations)
        console.print(Padding(Text(run.action.text + cited, "dim"), (0, 4), expand=False))
