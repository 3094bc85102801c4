from integrations.jobs.periodic import every
from safety.escalations import auto_decide
from safety.knowledge import export


@every(seconds=60)
def decide_escalations() -> None:
    auto_decide.make_round()


@every(seconds=60)
def export_precedents() -> None:
    export.follow()
