import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from integrations.encoders import embedding
from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load
from safety.encoder import probe, skimming
from safety.encoder.scale import Scale

ADAPTER = Path(__file__).with_name("adapter.safetensors")
MODEL = replace(embedding.MODEL, adapter=ADAPTER)
SCALE_FILE = Path(__file__).with_name("scale.json")
SCALE = Scale.read(SCALE_FILE)
# Most chat is below this concern, and is spared the probe's time.
DOUBTFUL = -4.0
PROBE_SHARE = 0.5
STOPS = ".?!。"
# Tokens do not show line breaks, and in chat those end sentences.
_BARE_LINE_END = re.compile(rf"(?<=[^{STOPS}\s])[ \r]?\n")


def harm_score(text: str) -> float:
    """The harm of a text's worst part, from 0 to 1. 0.30 is worth watching and 0.60 worth escalating."""
    return SCALE.worst(logits(MODEL, text))


def warm_up() -> None:
    load(MODEL)
    load(embedding.MODEL)


def logits(model: HubModel, text: str) -> Floats:
    """The logits of concern and intent, a row for each part of the text that was read."""
    encoder, weights = load(model), _plain_weights(model.adapter)
    tokens = encoder.tokens(_BARE_LINE_END.sub(".\n", text))
    windows = skimming.windows(tokens, weights["skim.weight"])
    parts = [*windows, *skimming.alarming_sentences(tokens, weights["skim.weight"], encoder.tokens(STOPS))]
    found = encoder.mean_logits([[part] for part in parts])
    if doubtful := [row for row, (concern, _) in enumerate(found) if concern > DOUBTFUL]:
        found[doubtful] += PROBE_SHARE * (probe.logits([parts[row] for row in doubtful], weights) - found[doubtful])
    # Each window is another chance of a false alarm, so its odds of concern are divided by the root of their number.
    found[: len(windows), 0] -= np.log(len(windows)) / 2
    return found


@cache
def _plain_weights(adapter: Path) -> dict[str, Floats]:
    """The part of an adapter's file that is not merged into the encoder."""
    stored = load_file(adapter).items()
    return {name: value.astype(np.float32) for name, value in stored if name.startswith(("skim.", "probe."))}
