"""The CLI, the API and chat, on a short history and a long one: python -m benchmarks.interfaces

Prints wall-clock milliseconds from outside a running `murph up`, whose model answers at once.
"""

import os
import time
from functools import partial

import django

from benchmarks.pages import BATCH, store
from benchmarks.set_ups import EMBEDDED, cpu_seconds, stand_ins, start_murph
from benchmarks.stand_ins import BusySlack
from benchmarks.timing import best_of_two, compare, milliseconds
from tests.fakes.slack import BOT
from tests.support.handbook import QUESTION
from tests.support.host import Host

# Stored runs, messages in a thread that Murph has not seen, and characters in a question.
SIZES = [(1000, 10, 100), (100_000, 1000, 40_000)]
COMMANDS = ["--help", "status", "runs list", "review list", "sessions list", "sources sync", "doctor"]
ROUTES = ["/runs", "/runs?outcome=failed", "/runs/500", "/reviews", "/sessions", "/handover?session=1"]
ROUTES += ["/runs?result=rejected", "/unanswered", "/failed-jobs"]
IDLE_SECONDS = 10


def ask(slack: BusySlack, thread: int = 0, characters: int = 0) -> float:
    """From the mention to Murph's first post in the thread."""
    where = {"thread_ts": slack.write("Morning.", user="UOTHER")["ts"]} if thread else {}
    for number in range(thread):
        slack.write(f"Step {number} of the migration is done.", user="UOTHER", **where)
    padding = "The job printed a warning about its cache. " * (characters // 43)
    event = slack.write(f"<@{BOT}> {padding}{QUESTION}"[:39_999], user=f"U{len(slack.messages)}", **where)

    def wait() -> None:
        slack.announce(event)
        while slack.messages[-1]["user"] != BOT:
            time.sleep(0.002)

    return milliseconds(wait)


def measure(host: Host, slack: BusySlack, thread: int, characters: int) -> dict[str, float]:
    ask(slack)
    jobs = {f"murph {words}": partial(host.run, *words.split(), check=True) for words in COMMANDS}
    jobs |= {f"GET {route}": partial(host.ok, "GET", route) for route in ROUTES}
    jobs["POST /policy/replay"] = partial(host.ok, "POST", "/policy/replay", {"profile": "grounded", "session": 1})
    jobs["GET /metrics"] = lambda: host.http.get(f"{host.url}/metrics").raise_for_status()
    results = best_of_two(jobs)
    results["a Slack question"] = ask(slack)
    results["a question in an unseen thread"] = ask(slack, thread=thread)
    results["a long question"] = ask(slack, characters=characters)
    person = {"workspace": "web", "actor": f"user{thread % 300}"}
    results["POST /erasures"] = milliseconds(partial(host.ok, "POST", "/erasures", person))
    return results


def idle(host: Host) -> float:
    before = cpu_seconds(host)
    time.sleep(IDLE_SECONDS)
    return 100 * (cpu_seconds(host) - before) / IDLE_SECONDS


def main() -> None:
    with stand_ins(delay=0) as (host, slack, _):
        start_murph(host, EMBEDDED, ["C1"])
        ask(slack)
        print(f"no messages, nothing waiting: {idle(host):.1f}% of a core")
    results = []
    with stand_ins(delay=0) as (host, slack, _):
        host.run("sources", "sync", check=True)
        os.environ["MURPH_HOME"] = str(host.home)
        os.environ["DJANGO_SETTINGS_MODULE"] = "murph_site.settings"
        django.setup()
        from coverage.models import Message
        from integrations.db.database import write

        for runs, thread, characters in SIZES:
            for start in range(Message.objects.count() and Message.objects.latest("pk").pk, runs, BATCH):
                with write():
                    store(start, min(start + BATCH, runs), SIZES[-1][0], days=90)
            start_murph(host, EMBEDDED, ["C1"])
            results.append(measure(host, slack, thread, characters))
            print(f"no messages, {runs:,} runs stored: {idle(host):.1f}% of a core")
            host.stop()
    compare(*results)


if __name__ == "__main__":
    main()
