"""The draft with no language model: the best passage, whole and word for word, or nothing."""

import textwrap
from dataclasses import asdict

from coverage.drafting.confidence import fitted
from coverage.drafting.draft import Claim, Draft
from coverage.drafting.ranking import answers_only_the_past, opens_a_new_subject, rank, without_the_thread
from coverage.drafting.signals import ceiling, is_off_the_subject, signals_of
from coverage.gathering.gathering import Gathered, worth_linking
from coverage.models import ActionKind
from coverage.runs.timeline import Timeline
from integrations.documents.markup import plain
from integrations.documents.rendering import for_chat
from integrations.index.search import Matcher
from integrations.sources.base import Evidence
from integrations.text.words import words

LEAD_IN = "This passage may help:"
NOTHING = "No source answers this question."
# Stands where the section holds more than the quote.
ELLIPSIS = "\u2026"
HEADING_CHARACTERS = 140


def quote_best_passage(gathered: Gathered, timeline: Timeline) -> Draft:
    """Also reorders the evidence, best first, and chooses the passages that are worth a link."""
    matcher = Matcher(gathered.query, gathered.in_thread)
    gathered.nearby = []
    # The reranker gives "???" a best passage too.
    asks_something = gathered.named or words(gathered.in_thread)
    if not (asks_something and (ranked := rank(gathered, matcher))):
        return Draft.abstain(NOTHING)
    if opens_a_new_subject(ranked, gathered, matcher):
        gathered.earlier, matcher = "", Matcher(gathered.query)
        ranked = without_the_thread(ranked, matcher)
    ordered = [each.evidence for each in ranked]
    gathered.evidence[:] = dict.fromkeys([*ordered, *gathered.evidence])
    signals, gate = signals_of(ranked, gathered, matcher), fitted().gate
    if is_off_the_subject(ranked[0], signals) or answers_only_the_past(ranked[0], gathered, matcher):
        return Draft.abstain(NOTHING)
    near, most = gate.near.chance(signals), ceiling(ranked, signals, gathered.query)
    timeline.note("weighed", ceiling=most, **{name: round(value, 3) for name, value in asdict(signals).items()})
    if near >= gate.worth_links:
        gathered.nearby = worth_linking(ordered)
    if near < gate.worth_a_draft:
        return Draft.abstain(NOTHING)
    return Draft(
        action=ActionKind.REPLY,
        claims=[Claim(text=ordered[0].text, quote=ordered[0].text)],
        text=f"{LEAD_IN}\n\n{as_quote(ordered[0])}",
        confidence=min(gate.right.chance(signals), most),
    )


def as_quote(evidence: Evidence) -> str:
    before, after = ("" if whole else ELLIPSIS for whole in (evidence.opens, evidence.closes))
    shown = "\n\n".join(filter(None, [_headings(evidence), before, for_chat(evidence.text), after]))
    return "\n".join(line.rstrip() for line in textwrap.indent(shown, "> ", lambda line: True).split("\n"))


def _headings(evidence: Evidence) -> str:
    """ "Not OK" may stand nowhere else. A saved answer's heading is someone else's question, and is left out."""
    of_a_document = evidence.match is not None or evidence.heading.startswith(evidence.title)
    if evidence.from_chat or not of_a_document:
        return ""
    trail = [name for each in evidence.heading.split(" > ") if (name := plain(each))]
    while len(trail) > 1 and len(" > ".join(trail)) > HEADING_CHARACTERS:
        trail.pop(0)
    return f"**{' > '.join(trail)}**" if trail else ""
