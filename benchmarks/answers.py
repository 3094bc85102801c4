"""Answer quality with no key: python -m benchmarks.answers DATA/workplace DATA/answers [--refit]

Each folder under a path is a corpus. `--refit` fits the gate on all of them, and stores it.
"""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean, quantiles

from benchmarks.corpora import corpora, scratch_home

HOME = scratch_home()

from benchmarks.gate import Outcome, Trial, fit, left_out, outcome  # noqa: E402
from benchmarks.trials import play  # noqa: E402
from coverage.drafting.confidence import FITTED, Fitted, fitted  # noqa: E402
from coverage.policy import profiles  # noqa: E402

BANDS = (0, 0.3, 0.5, 0.7, 0.8, 0.9, 1.01)


def percent(truths: Iterable[bool]) -> float:
    values = list(truths)
    return 100 * mean(values) if values else float("nan")


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    answerable = [each for each in outcomes if each.trial.answerable]
    unanswerable = [each for each in outcomes if not each.trial.answerable]
    english = [each for each in answerable if each.trial.english]
    others = [each for each in answerable if not each.trial.english]
    return {
        "gold first": percent(each.trial.gold_first for each in answerable),
        "answered": percent(each.sent and each.trial.right for each in english),
        "sent right": percent(each.trial.right for each in outcomes if each.sent),
        "right draft": percent(each.trial.right and each.trial.drafted and not each.empty for each in english),
        "helped": percent(map(_helped, english)),
        "other: helped": percent(map(_helped, others)),
        "other: sent": percent(each.sent and each.trial.right for each in others),
        "falsely empty": percent(each.empty for each in answerable),
        "needless link": percent(each.linked for each in unanswerable),
        "needless sent": percent(each.sent for each in unanswerable),
    }


def _helped(each: Outcome) -> bool:
    return each.trial.right if each.sent else each.linked and each.trial.near


def table(title: str, sets: Mapping[str, Sequence[Outcome]]) -> dict[str, float]:
    """Returns the figures over all workplace sets."""
    pooled = figures(_workplace(sets))
    print(f"\n{title}\n{'%':<14}" + "".join(f"{name:>15}" for name in pooled))
    for name, row in ({name: figures(outcomes) for name, outcomes in sets.items()} | {"workplace": pooled}).items():
        print(f"{name:<14}" + "".join(f"{value:>15.1f}" for value in row.values()))
    return pooled


def _workplace(sets: Mapping[str, Sequence[Outcome]]) -> list[Outcome]:
    return [each for outcomes in sets.values() for each in outcomes if each.trial.by_words]


def calibration(outcomes: Sequence[Outcome]) -> None:
    print("\nConfidence   drafts   mean   right")
    for low, high in pairwise(BANDS):
        if band := [each for each in outcomes if low <= each.confidence < high and not each.empty]:
            said, right = 100 * mean(each.confidence for each in band), percent(each.trial.right for each in band)
            print(f"{f'from {low:.0%}':<13}{len(band):>6}{said:>7.0f}{right:>8.0f}")


def report(sets: Mapping[str, Sequence[Trial]], *, refit: bool) -> None:
    floor = profiles.named("grounded").confidence_floor
    gate = fit(list(sets.values())) if refit else fitted().gate
    table("The shipped gate", {name: [outcome(each, gate, floor) for each in trials] for name, trials in sets.items()})
    seconds = [each.seconds for trials in sets.values() for each in trials]
    print(f"\nCPU seconds a question: mean {mean(seconds):.2f}, 95th percentile {quantiles(seconds, n=20)[-1]:.2f}")
    if sum(trials[0].by_words for trials in sets.values()) < 2:
        return
    unseen = left_out(sets, floor)
    pooled = table("Each corpus left out of the fit", unseen)
    calibration(_workplace(unseen))
    if refit:
        result = Fitted(gate=gate, answered=round(pooled["answered"]), wrong_of_sent=round(100 - pooled["sent right"]))
        FITTED.write_text(result.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=1000, help="Ask an even sample of a corpus with more questions.")
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()
    given = [corpus.sampled(arguments.most) for folder in arguments.data for corpus in corpora(folder)]
    if arguments.refit and sum(corpus.questions[0].must_say is not None for corpus in given) < 2:
        parser.error("Refitting needs two corpora whose questions have must_say.")
    report({corpus.name: play(HOME, corpus) for corpus in given}, refit=arguments.refit)
