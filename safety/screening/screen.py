"""Murphy's nine steps, in two passes, so that a caller can work while the model reads."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.utils.functional import cached_property  # On Python 3.11, functools' has one lock for all instances.

from integrations.db.database import write
from integrations.errors import MurphError
from integrations.jobs.pending import Pending
from integrations.providers import spend
from integrations.providers.base import Usage
from integrations.runtime import runtime
from integrations.runtime.runtime import Runtime
from integrations.sources.base import Place
from integrations.text.secrets import mask
from safety.classifiers import model
from safety.classifiers.base import Classifier, HarmReading
from safety.classifiers.local import LocalClassifier
from safety.knowledge.search import Recall, recall
from safety.measures import arc, normalising
from safety.measures.incoming import Incoming
from safety.models import Screened
from safety.people import standing, window
from safety.screening import excuses, log, rex, rulebook, steps
from safety.screening.judgement import Judgement
from safety.verdicts import Intent, Verdict

logger = logging.getLogger(__name__)

# More than the worker's and the web server's threads together, so that no message waits for another.
CLASSIFICATIONS_AT_ONCE = 256


def screen(incoming: Incoming, place: Place) -> Screened:
    """Judge and record a message. One with a key that was seen before gets the answer that it got then."""
    if earlier := log.find(incoming):
        return earlier
    usages: list[Usage] = []
    judgement = Screen(incoming, runtime.current(), place, usages.append).judgement
    if usages:
        with write():
            spend.record(usages)
    return log.record(judgement)


class Screen:
    """One message being screened. Making it runs the quick first pass and starts the model. It writes nothing."""

    def __init__(self, incoming: Incoming, snapshot: Runtime, place: Place, meter: Callable[[Usage], object]) -> None:
        self._book, pending = rulebook.current()
        self._standing = standing.of(incoming)
        self._window = window.before(incoming)
        rules, earlier = self._book.rules, [turn.excerpt for turn in self._window]

        # 1. Normalise.
        text = normalising.as_read(incoming.text)
        self._incoming = replace(incoming, text=text)
        self._demand = partial(rex.demand, snapshot=snapshot, place=place)
        self._tokens = normalising.tokens(text)

        # 6, begun early, since it is the slow one. A banned person cannot run up the bill.
        self._asked: Pending[HarmReading] | None = None
        if not self._standing.banned and (language_model := snapshot.model("screen")):
            seconds = snapshot.config.model.screening_seconds()
            classifier: Classifier = model.ModelClassifier(language_model, meter, seconds)
            classify = partial(classifier.classify, text, earlier)
            self._asked = Pending("The classifier", classify, seconds, at_once=CLASSIFICATIONS_AT_ONCE)

        # 2. Look up patterns. Pending ones are tried in shadow.
        in_arc = self._tokens.union(*(turn.tokens for turn in self._window))
        self._patterns = self._book.patterns.matches(self._tokens, in_arc, rules.pattern_overlap)
        self._shadowed = pending.matches(self._tokens, in_arc, rules.pattern_overlap)

        # 5. Search the knowledge base, if no pattern matched.
        self._recall = Recall() if self._patterns else recall(text, earlier, self._book.precedents, snapshot)

        self._local = LocalClassifier(rules.watch_at, rules.escalate_at).classify(text, earlier)
        self._first_pass = self._judge(self._observe(self._local))

    @property
    def looks_clean(self) -> bool:
        """Whether the first pass found nothing, so that the caller may start work that can be thrown away."""
        return self._first_pass.verdict == Verdict.CLEAR and self._first_pass.seen.reading.intent == Intent.VALID

    @cached_property
    def judgement(self) -> Judgement:
        """The full judgement, which waits for the model and for Rex."""
        if self._asked is None and self._local.intent == Intent.VALID:
            return self._first_pass

        # 6. Classify the intent. The model's scores count when there is a model.
        reading = self._local
        if self._asked:
            try:
                reading = self._asked.result()
            except MurphError as error:
                logger.warning("The classifier failed: %s", error)
                reading = replace(self._local, failure=mask(f"The classifier failed: {error}"))

        seen = self._observe(reading) if self._asked else self._first_pass.seen

        # 7. Ask Rex. A question that the team's sources may answer is never off topic.
        if seen.reading.intent in (Intent.SENSITIVE_TOPIC, Intent.OFF_TOPIC_TASK):
            seen = excuses.answered(replace(seen, demand=self._demand(seen.text)), self._book.rules, self._demand)
        if seen.reading.intent == Intent.OFF_TOPIC_TASK and (seen.demand is None or seen.demand >= rex.MODERATE):
            seen = replace(seen, reading=replace(seen.reading, intent=Intent.VALID))

        # Steps 8 and 9 are `log.record`.
        return self._judge(seen)

    def _observe(self, reading: HarmReading) -> steps.Observed:
        seen = steps.Observed(
            self._incoming.text,
            self._tokens,
            self._patterns,
            self._recall,
            reading,
            [turn.harm for turn in self._window],
            warned=self._standing.warned,
            has_case_at_risk=self._standing.at_risk,
        )
        return excuses.false_alarm(seen, self._book)

    def _judge(self, seen: steps.Observed) -> Judgement:
        # 3 and 4. The arc and the pivot need the message's own score.
        parts = arc.measure([*(turn.tokens for turn in self._window), self._tokens], seen.scores, self._book.patterns)
        seen = replace(seen, arc_score=parts.weighted(self._book.rules.weights))
        return Judgement(self._incoming, seen, parts, self._standing, self._shadowed, self._book)
