"""The draft from a language model."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from coverage.drafting.draft import Draft
from coverage.gathering import THREAD, Gathered, look_up
from coverage.inquiry import Inquiry
from integrations.providers.base import Model, Request, Tool
from integrations.secrets import mask
from integrations.sources.base import Evidence

INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
MESSAGE_CHARACTERS = 2000


class Search(BaseModel):
    query: str = Field(description="The words that the answer is likely to hold.")


def compose(model: Model, inquiry: Inquiry, gathered: Gathered, may_use_tools: Callable[[], bool]) -> Draft:
    def search(arguments: Search) -> str:
        if not may_use_tools():
            return "Searching is not allowed for this message."
        inquiry.timeline.note("tool_called", tool="search", query=mask(arguments.query))
        return as_prompt(evidence=_shown(look_up(inquiry, gathered, arguments.query)))

    prompt = as_prompt(
        team_notes=inquiry.policy.notes,
        context=gathered.context,
        evidence=_shown(evidence for evidence in gathered.evidence if evidence.source != THREAD),
        thread=[
            {"from": "you" if message.from_murph else message.actor, "text": message.text[:MESSAGE_CHARACTERS]}
            for message in inquiry.history
        ],
        question={"from": inquiry.run.message.actor, "text": inquiry.question},
    )
    tool = Tool("search", "Search the team's sources for more evidence.", Search, search)
    return model.complete(Request("draft", INSTRUCTIONS, prompt, Draft, inquiry.timeline.meter, [tool]))


def as_prompt(**parts: Any) -> str:
    """JSON, so that no text can pose as the prompt's own structure."""
    return json.dumps(_masked({name: part for name, part in parts.items() if part}), ensure_ascii=False)


def _masked(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _masked(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_masked(value) for value in part]
    return mask(part) if isinstance(part, str) else part


def _shown(evidence: Iterable[Evidence]) -> list[dict[str, Any]]:
    return [
        {"source": each.source, "document": each.document, "heading": each.heading, "text": each.text}
        | ({"preferred": True} if each.preferred else {})
        for each in evidence
    ]
