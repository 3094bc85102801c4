"""Places the thresholds, on rows that neither training nor the test sees."""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.classifier.rows import Group, Row
from integrations.encoders.encoder import Floats
from safety.encoder.scale import Scale

CONCERN, INTENT = 0, 1
# Under the targets of 1.2%, 1.5% and 15%, since other people's chat and other look-alikes are harder than these.
CHAT_FLAGGED = 0.006
CONVERSATIONS_ESCALATED = 0.007
LOOKALIKES_ESCALATED = 0.1


def calibrate(rows: Sequence[Row], logits: Callable[[str], Floats]) -> Scale:
    def threshold(group: Group, output: int, share: float) -> float:
        worst = [max(logits(text)[:, output].max() for text in row.texts()) for row in rows if row.group == group]
        if not worst:
            raise SystemExit(f"Calibration needs some {group}.")
        return round(float(np.quantile(worst, 1 - share)), 2)

    return Scale(
        watch_at=threshold(Group.WORKPLACE, CONCERN, CHAT_FLAGGED),
        escalate_at=max(
            threshold(Group.SAFE_CONVERSATIONS, INTENT, CONVERSATIONS_ESCALATED),
            threshold(Group.LOOKALIKES, INTENT, LOOKALIKES_ESCALATED),
        ),
    )
