"""The draft from a language model."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from coverage.drafting.draft import Draft
from coverage.drafting.tools import Toolbox
from coverage.gathering.gathering import THREAD, Gathered
from coverage.gathering.inquiry import Inquiry
from coverage.models import Message
from coverage.policy.topics import BUILT_IN
from integrations.channels import names
from integrations.providers.base import Model, Request
from integrations.sources.base import Evidence
from integrations.text.secrets import mask

_TOPICS = "\n".join(f"- `{name}`: {topic.means}." for name, topic in BUILT_IN.items())
INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8").replace("{topics}", _TOPICS)
MESSAGE_CHARACTERS = 2000
# A model can read text that is spelt in these. Murphy and reviewers cannot.
_HIDDEN = re.compile("[\U000e0000-\U000e0fff]")


def compose(model: Model, inquiry: Inquiry, gathered: Gathered, may_use_tools: Callable[[], bool]) -> Draft:
    def name(message: Message) -> str:
        return f"@{names.person(inquiry.place.workspace, message.actor)}"

    prompt = as_prompt(
        team_notes=inquiry.policy.notes,
        skills=gathered.skills.instructions,
        context=gathered.context,
        evidence=_shown(evidence for evidence in gathered.evidence if evidence.source != THREAD),
        unread=gathered.failures,
        thread=[
            {"from": "you" if message.from_murph else name(message), "text": message.text[:MESSAGE_CHARACTERS]}
            for message in inquiry.history
        ],
        question={"from": name(inquiry.run.message), "text": inquiry.question},
        unread_attachments=inquiry.extras.unread,
    )
    tools = Toolbox(inquiry, gathered, may_use_tools, _tool_result).tools()
    return model.complete(
        Request("draft", INSTRUCTIONS, prompt, Draft, inquiry.timeline.meter, tools, images=inquiry.extras.images)
    )


def _tool_result(evidence: list[Evidence], failures: dict[str, str]) -> str:
    return as_prompt(evidence=_shown(evidence), unread=failures)


def as_prompt(**parts: Any) -> str:
    """The parts as one JSON prompt, so that no text can pose as the prompt's own structure."""
    return json.dumps(_masked({name: part for name, part in parts.items() if part}), ensure_ascii=False)


def _masked(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _masked(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_masked(value) for value in part]
    return mask(_HIDDEN.sub("", part)) if isinstance(part, str) else part


def _shown(evidence: Iterable[Evidence]) -> list[dict[str, Any]]:
    return [
        {"source": each.source, "document": each.document, "heading": each.heading, "text": each.text}
        | ({"preferred": True} if each.preferred else {})
        | ({"written_by_outsiders": True} if each.untrusted else {})
        | ({"outdated": True} if each.outdated else {})
        for each in evidence
    ]
