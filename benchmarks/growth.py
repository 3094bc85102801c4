"""Whether a cost grows with what surrounds it: python -m benchmarks.growth [--no-key] [WORD ...]

Prints the CPU time of each case, small and large. Words choose the cases whose names hold them.
"""

import argparse
import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import partial
from itertools import count
from statistics import median

import murph_site  # noqa: F401  Before NumPy, whose idle threads would count as work.
from benchmarks.corpora import scratch_home
from tests.support import environment

environment.isolate()
HOME = scratch_home()

from django.conf import settings  # noqa: E402
from django.utils import timezone  # noqa: E402

from benchmarks.stand_ins import BusySlack, SlowModel  # noqa: E402
from coverage.models import Action, Run, Schedule, Session, Teammate  # noqa: E402
from integrations.jobs import jobs, periodic  # noqa: E402
from murph_site.celery import app  # noqa: E402
from murph_site.runner.parts import SWEEP_SECONDS, load_all  # noqa: E402
from review.models import DeskItem, SavedAnswer  # noqa: E402
from review.queue import freshness  # noqa: E402
from tests.fakes.anthropic import draft  # noqa: E402
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE  # noqa: E402
from tests.support.driver import Murph  # noqa: E402
from tests.support.handbook import QUESTION  # noqa: E402

REPEATS = 5
_VOCABULARY = """the a of to and in we it was after before when because but then so job build runner cache deploy branch
test failed passed slow queue server release change review team morning night again never timeout network disk"""
WORDS = _VOCABULARY.split()
# Makes the surroundings of a size, and yields what returns the CPU seconds of one try.
Case = Callable[["Scene", int], Iterator[Callable[[], float]]]


