"""Where each mark of a conversation's chart goes. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from safety import versions
from safety.models import Screened

LEFT, RIGHT, TOP, BOTTOM = 44, 700, 14, 194
MOST_LABELS = 25


@dataclass(frozen=True)
class Point:
    turn: int
    screened: Screened
    x: int
    harm: int
    arc: int
    labelled: bool


@dataclass(frozen=True)
class Plot:
    points: list[Point]
    # A name and a height for each.
    thresholds: list[tuple[str, int]]
    ticks: list[tuple[str, int]]


def of(turns: Sequence[Screened]) -> Plot:
    rules, step, every = versions.install(), (RIGHT - LEFT) / max(len(turns), 1), len(turns) // MOST_LABELS + 1
    points = [
        Point(n + 1, each, round(LEFT + step * (n + 0.5)), _y(each.harm_score), _y(each.arc_score), n % every == 0)
        for n, each in enumerate(turns)
    ]
    levels = {"watch": rules.watch_at, "escalate": rules.escalate_at, "block": rules.block_at}
    return Plot(points, [(name, _y(at)) for name, at in levels.items()], [(f"{at:g}", _y(at)) for at in (0, 0.5, 1)])


def _y(score: float) -> int:
    return round(BOTTOM - score * (BOTTOM - TOP))
