"""How far set-up has come. It makes no network call."""

from dataclasses import dataclass

from coverage.models import Schedule, Session
from integrations.channels import names
from integrations.runtime import runtime


@dataclass(frozen=True)
class SetupStep:
    name: str
    title: str
    done: bool
    summary: str


def steps() -> list[SetupStep]:
    config = runtime.current().config
    local = config.model.provider == "local"
    model = (
        "Local: Murph quotes passages, and needs no key" if local else f"{config.model.provider}: {config.model.name}"
    )
    watched = "; ".join(
        f"{len(keys)} in {names.workspace(workspace)}" for workspace, keys in config.watch.items() if keys
    )
    hours = "; ".join(Schedule.objects.filter(enabled=True).values_list("when", flat=True))
    cover = hours or ("A session is open" if Session.objects.unended().exists() else "")
    return [
        SetupStep("model", "Model", True, model),
        SetupStep("channels", "Channels", bool(watched), watched or "Connect Slack or Discord, and choose channels"),
        SetupStep(
            "sources", "Sources", bool(config.sources), ", ".join(config.sources) or "Add what Murph answers from"
        ),
        SetupStep("schedule", "Schedule", bool(cover), cover or "Say when Murph covers"),
        SetupStep("policy", "Policy", True, f"The profile {config.policy.profile}"),
    ]
