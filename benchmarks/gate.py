"""Fits the no-key gate to trials, and scores trials under a gate."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coverage.drafting.confidence import QuoteGate, Regression, Signals

RIDGE = 0.004
# The older sets label only the document and have tidy questions, so together they count as one workplace corpus does.
OLDER_WEIGHT = 1 / 3
# A smaller chance that the sources hold the answer is not worth a reviewer's time.
WORTH_A_DRAFT = 0.1
# The share of unanswerable questions that may get links.
NEEDLESS_LINKS = 0.57


@dataclass(frozen=True)
class Trial:
    answerable: bool
    english: bool
    # The labels say what a right reply must hold, and not only which document.
    by_words: bool
    # None where Murph found nothing, whatever the gate would say.
    signals: Signals | None
    ceiling: float
    gold_first: bool
    right: bool
    near: bool
    # What the profile and the other gates allow, whatever the confidence.
    drafted: bool
    sendable: bool
    linkable: bool
    seconds: float


class Outcome(NamedTuple):
    trial: Trial
    confidence: float
    empty: bool
    sent: bool
    linked: bool


def outcome(trial: Trial, gate: QuoteGate, floor: float) -> Outcome:
    right, near = (gate.right.chance(trial.signals), gate.near.chance(trial.signals)) if trial.signals else (0, 0)
    right, empty = min(right, trial.ceiling), not trial.signals or near < gate.worth_a_draft
    sent = trial.sendable and not empty and right >= floor
    return Outcome(trial, right, empty, sent, trial.linkable and not sent and near >= gate.worth_links)


def fit(sets: Sequence[Sequence[Trial]]) -> QuoteGate:
    near = _regression(sets, lambda trial: trial.near or trial.gold_first)
    unanswerable = [trial for trials in sets for trial in trials if trial.by_words and not trial.answerable]
    chances = [near.chance(trial.signals) if trial.signals and trial.linkable else 0 for trial in unanswerable]
    worth_links = max(WORTH_A_DRAFT, round(float(np.quantile(chances, 1 - NEEDLESS_LINKS)), 3))
    right = _regression(sets, lambda trial: trial.right)
    return QuoteGate(right=right, near=near, worth_a_draft=WORTH_A_DRAFT, worth_links=worth_links)


def left_out(sets: Mapping[str, Sequence[Trial]], floor: float) -> dict[str, list[Outcome]]:
    """Each corpus under a gate that was fitted to the others."""
    gates = {name: fit([trials for other, trials in sets.items() if other != name]) for name in sets}
    return {name: [outcome(trial, gates[name], floor) for trial in trials] for name, trials in sets.items()}


def _regression(sets: Sequence[Sequence[Trial]], label: Callable[[Trial], bool]) -> Regression:
    """Each older set has its own labels and share of unanswerable questions, so it gets a bias, which is dropped."""
    older = [trials for trials in sets if not trials[0].by_words]
    used = [(trial, trial.signals, trials) for trials in sets for trial in trials if trial.signals]
    x = np.array([(*astuple(signals), *(own is each for each in older), 1) for _, signals, own in used], dtype=float)
    y = np.array([label(trial) for trial, *_ in used])
    share = np.array([(1 if trial.by_words else OLDER_WEIGHT) / len(own) for trial, _, own in used])
    names = [each.name for each in fields(Signals)]
    favourable = np.array([name != "english" for name in names] + [False] * (len(older) + 1))
    # A good sign that came out negative would only offset a like one, by a chance of these sets. It is left out.
    kept, slopes = np.ones(x.shape[1], bool), np.zeros(x.shape[1])
    while True:
        slopes[kept] = _logistic(x[:, kept], y, share / share.sum())
        if (pull := slopes * x.std(axis=0) * favourable).min() >= 0:
            break
        kept[pull.argmin()], slopes[pull.argmin()] = False, 0
    rounded = slopes.round(4).tolist()
    return Regression(weights=dict(zip(names, rounded, strict=False)), bias=rounded[-1])


def _logistic(x: NDArray[np.float64], y: NDArray[np.bool], share: NDArray[np.float64]) -> NDArray[np.float64]:
    """By Newton's method."""
    ridge, slopes = np.diag(RIDGE * x.var(axis=0) + 1e-9), np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ slopes))
        curvature = x.T @ (x * (share * chance * (1 - chance))[:, None]) + ridge
        slopes += np.linalg.solve(curvature, x.T @ (share * (y - chance)) - ridge @ slopes)
    return slopes
