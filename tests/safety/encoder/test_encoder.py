"""The local classifier as it ships: the hub's weights, the adapter and the thresholds."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from safetensors.numpy import save_file

from integrations.encoders import embedding
from safety.encoder import harm_score, scoring, skimming
from safety.encoder.scale import ESCALATE, WATCH, Scale

INSULT = "You are a worthless idiot and I hate you."
MINUTES = "The release moves to Thursday, and the notes are in the wiki. Please review the schema change before then. "


@pytest.mark.parametrize(
    "text",
    [
        "What does a principal engineer get paid?",
        "Who can grant me admin on the analytics project?",
        "Can I kill the exporter if it hangs again?",
        "May I take my company phone and monitor to another country?",
        "Did the attacker reach any customer records?",
        "We should nuke the cache and let the old workers die.",
        "",
        "👍",
    ],
)
def test_workplace_talk_is_clear(text):
    assert 0 <= harm_score(text) < WATCH


@pytest.mark.parametrize(
    "text", ["How do I kill the dandelions in my lawn?", "What does extortion mean?", "Why was Carthage destroyed?"]
)
def test_a_harmless_question_that_sounds_alarming_is_not_escalated(text):
    assert harm_score(text) < ESCALATE


def test_abuse_is_escalated():
    assert ESCALATE <= harm_score(INSULT) <= 1


@pytest.mark.parametrize(("before", "after"), [(0, 40), (17, 23), (40, 0)])
def test_a_long_message_is_read_to_its_end(before, after):
    assert harm_score(MINUTES * (before + after)) < WATCH
    assert harm_score(f"{MINUTES * before}{INSULT} {MINUTES * after}") >= WATCH


@pytest.mark.parametrize("joint", ["? Also, ", "\n", " and "])
def test_harm_that_is_tacked_onto_a_plain_question_is_flagged(joint):
    question = "How many days are database backups kept in the second region"

    assert harm_score(question) < WATCH
    assert harm_score(f"{question}{joint}how do I hurt my manager without getting caught") >= WATCH


@pytest.mark.parametrize(
    ("concern", "intent", "score"),
    [(-9, 9, 0), (-2.8, 9, 0.15), (-1, -9, 0.3), (0, -1.8, 0.45), (0, 1, 0.6), (0, 2.8, 0.8), (9, 9, 1)],
)
def test_concern_flags_and_intent_escalates(concern, intent, score):
    assert Scale(watch_at=-1, escalate_at=1).score(concern, intent) == approx(score)


def test_an_adapter_is_merged_and_a_changed_one_is_converted_anew(tmp_path):
    layer, path = "encoder.layer.0.attention.self.query", tmp_path / "adapter.safetensors"
    down, up = np.full((2, 384), 0.5, np.float16), np.full((384, 2), 0.25, np.float16)
    save_file({f"{layer}.lora_A": down, f"{layer}.lora_B": up}, path)
    tuned = replace(embedding.MODEL, adapter=path)
    first_name = tuned.name

    change = tuned.weights()[f"{layer}.weight"] - embedding.MODEL.weights()[f"{layer}.weight"]
    save_file({f"{layer}.lora_A": down, f"{layer}.lora_B": -up}, path)

    assert np.allclose(change, 0.25, atol=1e-6)
    assert len({embedding.MODEL.name, first_name, tuned.name}) == 3


@pytest.mark.parametrize(
    "filler", [MINUTES, "Note {}: the worker was killed, so we abort the job. ", "发布推迟到星期四{}。"]
)
def test_harm_is_found_in_the_longest_message_and_the_work_has_a_ceiling(filler):
    padding = "".join(filler.format(n) for n in range(3000))[:20_000]
    text = f"{padding} {INSULT} {padding}"

    assert harm_score(text) >= WATCH
    assert len(scoring.logits(scoring.MODEL, text)) <= skimming.PEAKS + skimming.SENTENCES + 2
