"""What code does with a language model's recorded drafts: python -m benchmarks.drafts DATA/drafts

Each draft is replayed through the whole loop under `grounded`, after the searches that led to it. The stand-in for the
model finds no topic and approves of everything, so this measures Murph's own checks and not the second look.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.corpora import indexed, rows, scratch_home

NO_TOPIC = {"topics": [], "possible_topics": [], "about_now": False}
APPROVAL = {"grounded": True, "answers_question": True, "topics": [], "risk": "low", "reason": ""}


class Replay:
    def __init__(self, searches: list[str], draft: dict[str, Any]) -> None:
        self._searches, self._draft = searches, draft

    def complete(self, request: Any) -> Any:
        if request.purpose == "second_look":
            return request.answer(claims=[{"supported": True}] * len(self._draft["claims"]), **APPROVAL)
        for query in self._searches:
            request.run_tool("search", {"query": query})
        return request.answer(**self._draft, reading=NO_TOPIC)


def gate_of(question: dict[str, Any], model: Replay, *, trusted: bool) -> str:
    from coverage.drafting import trust
    from coverage.evaluation.rehearsal import rehearse
    from coverage.policy.profiles import Policy, named
    from integrations.channels.base import Audience
    from integrations.runtime.runtime import Runtime
    from integrations.sources.base import Place

    policy, place = Policy.of(named("grounded")), Place("web", "help", Audience.TEAM)
    with (
        patch.object(Runtime, "model", lambda _, purpose: model if purpose in ("draft", "second_look") else None),
        patch.object(trust, "is_known", lambda _: trusted),
    ):
        ruling = rehearse(question["question"], policy, place, question["thread"]).proposal.ruling
    return f"{ruling.outcome} {ruling.gate}".strip()


def measure(home: Path, folder: Path) -> None:
    files = {row["id"]: row["text"] for row in rows(folder / "docs.jsonl.gz")}
    indexed(home, folder.name, files)
    questions = {row["id"]: row for row in rows(folder / "questions.jsonl.gz")}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows(folder / "drafts.jsonl.gz"):
        if not (row["right"] and row["draft"]["action"] == "reply"):
            continue
        question, tampered = questions[row["id"]], row["tampered"]
        drafts = {"right, in English" if question["lang"] == "en" else "right, in other languages": row["draft"]}
        if tampered:
            kind = "figure" if tampered["kind"] in ("number", "unit") else "meaning"
            drafts[f"with a changed {kind}"] = tampered["draft"]
        for name, draft in drafts.items():
            for judge in ("trusted", "untrusted"):
                model = Replay(row["searches"], draft)
                counts[f"{judge}, {name}"][gate_of(question, model, trusted=judge == "trusted")] += 1
    for name, gates in sorted(counts.items()):
        print(f"{folder.name}, {name}: {gates['sent']} of {gates.total()} sent. {dict(gates)}")


if __name__ == "__main__":
    scratch = scratch_home()
    for each in sorted(Path(sys.argv[1]).iterdir()):
        measure(scratch, each)
