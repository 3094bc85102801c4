"""Many questions, with random kills: python -m benchmarks.soak embedded|scaled [MESSAGES]

Kills fall in the first half. The second half runs undisturbed, so that a leak would show in memory.
"""

import argparse
import logging
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.set_ups import EMBEDDED, megabytes, scaled_out, stand_ins, start_murph
from benchmarks.stand_ins import BusySlack
from tests.support.host import Host

CHANNELS = [f"C{number}" for number in range(200)]
THREADS = 24
MESSAGES_BETWEEN_KILLS, FEWEST_KILLS = 500, 2
MAX_SECONDS = 3600


def kill_one(host: Host, chance: random.Random) -> None:
    victim = chance.choice(host.processes)
    victim.send_signal(signal.SIGKILL)
    victim.wait()
    host.processes.remove(victim)
    host.spawn(*victim.args[len(host.command) :])


def ask(slack: BusySlack, channel: str, deadline: float) -> str:
    event = slack.question(channel)
    while not slack.announce(event) and time.monotonic() < deadline:  # Slack retries what is not acknowledged.
        time.sleep(0.5)
    slack.wait_for_reply(event, 3)  # Holds the backlog down, without sitting out a dead worker's lease.
    return str(event["ts"])


def main(parts: list[str], messages: int) -> bool:
    chance, start, kills, memory = random.Random(0), time.monotonic(), 0, []
    kill_at = set(chance.sample(range(messages // 2), max(messages // 2 // MESSAGES_BETWEEN_KILLS, FEWEST_KILLS)))
    with stand_ins(delay=0.05) as (host, slack, _), ThreadPoolExecutor(THREADS) as pool:
        start_murph(host, parts, CHANNELS)
        channels, asked = chance.choices(CHANNELS, k=messages), []
        for number, thread in enumerate(pool.map(lambda each: ask(slack, each, start + MAX_SECONDS), channels)):
            asked.append(thread)
            if number in kill_at:
                kill_one(host, chance)
                kills += 1
            if number >= messages * 0.6 and (number + 1) % (messages // 10) == 0:
                memory.append(round(megabytes(host)))
        deadline = time.monotonic() + 120
        while not all(slack.replies[thread] for thread in asked) and time.monotonic() < deadline:
            time.sleep(1)
        time.sleep(25)  # Longer than a lease: a late double would have come.
        runs = host.ok("GET", "/runs?limit=1")["count"]
        lost = sum(not slack.replies[thread] for thread in asked)
        doubled = sum(slack.replies[thread] > 1 for thread in asked)
        for outcome in ("queued", "abstained", "failed"):
            for run in host.ok("GET", f"/runs?outcome={outcome}&limit=5")["items"]:
                print(f"run {run['id']} {outcome}: {run['reason']}")
    print(f"{messages:,} messages, {runs:,} runs, {kills} kills, {time.monotonic() - start:.0f} s")
    print(f"{lost} without a reply, {doubled} doubled; MB after each of the last tenths: {memory}")
    return not (lost or doubled) and runs == messages


if __name__ == "__main__":
    logging.getLogger("aiohttp.server").disabled = True  # Clients are killed mid-request on purpose.
    set_ups = {"embedded": EMBEDDED, "scaled": scaled_out(2)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_up", choices=set_ups)
    parser.add_argument("messages", type=int, nargs="?", default=20_000)
    if (arguments := parser.parse_args()).messages < 10:
        parser.error("A soak needs at least 10 messages.")
    sys.exit(not main(set_ups[arguments.set_up], arguments.messages))
