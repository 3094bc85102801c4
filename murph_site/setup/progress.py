"""How far set-up has come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coverage.models import Schedule, Session
from integrations.channels import names
from integrations.index.status import describe
from integrations.models import SourceStatus
from integrations.runtime import runtime
from murph_site.doctor import channels


@dataclass(frozen=True)
class SetupStep:
    name: str
    title: str
    done: bool
    summary: str
    # What a test of the step found wrong.
    problems: Sequence[str] = ()


def tested_steps() -> list[SetupStep]:
    """It asks the chat platforms, since a saved token may be refused and a watched channel closed to Murph."""
    sources = SourceStatus.objects.filter(name__in=runtime.current().config.sources)
    problems = {
        "channels": [each.text for each in channels.findings(runtime.current()) if each.state == "fault"],
        "sources": [f"{each}: {health.detail}" for each in sources if (health := describe(each)).tone == "bad"],
    }
    return [replace(step, problems=problems.get(step.name, ())) for step in steps()]


def steps() -> list[SetupStep]:
    """The state of each step, from the configuration and the database alone."""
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
        SetupStep("policy", "Policy", True, f"Profile: {config.policy.profile}"),
    ]
