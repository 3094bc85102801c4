"""The admin's pages over a large history: python -m benchmarks.pages [--runs 100000] [--days 90]

Prints each page's CPU time and queries with a hundredth of the runs stored, and with all of them.
"""

import argparse
import random
import time
from datetime import timedelta
from statistics import median

from benchmarks.corpora import scratch_home

CHANNELS = [f"channel-{number}" for number in range(12)]
WORDS = [f"{stem}{number}" for stem in ("deploy", "token", "runner", "cache") for number in range(200)]
# The outcome, its gate, the action's state, and how often it happens.
FATES = [
    ("sent", "", "sent", 35),
    ("queued", "manual_review", "sent", 25),
    ("queued", "manual_review", "rejected", 5),
    ("queued", "manual_review", "queued", 2),
    ("abstained", "no_answer", "withheld", 31),
    ("blocked", "safety_block", "withheld", 1),
    ("failed", "error", "withheld", 1),
]
BATCH = 2000
REPEATS = 5


def store(start: int, stop: int, total: int, days: int) -> None:
    """Runs `start` to `stop` of `total`, spread evenly over `days`, with a session for each day."""
    from django.utils import timezone

    from coverage.models import Action, Channel, Citation, Message, Run, RunEvent, Session, Thread
    from coverage.policy.case import Case
    from integrations.models import Spend
    from review.models import Decision, Gap, GapQuestion

    chance, first = random.Random(start), timezone.now() - timedelta(days=days)
    if not start:
        Channel.objects.bulk_create(Channel(workspace="web", key=key) for key in CHANNELS)
        windows = [(first + timedelta(day), first + timedelta(day + 1.01)) for day in range(days)]
        Session.objects.bulk_create(
            Session(workspace="web", channels=CHANNELS, starts_at=a, ends_at=b) for a, b in windows
        )
    channels, sessions = list(Channel.objects.all()), list(Session.objects.order_by("pk"))
    rows: dict[type, list[object]] = {
        kind: [] for kind in (Thread, Message, Run, Action, RunEvent, Decision, Spend, Gap)
    }
    rows[GapQuestion] = []
    for number in range(start, stop):
        pk, at, channel = number + 1, first + timedelta(days * number / total), chance.choice(channels)
        outcome, gate, state, _ = chance.choices(FATES, [fate[3] for fate in FATES])[0]
        question, reply = (" ".join(chance.choices(WORDS, k=length)) for length in (14, 45))
        case = Case(question=question, kind="reply", text=reply, confidence=chance.random(), by_model=True)
        cited = Citation("docs", "a.md", "A", None, reply, reply)
        rows[Thread].append(Thread(pk=pk, channel=channel, key=str(pk), whole=True))
        asked = {"key": str(pk), "actor": f"user{pk % 300}", "text": question, "sent_at": at, "mentions_murph": True}
        rows[Message].append(Message(pk=pk, channel=channel, thread_id=pk, **asked))
        times = {"created_at": at, "ended_at": at + timedelta(seconds=2), "due_at": None}
        ended = {"outcome": outcome, "gate": gate, "reason": "A reason.", "case": case.model_dump(mode="json"), **times}
        rows[Run].append(Run(pk=pk, message_id=pk, thread_id=pk, session=sessions[days * number // total], **ended))
        draft = {"kind": "reply", "text": reply, "citations": [cited], "thread_revision": 0, "created_at": at}
        rows[Action].append(Action(pk=pk, run_id=pk, state=state, **draft))
        rows[RunEvent] += [RunEvent(run_id=pk, at=at, kind=kind) for kind in ("started", "drafted", "decided")]
        rows[Spend] += [Spend(at=at, input_tokens=900, output_tokens=90, cost=0.004) for _ in range(2)]
        if outcome == "queued" and state != "queued":
            verb = "approved" if state == "sent" else state
            rows[Decision].append(Decision(action_id=pk, version=1, verb=verb, by="reviewer", at=at, draft=reply))
        if outcome == "abstained":
            rows[Gap].append(Gap(pk=pk, latest_id=pk, asked=1, vector=bytes(1536)))
            rows[GapQuestion].append(GapQuestion(run_id=pk, gap_id=pk))
    for kind, made in rows.items():
        kind.objects.bulk_create(made)  # type: ignore[attr-defined]


def pages() -> dict[str, str]:
    from coverage.models import Run

    run = Run.objects.latest("pk")
    return {
        "dashboard": "/admin/",
        "review desk": "/admin/review/queuedreply/",
        "briefs": "/admin/review/brief/",
        "a brief": f"/admin/review/brief/{run.session_id}/change/",
        "the oldest brief": f"/admin/review/brief/{Run.objects.earliest('pk').session_id}/change/",
        "activity": "/admin/coverage/run/",
        "activity, filtered": f"/admin/coverage/run/?outcome=failed&channel={run.thread.channel_id}",
        "search, common word": "/admin/coverage/run/?q=deploy",
        "search, no match": "/admin/coverage/run/?q=walrus",
        "a run": f"/admin/coverage/run/{run.pk}/change/",
        "why no reply": "/admin/coverage/message/?link=1",
        "knowledge gaps": "/admin/review/gap/",
        "autonomy": "/admin/review/decision/",
        "saved answers": "/admin/review/savedanswer/",
        "playground": "/admin/coverage/thread/",
    }


def measure() -> dict[str, tuple[float, int]]:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, results = Client(SERVER_NAME="localhost"), {}
    client.force_login(User.objects.get_or_create(username="reader", is_staff=True, is_superuser=True)[0])
    for name, url in pages().items():
        spent = []
        for _ in range(REPEATS):
            before = time.process_time()
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url, follow=True).status_code == 200, url
            spent.append(time.process_time() - before)
        results[name] = median(spent) * 1000, len(queries)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--days", type=int, default=90)
    options = parser.parse_args()
    scratch_home()
    from integrations.db.database import write

    results, stored = [], 0
    for size in (options.runs // 100, options.runs):
        for start in range(stored, size, BATCH):
            with write():
                store(start, min(start + BATCH, size), options.runs, options.days)
        stored = size
        results.append(measure())
    print(f"{'':22}{options.runs // 100:>15,} runs{options.runs:>15,} runs")
    for name in results[0]:
        print(f"{name:22}" + "".join(f"{each[name][0]:>6.0f} ms {each[name][1]:>2} queries" for each in results))


if __name__ == "__main__":
    main()
