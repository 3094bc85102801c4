import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.utils import timezone
from pydantic import BaseModel

from integrations.errors import MurphError, ServiceError
from integrations.host import credentials
from integrations.providers import spend
from integrations.providers.base import Model, Request, Tool
from integrations.runtime import configuring
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.agent import changing, manual, reading
from murph_site.api import activity
from murph_site.doctor.examination import examine

INSTRUCTIONS = Path(__file__).with_name("instructions.md")
TOOL_ROUNDS = 12
RESULT_CHARACTERS = 30_000
REMEMBERED_TURNS = 10
ABOUT_A_RUN = re.compile(r"\b(?:why|what happened)\b.*\b(?:answer|repl|respon|sen[dt]|queue|abstain|ignor|fail|silent)")


class Advice(BaseModel):
    text: str


class Conversation:
    def __init__(self, confirm: changing.Confirm, narrate: Callable[[str], None], *, by: str) -> None:
        self._narrate = narrate
        self._tools = [self._guarded(tool) for tool in [*reading.tools(), *changing.tools(confirm, by)]]
        self._turns: list[dict[str, str]] = []

    def answer(self, question: str) -> str:
        if not (model := _model()):
            return f"{answer_locally(question)}\n\nWith a language model I can also make changes: murph setup model"
        earlier = json.dumps(self._turns[-REMEMBERED_TURNS:], ensure_ascii=False)
        prompt = (
            f"It is {timezone.now():%A %Y-%m-%d %H:%M} UTC.\nEarlier turns: {earlier}\nThe operator says:\n{question}"
        )
        instructions = INSTRUCTIONS.read_text("utf-8")
        request = Request(
            "agent", instructions, mask(prompt), Advice, lambda used: spend.record([used]), self._tools, TOOL_ROUNDS
        )
        try:
            text = model.complete(request).text
        except ServiceError as error:
            return f"{mask(str(error))}\nSo this comes from the manual and doctor alone.\n\n{answer_locally(question)}"
        self._turns.append({"operator": question, "you": text})
        return text

    def _guarded(self, tool: Tool) -> Tool:
        """The one way from this host to the model, so secrets are masked here."""

        def call(arguments: BaseModel) -> str:
            self._narrate(tool.name.replace("_", " "))
            try:
                result = tool.call(arguments)
            except MurphError as error:
                result = f"Refused: {error}"
            return mask(result)[:RESULT_CHARACTERS]

        return replace(tool, call=call)


def answer_locally(question: str) -> str:
    parts = _about_runs(question)
    parts += [f"From docs/{each.page}, {each.heading}:\n\n{each.text}" for each in manual.search(question, 2)]
    if not parts:
        parts.append("The manual has nothing on that.")
    concerns = [f"- {each.subject}: {each.text}" for each in examine() if each.state != "ok"]
    return "\n\n".join([*parts, "\n".join(["Doctor found:", *concerns]) if concerns else "Doctor found nothing wrong."])


def _about_runs(question: str) -> list[str]:
    if numbered := re.search(r"\brun #?(\d{1,18})\b", question.lower()):
        found = [activity.run(int(numbered[1]))]
    elif ABOUT_A_RUN.search(question.lower()):
        unsent = [run for run in activity.runs(activity.RunFilter(), 50) if run["outcome"] != "sent"]
        found = sorted([*unsent, *activity.skipped("", 3)], key=lambda each: each["at"], reverse=True)[:3]
    else:
        return []
    return [
        f"{each['channel']}: {each['question'][:120]!r}\n  "
        + (f"Run {each['id']}, {each['outcome'] or 'unfinished'}: " if "id" in each else "No run: ")
        + each["reason"]
        for each in found
    ]


def _model() -> Model | None:
    """The model, from the `model` section alone, so that a fault elsewhere in the file can be asked about."""
    with suppress(MurphError):
        opened = Runtime({"model": dict(configuring.written("model"))})
        for name in (*credentials.USUAL, *credentials.stored()):
            opened.credentials.get(name)  # From now on `mask` knows it.
        return opened.model("agent")
    return None
