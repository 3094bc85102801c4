from dataclasses import replace

import numpy as np
import pytest

from integrations.encoders import multilingual, processor
from integrations.encoders.encoder import Encoder

TEXTS = ["Yes", "Wie lange werden die Protokolle aufbewahrt?", "Build logs are kept for 35 days. " * 30]


@pytest.mark.slow
def test_a_last_layer_for_the_first_token_gives_what_the_whole_model_does():
    whole = Encoder(replace(multilingual.MODEL, first_token=False))

    expected = whole.first_states([[whole.tokens(text)] for text in TEXTS])

    cosines = (multilingual.embed_passages(TEXTS) * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)
    assert cosines.min() > 0.999


@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 8), ("2000000 100000", 8)])
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, quota, cores):
    monkeypatch.setattr(processor.os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(processor, "QUOTA", tmp_path / "cpu.max")
    processor.QUOTA.write_text(quota)

    assert processor.cores.__wrapped__() == cores
