"""The model, the chat platforms, the sources and the plugins, each tried for real."""

from collections.abc import Iterator
from functools import partial

from coverage.skills import files as skills
from integrations.channels import checkup
from integrations.errors import MurphError
from integrations.index.status import TEST_SECONDS
from integrations.jobs.pending import Pending
from integrations.plugins import registry
from integrations.runtime.runtime import Runtime
from murph_site.access import sign_in
from murph_site.doctor import models
from murph_site.doctor.results import CheckResult, tried
from murph_site.webhooks import delivery


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    # They wait on their services side by side.
    sources = {name: start_source_test(runtime, name) for name in runtime.config.sources if name in runtime.sources}
    yield from models.findings(runtime)
    for name in checkup.PLATFORMS:
        yield from _platform(runtime, name)
    yield from (tried(f"source {name}", test.result) for name, test in sources.items())
    if not runtime.config.sources:
        yield CheckResult("note", "sources", "There are none to answer from. Run: murph setup sources")
    yield from (CheckResult("fault", "plugins", fault) for fault in [*registry.faults(), *runtime.left_out])
    if runtime.config.sign_in:
        yield tried("sign-in", partial(sign_in.check, runtime))
    yield tried("skills", lambda: f"{len(skills.load())} loaded.")
    yield from (tried(f"webhook {name}", partial(_webhook, name)) for name in runtime.config.webhooks)


def start_source_test(runtime: Runtime, name: str) -> Pending[str]:
    if name not in runtime.sources:
        raise MurphError(" ".join(runtime.left_out))
    return Pending(name, runtime.sources[name].source.check, TEST_SECONDS)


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
