"""The model, the chat platforms, the sources and the plugins, each tried for real."""

from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel

from coverage.evaluation import trial
from coverage.skills import files as skills
from integrations.channels import checkup
from integrations.errors import MurphError, ServiceError
from integrations.host.config import PURPOSES, ModelConfig
from integrations.index.status import TEST_SECONDS
from integrations.jobs.pending import Pending
from integrations.plugins import registry
from integrations.providers import spend
from integrations.providers.base import Request
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.doctor.results import CheckResult, tried
from murph_site.webhooks import delivery


class Ping(BaseModel):
    ready: bool


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    # They wait on their services side by side.
    sources = {name: start_source_test(runtime, name) for name in runtime.config.sources if name in runtime.sources}
    yield from _model(runtime)
    for name in checkup.PLATFORMS:
        yield from _platform(runtime, name)
    yield from (tried(f"source {name}", test.result) for name, test in sources.items())
    if not runtime.config.sources:
        yield CheckResult("note", "sources", "There are none to answer from. Run: murph setup sources")
    yield from (CheckResult("fault", "plugins", fault) for fault in [*registry.faults(), *runtime.left_out])
    yield tried("skills", lambda: f"{len(skills.load())} loaded.")
    yield from (tried(f"webhook {name}", partial(_webhook, name)) for name in runtime.config.webhooks)


def test_model(runtime: Runtime) -> str:
    """One short call to each model that is configured."""
    purposes = {runtime.config.model.chosen_for(purpose): purpose for purpose in PURPOSES}
    return " ".join(dict.fromkeys(_ping(runtime, chosen, purpose) for chosen, purpose in purposes.items()))


def test_second_look(runtime: Runtime) -> CheckResult | None:
    """A model that fails is no fault: Murph is only stricter with its drafts."""
    try:
        result = trial.run(runtime)
    except ServiceError as error:
        return CheckResult("note", "second look", mask(f"The second-look test could not finish. {error}"))
    return CheckResult("ok" if result.passed else "note", "second look", result.summary) if result else None


def start_source_test(runtime: Runtime, name: str) -> Pending[str]:
    if name not in runtime.sources:
        raise MurphError(" ".join(runtime.left_out))
    return Pending(name, runtime.sources[name].source.check, TEST_SECONDS)


def _model(runtime: Runtime) -> Iterator[CheckResult]:
    if runtime.over_cap():
        yield CheckResult(
            "note", "model", "Today's spend has reached model.daily_cap, so Murph works locally till midnight."
        )
    else:
        yield (reached := tried("model", partial(test_model, runtime)))
        if reached.state == "ok" and (result := test_second_look(runtime)):
            yield result


def _ping(runtime: Runtime, chosen: ModelConfig, purpose: str) -> str:
    if not (model := runtime.model(purpose)):
        return "Murph works locally, with no language model."
    try:
        model.complete(Request("check", "Say that you are ready.", "Ready?", Ping, lambda used: spend.record([used])))
    except ServiceError as error:
        mend = "Check the address, or try again." if error.retry else "Check the key and the model's name."
        raise MurphError(f"{error} {mend}") from error
    return f"{chosen.name} answers through {chosen.provider}."


def _platform(runtime: Runtime, name: str) -> Iterator[CheckResult]:
    watched = any(workspace.startswith(f"{name}:") for workspace in runtime.config.watch)
    if name not in runtime.platforms:
        if watched:
            yield CheckResult("fault", name, f"Its channels are watched, but it has no token. Run: murph setup {name}")
        return
    diagnosis = checkup.diagnose(name, runtime.config, runtime.credentials)
    yield from (CheckResult("fault", name, problem) for problem in diagnosis.problems)
    yield from (CheckResult("note", name, note) for note in diagnosis.notes)
    if not diagnosis.problems:
        yield CheckResult("ok", name, ", ".join(f"{each.name} ({each.key})" for each in diagnosis.workspaces))


def _webhook(name: str) -> str:
    delivery.signer(name)
    return "It has its signing secret."
