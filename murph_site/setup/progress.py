"""How far set-up has come. It makes no network call."""

from dataclasses import dataclass

from coverage.models import Schedule, Session
from integrations.runtime import runtime


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    done: bool
    summary: str


def steps() -> list[Step]:
    config = runtime.current().config
    local = config.model.provider == "local"
    model = (
        "Local: Murph quotes passages, and needs no key" if local else f"{config.model.provider}: {config.model.name}"
    )
    watched = "; ".join(f"{len(keys)} in {workspace}" for workspace, keys in config.watch.items() if keys)
    hours = "; ".join(Schedule.objects.filter(enabled=True).values_list("when", flat=True))
    cover = hours or ("A session is open" if Session.objects.unended().exists() else "")
    return [
        Step("model", "Model", True, model),
        Step("channels", "Channels", bool(watched), watched or "Connect Slack or Discord, and choose channels"),
        Step("sources", "Sources", bool(config.sources), ", ".join(config.sources) or "Add what Murph answers from"),
        Step("schedule", "Schedule", bool(cover), cover or "Say when Murph covers"),
        Step("policy", "Policy", True, f"The profile {config.policy.profile}"),
    ]
