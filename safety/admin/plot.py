"""Where each mark of a conversation's chart goes. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import prefetch_related_objects

from safety import versions
from safety.models import Screened, Version

LEFT, RIGHT, TOP, BOTTOM = 44, 700, 14, 194
MOST_LABELS = 15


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
    # For each threshold: its name, its SVG path, and the height at which that ends.
    thresholds: list[tuple[str, str, int]]
    ticks: list[tuple[str, int]]


def of(turns: Sequence[Screened]) -> Plot:
    prefetch_related_objects(turns, "strike")
    step, every = (RIGHT - LEFT) / max(len(turns), 1), len(turns) // MOST_LABELS + 1
    points = [
        Point(n + 1, each, round(LEFT + step * (n + 0.5)), _y(each.harm_score), _y(each.arc_score), n % every == 0)
        for n, each in enumerate(turns)
    ]
    held = _thresholds_at(turns)
    lines = []
    for name in ("watch", "escalate", "block") if turns else ():
        heights = [_y(each[f"{name}_at"]) for each in held]
        steps = "".join(f"V{height}H{round(LEFT + step * (n + 1))}" for n, height in enumerate(heights))
        lines.append((name, f"M{LEFT} {heights[0]}{steps}", heights[-1]))
    return Plot(points, lines, [(f"{at:g}", _y(at)) for at in (0, 0.5, 1)])


def _thresholds_at(turns: Sequence[Screened]) -> list[dict[str, float]]:
    """The harm thresholds that were in force at each turn."""
    versions.install()
    history = list(Version.objects.values_list("at", "thresholds"))
    return [next((held for at, held in history if at <= turn.at), history[-1][1]) for turn in turns]


def _y(score: float) -> int:
    return round(BOTTOM - score * (BOTTOM - TOP))
