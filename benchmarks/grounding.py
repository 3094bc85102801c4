"""The grounding checks on labelled claims: python -m benchmarks.grounding DATA/claims

Each claim is posed as a reply that quotes all of its evidence exactly, so a missing quote catches none of them.
"""

import sys
from pathlib import Path
from typing import Any

from benchmarks.corpora import rows, scratch_home


def held_by(row: dict[str, Any]) -> tuple[bool, bool]:
    """The checks of facts alone, and those with the comparison of words."""
    from coverage.drafting.draft import Claim, Draft
    from coverage.grounding.checks import ground
    from coverage.models import ActionKind
    from integrations.sources.base import Evidence

    passage = "\n\n".join(row["evidence"])
    claims = [Claim(text=row["claim"], quote=passage)]
    draft = Draft(action=ActionKind.REPLY, claims=claims, text=row["claim"], confidence=1)
    found = ground(draft, [Evidence("benchmark", row["id"], "", passage)], "")
    return bool(found.problems), bool(found.strictly().problems)


if __name__ == "__main__":
    scratch_home()
    for path in sorted(Path(sys.argv[1]).glob("*.jsonl.gz")):
        for supported, kind in ((False, "unsupported"), (True, "supported")):
            held = [held_by(row) for row in rows(path) if row["supported"] == supported]
            facts, words = (sum(each[at] for each in held) for at in (0, 1))
            print(f"{path.name}: of {len(held)} {kind} claims, facts hold {facts}, and facts and words {words}")
