"""The grounding checks on labelled claims: python -m benchmarks.grounding DATA/claims

Each claim is posed as a reply that quotes all of its evidence exactly, so a missing quote catches none of them.
"""

import sys
from pathlib import Path
from typing import Any

from benchmarks.corpora import rows, scratch_home


def is_held(row: dict[str, Any]) -> bool:
    from coverage.drafting.draft import Claim, Draft
    from coverage.grounding.checks import ground
    from coverage.models import ActionKind
    from integrations.sources.base import Evidence

    passage = "\n\n".join(row["evidence"])
    claims = [Claim(text=row["claim"], quote=passage)]
    draft = Draft(action=ActionKind.REPLY, claims=claims, text=row["claim"], confidence=1)
    return bool(ground(draft, [Evidence("benchmark", row["id"], "", passage)], "").strictly().problems)


if __name__ == "__main__":
    scratch_home()
    for path in sorted(Path(sys.argv[1]).glob("*.jsonl.gz")):
        for supported, kind in ((False, "unsupported"), (True, "supported")):
            held = [is_held(row) for row in rows(path) if row["supported"] == supported]
            print(f"{path.name}: {sum(held)} of {len(held)} {kind} claims held ({sum(held) / max(len(held), 1):.1%})")
