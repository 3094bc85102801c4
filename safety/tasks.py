from integrations.jobs import jobs
from safety import rounds
from safety.knowledge import export


@jobs.every(seconds=60)
def decide_escalations() -> None:
    rounds.make_round()


@jobs.every(seconds=60)
def export_precedents() -> None:
    export.follow()
