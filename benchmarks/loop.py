"""Slack mention to Slack reply, beside a bare bot in the same run: python -m benchmarks.loop [--sqlite]"""

import argparse
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from rich.console import Console
from rich.table import Table

from benchmarks.set_ups import EMBEDDED, cpu_seconds, megabytes, scaled_out, stand_ins, start_murph
from benchmarks.stand_ins import BusySlack, Json, SlowModel
from tests.support import servers
from tests.support.host import Host

DELAY, THREADS, ROUNDS = 0.5, 64, 6
CHANNELS = [f"C{number}" for number in range(THREADS)]
BASELINE = "bare bot"
# The usual estimate for English. Only a provider can count its own tokens.
TOKEN_BYTES = 4


def measure(host: Host, slack: BusySlack, model: SlowModel) -> dict[str, float]:
    def ask(channel: str) -> float:
        start, event = time.monotonic(), slack.question(channel)
        if not (slack.announce(event) and slack.wait_for_reply(event)):
            sys.exit(f"A question got no reply.\n{host.log.read_text()[-2000:]}")
        return time.monotonic() - start

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(ask, CHANNELS))  # Learns each channel's audience, as a first question does.
        alone = median(map(ask, CHANNELS[:7]))
        model.counts.clear()
        calls, cpu, start = len(slack.calls), cpu_seconds(host), time.monotonic()
        rounds = pool.map(lambda channel: [ask(channel) for _ in range(ROUNDS)], CHANNELS)
        waits = [wait for each in rounds for wait in each]
    return {
        "one reply, in model delays": alone / DELAY,
        f"replies a second, {THREADS} threads": len(waits) / (time.monotonic() - start),
        "95th percentile, seconds": quantiles(waits, n=20)[-1],
        "CPU ms a reply": 1000 * (cpu_seconds(host) - cpu) / len(waits),
        "Slack calls a reply": (len(slack.calls) - calls) / len(waits),
        "model calls a reply": model.counts["calls"] / len(waits),
        "tokens to the model a reply": model.counts["bytes"] / TOKEN_BYTES / len(waits),
        "of them in the messages": model.counts["bytes of messages"] / TOKEN_BYTES / len(waits),
        "memory, MB": megabytes(host),
    }


def murph(parts: list[str], requests: Json) -> dict[str, float]:
    with stand_ins(DELAY) as (host, slack, model):
        start_murph(host, parts, CHANNELS)
        figures = measure(host, slack, model)
        requests |= {title: kept[-1] for title, kept in model.requests.items()}
        return figures


def bare_bot(requests: Json) -> dict[str, float]:
    with stand_ins(DELAY) as (host, slack, model):
        (file := host.root / "requests.json").write_text(json.dumps(requests))
        host.command = [sys.executable, "-m", "benchmarks.bare_bot"]
        host.spawn(str(host.port), slack.url, model.url, str(file))
        servers.eventually(lambda: slack.announce(slack.write("Hello")))
        return measure(host, slack, model)


def main(*, scaled: bool) -> None:
    requests: Json = {}
    results = {"SQLite": murph(EMBEDDED, requests)}
    results = {BASELINE: bare_bot(requests)} | results
    if scaled and servers.PG_CTL and servers.REDIS:
        results |= {f"PostgreSQL, {count} worker(s)": murph(scaled_out(count), requests) for count in (1, 2)}
    elif scaled:
        print("PostgreSQL or Redis is not installed, so the scaled-out set-ups are left out.")
    table = Table("", *results, caption=f"Against stand-ins; a model call takes {DELAY} s. In brackets: / {BASELINE}.")
    for name, base in results[BASELINE].items():
        table.add_row(name, *(f"{each[name]:.2f} ({each[name] / base:.2f})" for each in results.values()))
    Console(width=150).print(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", action="store_true", help="Leave out PostgreSQL and Redis.")
    main(scaled=not parser.parse_args().sqlite)
