from integrations.jobs import jobs
from murph_site.celery import app
from tests.support.handbook import QUESTION


def test_the_sweeper_repeats_a_wake_up_only_once_it_has_had_time_to_arrive(murph, monkeypatch):
    woken = []
    monkeypatch.setattr(app, "send_task", lambda task, arguments, **_: woken.append((task, *arguments)))
    monkeypatch.setattr(jobs, "PICK_UP_SECONDS", 3600)
    murph.cover()
    wake_up = "coverage.tasks.handle_run", murph.say(QUESTION)["run"]

    jobs.sweep()
    assert woken.count(wake_up) == 1

    monkeypatch.setattr(jobs, "PICK_UP_SECONDS", 0)
    jobs.sweep()
    jobs.sweep()
    assert woken.count(wake_up) == 2
