from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from integrations.encoders import embedding
from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load
from safety.encoder import skimming
from safety.encoder.scale import Scale

ADAPTER = Path(__file__).with_name("adapter.safetensors")
MODEL = replace(embedding.MODEL, adapter=ADAPTER)
SCALE_FILE = Path(__file__).with_name("scale.json")
SCALE = Scale.read(SCALE_FILE)


def harm_score(text: str) -> float:
    """The harm of a text's worst part, from 0 to 1. 0.30 is worth watching and 0.60 worth escalating."""
    return SCALE.worst(logits(MODEL, text))


def warm_up() -> None:
    load(MODEL)


def logits(model: HubModel, text: str) -> Floats:
    """The logits of concern and intent, a row for each window of the text."""
    encoder = load(model)
    windows = skimming.windows(encoder.tokens(text), _token_weights(model.adapter))
    # Each window is another chance of a false alarm, so the odds of concern are divided by their number.
    discount = np.array([np.log(len(windows)), 0], dtype=np.float32)
    return encoder.mean_logits([[window] for window in windows]) - discount


@cache
def _token_weights(adapter: Path) -> Floats:
    return load_file(adapter)["skim.weight"].astype(np.float32)
