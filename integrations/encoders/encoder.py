import threading
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from integrations.encoders.convert import HubModel, convert_encoder, converted
from integrations.encoders.last_layer import LastLayer, linear
from integrations.encoders.processor import cores
from integrations.encoders.tokenising import tokeniser_in

Floats = NDArray[np.float32]

BATCH = 8
# A larger batch is no faster on a CPU, and its attention needs memory that the system must clear for each layer.
BATCH_TOKENS = 768
# More than ordinary text has in a token.
TOKEN_CHARACTERS = 12


class Encoder:
    def __init__(self, model: HubModel) -> None:
        import ctranslate2

        folder = converted(model, convert_encoder)
        self._tokeniser = tokeniser_in(folder)
        threads = min(cores(), model.threads)
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)
        self._head: dict[str, Floats] = load_file(folder / "head.safetensors")
        self._last = LastLayer(self._head) if model.first_token else None

    def tokens(self, text: str) -> list[int]:
        return self._tokeniser.tokens(text)

    def first_tokens(self, text: str, count: int) -> list[int]:
        """Costs the same however long the text is."""
        return self.tokens(text[: count * TOKEN_CHARACTERS])[:count]

    def last_tokens(self, text: str, count: int) -> list[int]:
        return self.tokens(text[-count * TOKEN_CHARACTERS :])[-count:]

    def states(self, inputs: Sequence[Sequence[list[int]]]) -> list[Floats]:
        """The last hidden states of each input, which is one list of tokens or a pair.

        A `first_token` model stops a layer short here.
        """
        rows = [self._tokeniser.join(segments) for segments in inputs]
        found: dict[int, Floats] = {}
        for batch in _batches([len(ids) for ids, _ in rows]):
            ids, types = zip(*(rows[row] for row in batch), strict=True)
            output = np.array(self._model.forward_batch(list(ids), token_type_ids=list(types)).last_hidden_state)
            found |= {row: states[: len(rows[row][0])] for row, states in zip(batch, output, strict=True)}
        return [found[row] for row in range(len(rows))]

    def first_states(self, inputs: Sequence[Sequence[list[int]]]) -> Floats:
        """The last hidden state of each input's first token."""
        states = self.states(inputs)
        return self._last(states) if self._last else np.stack([each[0] for each in states])

    def logits(self, inputs: Sequence[Sequence[list[int]]]) -> Floats:
        """The output of the model's classification head, a row for each input."""
        return linear(self._head, "classifier", np.tanh(linear(self._head, "pooler.dense", self.first_states(inputs))))

    def mean_logits(self, inputs: Sequence[Sequence[list[int]]]) -> Floats:
        """As `logits`, for a head that was trained on the mean of the states."""
        return linear(self._head, "classifier", np.stack([states.mean(axis=0) for states in self.states(inputs)]))


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The places of inputs of like length, which need little padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == BATCH or (len(batch) + 1) * lengths[row] > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


_loading = threading.Lock()
_loaded: dict[HubModel, Encoder] = {}


def load(model: HubModel) -> Encoder:
    if model not in _loaded:
        with _loading:
            if model not in _loaded:
                _loaded[model] = Encoder(model)
    return _loaded[model]
