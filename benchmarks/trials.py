"""Asks a corpus's questions through the whole loop, with the gate open, and judges what each reply says."""

import re
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from benchmarks.corpora import Corpus, Question, indexed
from benchmarks.gate import Trial
from coverage.drafting import quoting
from coverage.drafting.confidence import Signals, fitted
from coverage.evaluation.rehearsal import rehearse
from coverage.models import Outcome
from coverage.policy import profiles
from coverage.policy.gates import decide
from integrations.channels.base import Audience
from integrations.sources.base import Place

LONGEST_REPLY = 1500


def play(home: Path, corpus: Corpus) -> list[Trial]:
    indexed(home, corpus.name, corpus.files)
    opened = SimpleNamespace(gate=fitted().gate.model_copy(update={"worth_a_draft": 0, "worth_links": 0}))
    with patch.object(quoting, "fitted", lambda: opened):
        return [trial(question) for question in corpus.questions]


def trial(question: Question) -> Trial:
    by_words = question.must_say is not None
    policy = profiles.Policy.of(profiles.named("grounded" if by_words else "yolo"))
    start = time.process_time()
    # No draft reaches this floor, so each gets the links that it would.
    unreached = replace(policy, confidence_floor=1)
    rehearsal = rehearse(question.text, unreached, Place("web", "benchmark", Audience.TEAM), question.thread)
    seconds, proposal = time.process_time() - start, rehearsal.proposal
    ruling = decide(proposal.case, replace(policy, confidence_floor=0))
    quotes_gold = any(each.document in question.gold for each in proposal.citations)
    weighed = next((dict(event.details) for event in rehearsal.events if event.kind == "weighed"), {})
    return Trial(
        answerable=bool(question.gold),
        english=question.language == "en",
        by_words=by_words,
        ceiling=weighed.pop("ceiling", 0),
        signals=Signals(**weighed) if weighed else None,
        gold_first=any(each["document"] in question.gold for each in proposal.retrieved[:1]),
        right=quotes_gold and (not by_words or says_all(proposal.case.text, question.must_say or [])),
        near=any(each["document"] in question.gold for each in proposal.suggested),
        drafted=ruling.outcome in (Outcome.SENT, Outcome.QUEUED),
        sendable=ruling.sends and proposal.case.kind == "reply",
        linkable=bool(proposal.suggested),
        seconds=seconds,
    )


def says_all(reply: str, must_say: list[list[str]]) -> bool:
    return len(reply) <= LONGEST_REPLY and all(any(_plain(way) in _plain(reply) for way in ways) for ways in must_say)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"^\s*>|[*_`]", "", text.lower(), flags=re.MULTILINE).split())
