"""The draft with no language model: the best passage, word for word, or nothing."""

import math
import textwrap

from coverage.drafting.draft import Claim, Draft
from coverage.gathering import Gathered
from coverage.models import ActionKind
from integrations.encoders.reranking import relevance
from integrations.index.passages import blocks, pack

LEAD_IN = "This passage may help:"
QUOTE_CHARACTERS = 600
# On the reranker's scale: below the first there is no draft, and the second is even odds.
WORTH_SHOWING, EVEN_ODDS = -2.0, 1.5
PREFERRED_BONUS = 4.0


def quote_best_passage(gathered: Gathered) -> Draft:
    """Also reorders the evidence, best first."""
    passages = [evidence for evidence in gathered.evidence if not evidence.from_chat]
    scores = dict(zip(passages, relevance(gathered.query, [f"{e.heading}\n{e.text}" for e in passages]), strict=True))
    if max(scores.values(), default=-math.inf) < WORTH_SHOWING:
        return Draft.abstain("No source answers this question.")
    gathered.evidence.sort(key=lambda each: -scores.get(each, -math.inf) - PREFERRED_BONUS * each.preferred)
    best = gathered.evidence[0]
    quote = _best_part(gathered.query, best.text)
    return Draft(
        action=ActionKind.REPLY,
        claims=[Claim(text=quote, quote=quote)],
        text=f"{LEAD_IN}\n\n{textwrap.indent(quote, '> ', lambda line: True)}",
        confidence=1 / (1 + math.exp(EVEN_ODDS - scores[best])),
    )


def _best_part(query: str, passage: str) -> str:
    parts = list(pack((block.text for block in blocks(passage)), "\n\n", QUOTE_CHARACTERS))
    return max(zip(relevance(query, parts), parts, strict=True))[1] if len(parts) > 1 else passage
