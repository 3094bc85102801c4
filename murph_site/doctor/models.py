"""The language models, each tried with what Murph will really ask of it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from pydantic import BaseModel

from coverage.drafting import composing, second_look
from coverage.drafting.draft import Draft
from coverage.evaluation import trial
from integrations.errors import MurphError, ServiceError
from integrations.host.config import PURPOSES, ModelConfig
from integrations.providers import spend
from integrations.providers.base import Request, Tool, Usage
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.doctor.results import CheckResult, tried
from safety.classifiers import model as classifier
from safety.escalations import auto_decide

# About as many tokens as a draft's prompt with a long thread and a tool's results.
LONG_PROMPT_WORDS = 6000
PING = "Say that you are ready."


class Ping(BaseModel):
    ready: bool


class Search(BaseModel):
    query: str


TOOLS = [Tool("search", "Searches the team's sources.", Search, lambda _: "Nothing was found.")]


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    if runtime.over_cap():
        yield CheckResult(
            "note", "model", "Today's spend has reached model.daily_cap, so Murph works locally till midnight."
        )
        return
    yield (reached := tried("model", partial(test_model, runtime)))
    if reached.state == "ok":
        yield from _purposes(runtime)
        yield from _ignored_tools(runtime)
        if result := test_second_look(runtime):
            yield result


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


def _ping(runtime: Runtime, chosen: ModelConfig, purpose: str) -> str:
    if not (model := runtime.model(purpose)):
        return "Murph works locally, with no language model."
    try:
        model.complete(Request("check", PING, "Ready?", Ping, lambda used: spend.record([used])))
    except ServiceError as error:
        fix = "Check the address, or try again." if error.retry else "Check the key and the model's name."
        raise MurphError(f"{error} {fix}") from error
    return f"{chosen.name} answers through {chosen.provider}."


def _purposes(runtime: Runtime) -> Iterator[CheckResult]:
    """A provider may take one schema and refuse another, and a server may cut only a long prompt."""
    usages: list[Usage] = []
    for subject, request in _requests(runtime, usages).items():
        if model := runtime.model(request.purpose):
            try:
                model.complete(request)
            except ServiceError as error:
                yield CheckResult("fault", subject, mask(str(error)))
            else:
                yield CheckResult("ok", subject, "It answers in the shape that Murph asks for.")
    spend.record(usages)
    for name, options in {usage.model: usage.dropped for usage in usages if usage.dropped}.items():
        yield CheckResult("note", "model options", f"{name} refuses {', '.join(options)}, so Murph does without.")


def _ignored_tools(runtime: Runtime) -> Iterator[CheckResult]:
    """llama.cpp drops tools in silence if the model's template has no place for them. The prompt's size tells."""
    chosen, model = runtime.config.model.chosen_for("draft"), runtime.model("draft")
    if not (model and chosen.provider == "openai" and chosen.base_url):
        return
    firsts: list[Usage] = []
    for tools in ([], TOOLS):
        usages: list[Usage] = []
        # Any failure has been reported, and the count does not need a good answer.
        with suppress(ServiceError):
            model.complete(Request("check", PING, "Ready?", Ping, usages.append, tools, tool_rounds=1))
        spend.record(usages)
        firsts += [usage for usage in usages[:1] if "tools" not in usage.dropped]
    if len(firsts) == 2 and firsts[0].input_tokens == firsts[1].input_tokens:
        text = f"The server does not show tools to {chosen.name}, so it cannot search again. Try another chat template."
        yield CheckResult("note", "model tools", text)


def _requests(runtime: Runtime, usages: list[Usage]) -> dict[str, Request[Any]]:
    prompt, meter = '{"question": "Where is the handbook?"}', usages.append
    requests: dict[str, Request[Any]] = {
        "model drafting": Request("draft", composing.INSTRUCTIONS, prompt, Draft, meter, TOOLS),
        "model screening": Request("screen", classifier.POLICY, prompt, classifier.Classification, meter),
        "model escalations": Request("screen", auto_decide.INSTRUCTIONS, prompt, auto_decide.ZeusDecision, meter),
        "model second look": Request("second_look", second_look.INSTRUCTIONS, prompt, second_look.Review, meter),
    }
    own = {chosen: name for name in PURPOSES if (chosen := runtime.config.model.chosen_for(name)).provider == "openai"}
    for chosen, purpose in own.items():
        if chosen.base_url:
            # It starts anew each time, so that no cache answers for it.
            padded = f"{uuid4()} {'word ' * LONG_PROMPT_WORDS}Ready?"
            requests[f"context of {chosen.name}"] = Request(purpose, PING, padded, Ping, meter)
    return requests
