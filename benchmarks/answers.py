"""Answer quality with no key: python -m benchmarks.answers DATA/answers [--refit]

Each folder under the path is a corpus. `--refit` fits the answer-or-abstain gate on all of them, and stores it.
"""

import argparse
import time
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from statistics import mean, quantiles
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from benchmarks.corpora import Corpus, Question, corpora, indexed, scratch_home

if TYPE_CHECKING:
    from coverage.drafting.confidence import Gate, Signals

# The shipped profiles' confidence floor. The gate's bias puts its working point there.
FLOOR = 0.7
# Stricter than the targets of 90 and 5, since another corpus will do a little worse.
PRECISION, UNANSWERABLE = 91, 4.5
RIDGE = 0.02


@dataclass(frozen=True)
class Trial:
    answerable: bool
    gold_first: bool
    quotes_gold: bool
    signals: "Signals | None"
    # No other gate objects.
    sendable: bool
    seconds: float


class Figures(NamedTuple):
    gold_first: float
    answered: float
    precision: float
    unanswerable_sent: float
    queued_rightly: float


def play(home: Path, corpus: Corpus) -> list[Trial]:
    indexed(home, corpus.name, corpus.files)
    return [_trial(question) for question in corpus.questions]


def _trial(question: Question) -> Trial:
    from coverage.drafting.confidence import Signals
    from coverage.evaluation.rehearsal import rehearse
    from coverage.models import Mode
    from coverage.policy.profiles import Policy
    from integrations.channels.base import Audience
    from integrations.sources.base import Place

    start = time.process_time()
    place = Place("web", "benchmark", Audience.TEAM)
    rehearsal = rehearse(question.text, Policy(Mode.AUTO_SEND_LOW_RISK), place, question.thread)
    proposal = rehearsal.proposal
    return Trial(
        answerable=bool(question.gold),
        gold_first=any(each["document"] in question.gold for each in proposal.retrieved[:1]),
        quotes_gold=any(each.document in question.gold for each in proposal.citations[:1]),
        signals=next((Signals(**event.details) for event in rehearsal.events if event.kind == "weighed"), None),
        sendable=proposal.ruling.sends and proposal.case.kind == "reply",
        seconds=time.process_time() - start,
    )


def figures(trials: list[Trial], gate: "Gate") -> Figures:
    sent = [each for each in trials if each.sendable and each.signals and gate.confidence(each.signals) >= FLOOR]
    answerable = sum(each.answerable for each in trials)
    right = sum(each.quotes_gold for each in sent)
    return Figures(
        100 * sum(each.gold_first for each in trials) / answerable,
        100 * right / answerable,
        100 * right / len(sent) if sent else 100,
        100 * sum(not each.answerable for each in sent) / max(len(trials) - answerable, 1),
        100 * (sum(each.quotes_gold for each in trials) - right) / answerable,
    )


def average(rows: list[Figures]) -> Figures:
    return Figures(*map(mean, zip(*rows, strict=True)))


def fit(sets: list[list[Trial]]) -> "Gate":
    """The most generous working point that keeps to the bounds on these corpora."""
    from coverage.drafting.confidence import Gate, Signals

    *slopes, bias = _regression(sets)
    weights = {field.name: round(slope, 4) for field, slope in zip(fields(Signals), slopes, strict=True)}
    for shift in np.arange(1, -4, -0.02):
        gate = Gate(weights=weights, bias=round(bias + shift, 4))
        found = average([figures(trials, gate) for trials in sets])
        if found.precision >= PRECISION and found.unanswerable_sent <= UNANSWERABLE:
            break
    return gate


def _regression(sets: list[list[Trial]]) -> list[float]:
    """Logistic, by Newton's method. Each corpus's right and wrong quotes weigh the same, so no base rate is learnt."""
    rows, labels, shares = [], [], []
    for trials in sets:
        for label in (True, False):
            group = [(*astuple(each.signals), 1) for each in trials if each.signals and each.quotes_gold == label]
            rows += group
            labels += [label] * len(group)
            shares += [0.5 / len(sets) / len(group) for _ in group]
    x, y, share = np.array(rows), np.array(labels), np.array(shares)
    ridge, slopes = np.diag(RIDGE * x.var(axis=0)), np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ slopes))
        curvature = x.T @ (x * (share * chance * (1 - chance))[:, None]) + ridge
        slopes += np.linalg.solve(curvature, x.T @ (share * (y - chance)) - ridge @ slopes)
    return [float(slope) for slope in slopes]


def table(title: str, rows: dict[str, Figures]) -> Figures:
    print(f"\n{title}\n{'%':<14}" + "".join(f"{name:>19}" for name in Figures._fields))
    for name, row in (rows | {"mean": (total := average(list(rows.values())))}).items():
        print(f"{name:<14}" + "".join(f"{value:>19.1f}" for value in row))
    return total


def report(sets: dict[str, list[Trial]], *, refit: bool) -> None:
    from coverage.drafting.confidence import FITTED, Fitted, fitted

    gate = fit(list(sets.values())) if refit else fitted().gate
    table("The shipped gate", {name: figures(trials, gate) for name, trials in sets.items()})
    seconds = [each.seconds for trials in sets.values() for each in trials]
    print(f"\nCPU seconds a question: mean {mean(seconds):.2f}, 95th percentile {quantiles(seconds, n=20)[-1]:.2f}")
    if len(sets) < 2:
        return
    without = {name: fit([trials for other, trials in sets.items() if other != name]) for name in sets}
    unseen = table("Each corpus left out of the fit", {name: figures(sets[name], without[name]) for name in sets})
    if refit:
        wrong, unanswerable = round(100 - unseen.precision, 1), round(unseen.unanswerable_sent, 1)
        result = Fitted(gate=gate, wrong_of_sent=wrong, answered_of_unanswerable=unanswerable)
        FITTED.write_text(result.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()
    if len(given := corpora(arguments.data)) < (2 if arguments.refit else 1):
        parser.error("Measuring needs one corpus, and refitting needs two.")
    scratch = scratch_home()
    report({corpus.name: play(scratch, corpus) for corpus in given}, refit=arguments.refit)
