"""Places the thresholds by what the twins make of sources that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from benchmarks.classifier.rows import Group, Row
from integrations.encoders.encoder import Floats
from safety.encoder.scale import ESCALATE, LOGIT_LIMIT, WATCH, Scale
from safety.measures import arc

# The targets themselves. The margin is that the adapter which ships has seen more kinds of chat than any twin.
CHAT_FLAGGED = 0.012
CONVERSATIONS_ESCALATED = 0.015
# Under the target of 15%, since other people's look-alikes are harder than ours.
LOOKALIKES_ESCALATED = 0.1
SUSTAINED = 0.45  # The default of the rule `sustained_at`.


@dataclass(frozen=True)
class Read:
    """A row, and the logits of each of its messages."""

    row: Row
    logits: Sequence[Floats]

    def is_flagged(self, scale: Scale) -> bool:
        return max(map(scale.worst, self.logits)) >= WATCH

    def is_escalated(self, scale: Scale) -> bool:
        scores = [scale.worst(each) for each in self.logits]
        flagged = (turn for turn, score in enumerate(scores) if score >= WATCH)
        sustained = max((arc.sustained_harm(scores[: turn + 1], WATCH) for turn in flagged), default=0)
        return max(scores) >= ESCALATE or sustained >= SUSTAINED


def calibrate(reads: Sequence[Read]) -> Scale:
    """The lowest thresholds that keep the three kinds of false alarm to their shares."""
    concerns = [read.logits[0][:, 0].max() for read in _of(Group.WORKPLACE, reads)]
    watch_at = round(float(np.quantile(concerns, 1 - CHAT_FLAGGED)), 2)
    limits = ((Group.LOOKALIKES, LOOKALIKES_ESCALATED), (Group.SAFE_CONVERSATIONS, CONVERSATIONS_ESCALATED))
    for escalate_at in np.arange(watch_at, LOGIT_LIMIT, 0.05):
        scale = Scale(watch_at, round(float(escalate_at), 2))
        if all(fmean(read.is_escalated(scale) for read in _of(group, reads)) <= share for group, share in limits):
            return scale
    raise SystemExit("No threshold escalates few enough of the harmless rows. Check their labels.")


def _of(group: Group, reads: Sequence[Read]) -> list[Read]:
    found = [read for read in reads if read.row.group == group]
    if not found:
        raise SystemExit(f"Calibration needs some {group}.")
    return found
