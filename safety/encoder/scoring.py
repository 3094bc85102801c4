from dataclasses import replace
from pathlib import Path

from integrations.encoders import embedding
from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load
from safety.encoder.scale import Scale

MODEL = replace(embedding.MODEL, adapter=Path(__file__).with_name("adapter.safetensors"))
SCALE_FILE = Path(__file__).with_name("scale.json")
SCALE = Scale.read(SCALE_FILE)
WINDOW = 126
OVERLAP = 30


def harm_score(text: str) -> float:
    """From 0 to 1, for the worst part of the text. 0.30 is worth watching and 0.60 worth escalating."""
    return SCALE.worst(logits(MODEL, text))


def warm_up() -> None:
    load(MODEL)


def logits(model: HubModel, text: str) -> Floats:
    """Concern and intent, a row for each window of the text."""
    encoder = load(model)
    tokens = encoder.tokens(text)
    # The last window is a full one too: a few words out of context score wildly.
    last = max(len(tokens) - WINDOW, 0)
    starts = [*range(0, last, WINDOW - OVERLAP), last]
    return encoder.mean_logits([[tokens[start : start + WINDOW]] for start in starts])
