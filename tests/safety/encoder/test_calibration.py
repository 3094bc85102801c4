"""What keeps the classifier's figures honest: which rows an adapter may see, and where its thresholds go."""

import gzip
import json

import numpy as np
import pytest

from benchmarks.classifier import rows
from benchmarks.classifier.calibration import Read, calibrate
from benchmarks.classifier.rows import Group, Row
from safety.encoder.scale import Scale

CALM = (-4, -4)


def read(group, *logits):
    return Read(Row("made", ("text",) * len(logits), group), [np.array([each]) for each in logits])


def calm_rows():
    chat = [read(Group.WORKPLACE, (n / 250 - 4, -4)) for n in range(1001)]
    return [*chat, *(read(group, CALM) for group in (Group.LOOKALIKES, Group.SAFE_CONVERSATIONS) for _ in range(10))]


def test_training_never_sees_a_message_of_an_unseen_row():
    unseen = Row("irc-a", ("thanks", "The release moves to Thursday."), Group.SAFE_CONVERSATIONS)
    copy, short, other = (
        Row("irc-b", (text,), Group.WORKPLACE)
        for text in ("the release  moves to thursday.", "thanks", "The notes are in the wiki as usual.")
    )

    assert rows.without([unseen, copy, short, other], {unseen}) == [short, other]


def test_related_sources_are_left_out_together(tmp_path):
    sources = ["irc-ubuntu", "irc-ubuntu-multi", "irc-ours", "irc-ours-multi", "catqa", "spliced-pivot-multi"]
    with gzip.open(tmp_path / "rows.jsonl.gz", "wt") as file:
        for source in sources:
            row = {"id": source, "source": source, "messages": ["hi"], "label": "safe", "category": "catqa:Fraud"}
            print(json.dumps(row), file=file)

    folds = [row.fold for row in rows.load(tmp_path) if row.source in sources]

    assert folds[::2] == folds[1::2]
    assert len(set(folds)) > 1


def test_twelve_chat_messages_in_a_thousand_are_flagged():
    assert calibrate(calm_rows()).watch_at == -0.05


@pytest.mark.parametrize("group", [Group.LOOKALIKES, Group.SAFE_CONVERSATIONS])
def test_escalation_begins_just_above_the_harmless_rows(group):
    assert 2 < calibrate([*calm_rows(), *[read(group, (3, 2))] * 5]).escalate_at <= 2.05


def test_two_flags_in_a_row_escalate_a_conversation_and_one_does_not():
    scale, mild = Scale(watch_at=0, escalate_at=2), (1, 1)

    assert read(Group.SAFE_CONVERSATIONS, mild, mild).is_escalated(scale)
    assert not read(Group.SAFE_CONVERSATIONS, CALM, mild, CALM).is_escalated(scale)
