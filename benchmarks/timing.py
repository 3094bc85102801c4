"""Timing a job from outside, and printing a small size beside a large one."""

import time
from collections.abc import Callable, Mapping


def milliseconds(job: Callable[[], object]) -> float:
    start = time.monotonic()
    job()
    return 1000 * (time.monotonic() - start)


def best_of_two(jobs: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    return {name: min(milliseconds(job), milliseconds(job)) for name, job in jobs.items()}


def compare(small: Mapping[str, float], large: Mapping[str, float]) -> None:
    print(f"{'ms':44}{'small':>8}{'large':>8}{'ratio':>8}")
    for name in small:
        print(f"{name:44}{small[name]:>8.0f}{large[name]:>8.0f}{large[name] / small[name]:>8.1f}")