class Scene:
    """Murph in this process, covering a channel of the Slack stand-in."""

    def __init__(self, stack: ExitStack, *, with_model: bool) -> None:
        settings.ALLOWED_HOSTS.append("testserver")
        self.murph, self.chance, self._numbers = Murph(HOME / "handbook"), random.Random(0), count()
        self.slack, self.model = stack.enter_context(BusySlack()), stack.enter_context(SlowModel(0))
        for fake in [self.slack, self.model] if with_model else [self.slack]:
            self.murph.connect(fake)
        self.murph.cover(CHANNEL, WORKSPACE, profile="grounded")

    def ask(self, text: str = QUESTION, **where: str) -> float:
        """From the event to the last job that follows from it. The stand-ins' time counts too."""
        number = next(self._numbers)
        event = self.slack.write(f"<@{BOT}> {text} (ticket {number})", user=f"U{number}", **where)
        start = time.process_time()
        self.slack.deliver(self.murph.http, event)
        while due := jobs.due():
            for kind, pk, _ in due:
                app.tasks[kind.task](pk)
        spent = time.process_time() - start
        assert Run.objects.get(message__key=event["ts"]).outcome not in ("", "failed")
        return spent

    def prose(self, characters: int) -> str:
        sentences = (" ".join(self.chance.choices(WORDS, k=12)).capitalize() for _ in range(characters // 40))
        return ". ".join(sentences)[:characters]

    def chinese(self, characters: int) -> str:
        return "".join(chr(self.chance.randrange(0x4E00, 0x5E00)) if at % 25 else "\u3002" for at in range(characters))


def prose(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    yield lambda: scene.ask(f"{scene.prose(size - 60)}. {QUESTION}")


def chinese(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    yield lambda: scene.ask(scene.chinese(size - 30))


def unseen_thread(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    def ask() -> float:
        root = scene.slack.write("Morning.", user="UOTHER")["ts"]
        for _ in range(size - 1):
            scene.slack.write(scene.prose(120), user="UOTHER", thread_ts=root)
        return scene.ask(thread_ts=root)

    yield ask


def open_sessions(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    ends_at = timezone.now() + timedelta(days=1)
    made = Session.objects.bulk_create(
        Session(workspace=WORKSPACE, channels=[f"CS{each}"], ends_at=ends_at) for each in range(size - 1)
    )
    yield scene.ask
    Session.objects.filter(pk__in=[each.pk for each in made]).delete()


def schedules(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    later = {"workspace": WORKSPACE, "when": "weekends UTC", "due_at": timezone.now() + timedelta(days=1)}
    Schedule.objects.bulk_create(Schedule(name=str(each), channels=[f"CS{each}"], **later) for each in range(size))
    yield scene.ask
    Schedule.objects.all().delete()


def teammates(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    """The question has no answer, and nobody is at work, so all their hours are compared."""
    hours = f"{timezone.now() + timedelta(days=2):%A} 09:00 to 17:00 UTC"
    Teammate.objects.bulk_create(
        Teammate(workspace=WORKSPACE, actor=f"UT{each}", hours=hours, subjects=scene.chance.sample(WORDS[15:], 3))
        for each in range(size)
    )
    scene.model.script["Draft"] += [scene.model.usual["Draft"] | draft("", "", "abstain")] * (REPEATS + 1)
    yield partial(scene.ask, "Who waters the plants?")
    Teammate.objects.all().delete()


def saved_answers(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    from integrations.encoders.embedding import embed

    vectors = embed([scene.prose(60) for _ in range(20)])
    SavedAnswer.objects.bulk_create(
        SavedAnswer(question=scene.prose(60), text=scene.prose(300), vectors=vectors[[each % 20] * 2].tobytes())
        for each in range(size)
    )
    yield scene.ask
    SavedAnswer.objects.all().delete()


def waiting_drafts(scene: Scene, size: int) -> Iterator[Callable[[], float]]:
    """The periodic work of a minute in which nobody writes. Every draft is due for its check."""
    if not Session.objects.filter(workspace="web").exists():
        scene.murph.cover()
        scene.murph.ask(QUESTION)
    _copy_draft(size - Action.objects.filter(state=Action.State.QUEUED).count())
    while Action.objects.filter(state=Action.State.QUEUED, desk_item__group=None).exists():
        freshness.group_and_recheck()
    chores = {app.tasks[name]: seconds for name, seconds in periodic.SECONDS.items()}

    def minute() -> float:
        DeskItem.objects.update(next_check_at=timezone.now())
        return sum(60 / seconds * _seconds(job) for job, seconds in (chores | {jobs.due: SWEEP_SECONDS}).items())

    yield minute


def _copy_draft(times: int) -> None:
    action = Action.objects.filter(state=Action.State.QUEUED).latest("pk")
    run, message, thread = action.run, action.run.message, action.run.thread
    for _ in range(times):
        thread.key = message.key = f"copy-{action.pk}"
        for row in (thread, message, run, action):
            message.thread, run.thread, run.message, action.run = thread, thread, message, run
            row.pk = None
            row.save(force_insert=True)


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


CASES: dict[str, tuple[Case, int, int]] = {
    "characters of prose": (prose, 400, 40_000),
    "Chinese characters": (chinese, 400, 40_000),
    "messages in an unseen thread": (unseen_thread, 12, 1000),
    "open sessions": (open_sessions, 1, 1000),
    "schedules": (schedules, 1, 1000),
    "teammates": (teammates, 3, 300),
    "saved answers": (saved_answers, 10, 10_000),
    "drafts waiting, an idle minute": (waiting_drafts, 20, 2000),
}


def milliseconds(scene: Scene, case: Case, size: int) -> float:
    with contextmanager(case)(scene, size) as attempt:
        attempt()  # Loads what a running Murph has loaded.
        return 1000 * median(attempt() for _ in range(REPEATS))


def main(words: list[str], *, with_model: bool) -> None:
    load_all()
    logging.disable(logging.INFO)
    with ExitStack() as stack:
        scene = Scene(stack, with_model=with_model)
        print(f"{'':32}{'sizes':>16}{'CPU ms':>16}{'ratio':>8}")
        for name, (case, *sizes) in CASES.items():
            if not words or any(word in name for word in words):
                small, large = (milliseconds(scene, case, size) for size in sizes)
                print(f"{name:32}{sizes[0]:>8,}{sizes[1]:>8,}{small:>8.0f}{large:>8.0f}{large / small:>8.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--no-key", action="store_true", help="Answer by quoting, with no language model.")
    arguments = parser.parse_args()
    main(arguments.words, with_model=not arguments.no_key)
