"""The model, the chat platforms, the sources and the plugins, each tried for real."""

from collections.abc import Iterator
from functools import partial

from coverage.sessions.scheduling import outlook
from coverage.skills import files as skills
from integrations.errors import MurphError
from integrations.index.status import TEST_SECONDS
from integrations.jobs.pending import Pending
from integrations.plugins import registry
from integrations.runtime.runtime import Runtime
from murph_site.access import sign_in
from murph_site.doctor import channels, models
from murph_site.doctor.results import CheckResult, tried
from murph_site.webhooks import delivery


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    # They wait on their services side by side.
    sources = {name: start_source_test(runtime, name) for name in runtime.config.sources if name in runtime.sources}
    yield from models.findings(runtime)
    yield from channels.findings(runtime)
    yield from (tried(f"source {name}", test.result) for name, test in sources.items())
    if not runtime.config.sources:
        yield CheckResult(
            "fault" if outlook.coming(1) else "note",
            "sources",
            "There are none to answer from. Run: murph setup sources",
        )
    yield from (CheckResult("fault", "plugins", fault) for fault in [*registry.faults(), *runtime.left_out])
    if runtime.config.sign_in:
        yield tried("sign-in", partial(sign_in.check, runtime))
    yield tried("skills", lambda: f"{len(skills.load())} loaded.")
    yield from (tried(f"webhook {name}", partial(_webhook, name)) for name in runtime.config.webhooks)


def start_source_test(runtime: Runtime, name: str) -> Pending[str]:
    if name not in runtime.sources:
        raise MurphError(" ".join(runtime.left_out))
    return Pending(name, runtime.sources[name].source.check, TEST_SECONDS)


def _webhook(name: str) -> str:
    delivery.signer(name)
    return "It has its signing secret."
