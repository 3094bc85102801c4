"""Fits the no-key gate to trials, and scores trials under a gate."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

import numpy as np

from coverage.drafting.confidence import QuoteGate, Regression, Signals

RIDGE = 0.004
# The older sets label only the document and have tidy questions, so together they count as one workplace corpus does.
OLDER_WEIGHT = 1 / 3
# The shares of answerable questions that may be told "I found nothing", and of unanswerable ones that may get links.
FALSELY_EMPTY, NEEDLESS_LINKS = 0.02, 0.57


@dataclass(frozen=True)
class Trial:
    answerable: bool
    english: bool
    # The labels say what a right reply must hold, and not only which document.
    by_words: bool
    signals: Signals | None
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
    right, near = (gate.right.chance(trial.signals), gate.chance_near(trial.signals)) if trial.signals else (0, 0)
    empty = near < gate.worth_a_draft
    sent = trial.sendable and not empty and right >= floor
    return Outcome(trial, right, empty, sent, trial.linkable and not sent and near >= gate.worth_links)


def fit(sets: Sequence[Sequence[Trial]]) -> QuoteGate:
    near = _regression(sets, lambda trial: trial.near or trial.gold_first)
    chances: dict[bool, list[float]] = {True: [], False: []}
    for trial in (trial for trials in sets for trial in trials if trial.by_words):
        shown = trial.answerable or trial.linkable
        chances[trial.answerable].append(near.chance(trial.signals) if trial.signals and shown else 0)
    worth_a_draft = round(float(np.quantile(chances[True], FALSELY_EMPTY)), 3)
    worth_links = max(worth_a_draft, round(float(np.quantile(chances[False], 1 - NEEDLESS_LINKS)), 3))
    right = _regression(sets, lambda trial: trial.right)
    return QuoteGate(right=right, near=near, worth_a_draft=worth_a_draft, worth_links=worth_links)


def left_out(sets: Mapping[str, Sequence[Trial]], floor: float) -> dict[str, list[Outcome]]:
    """Each corpus under a gate that was fitted to the others."""
    gates = {name: fit([trials for other, trials in sets.items() if other != name]) for name in sets}
    return {name: [outcome(trial, gates[name], floor) for trial in trials] for name, trials in sets.items()}


def _regression(sets: Sequence[Sequence[Trial]], label: Callable[[Trial], bool]) -> Regression:
    """Logistic, by Newton's method. The older sets' lenient labels get a bias of their own, which is then dropped."""
    used = [(trial, trial.signals, len(trials)) for trials in sets for trial in trials if trial.signals]
    x = np.array([(*astuple(signals), not trial.by_words, 1) for trial, signals, _ in used], dtype=float)
    y = np.array([label(trial) for trial, *_ in used])
    share = np.array([(1 if trial.by_words else OLDER_WEIGHT) / size for trial, _, size in used])
    share /= share.sum()
    ridge, slopes = np.diag(RIDGE * x.var(axis=0) + 1e-9), np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ slopes))
        curvature = x.T @ (x * (share * chance * (1 - chance))[:, None]) + ridge
        slopes += np.linalg.solve(curvature, x.T @ (share * (y - chance)) - ridge @ slopes)
    *weights, _, bias = (round(float(slope), 4) for slope in slopes)
    return Regression(weights=dict(zip((each.name for each in fields(Signals)), weights, strict=True)), bias=bias)
