"""The encoder in torch, with a low-rank adapter and a head of two logits.

It reads the weights and tokens that Murph itself does. Transformers cannot be installed beside Murph's tokenizers.
"""

import json
from collections.abc import Sequence

import torch
from torch.nn import functional

from integrations.encoders.convert import HubModel
from integrations.encoders.tokenising import Tokens, WordPieces
from safety.encoder.skimming import ONE_PIECE

RANK = 32
EMBEDDING_DROPOUT = 0.1
LAYER_PARTS = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *(f"{part}.dense" for part in ("attention.output", "intermediate", "output")),
)


class Network:
    """Its logits are concern, which tells harm from ordinary talk, and intent, which tells it from look-alikes."""

    def __init__(self, base: HubModel) -> None:
        torch.manual_seed(0)
        self._config = json.loads(base.download("config.json").read_bytes())
        self._tokeniser = WordPieces(base.download(WordPieces.FILE).parent)
        self._layers = [f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]
        # On processors that have it, bfloat16 is several times as fast as float32.
        self._base = {name: torch.tensor(value).bfloat16() for name, value in base.weights().items()}
        self.tuned = {
            "classifier.weight": 0.02 * torch.randn(2, self._config["hidden_size"]),
            "classifier.bias": torch.zeros(2),
        }
        for name in (f"{layer}.{part}" for layer in self._layers for part in LAYER_PARTS):
            outputs, inputs = self._base[f"{name}.weight"].shape
            self.tuned[f"{name}.lora_A"] = torch.randn(RANK, inputs) / inputs**0.5
            self.tuned[f"{name}.lora_B"] = torch.zeros(outputs, RANK)
        for value in self.tuned.values():
            value.requires_grad_()

    def tokens(self, text: str) -> Tokens:
        return self._tokeniser.join([self._tokeniser.tokens(text)[:ONE_PIECE]])[0]

    def logits(self, texts: Sequence[Tokens]) -> torch.Tensor:
        longest = max(map(len, texts))
        ids = torch.tensor([text + [0] * (longest - len(text)) for text in texts])
        real = torch.arange(longest) < torch.tensor([[len(text)] for text in texts])
        padding = torch.where(real, 0, -torch.inf).bfloat16()[:, None, None]
        word, position, kind = (
            self._base[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
        )
        states = self._norm("embeddings", word[ids] + position[:longest] + kind[0]).flatten(0, 1)
        states = functional.dropout(states, EMBEDDING_DROPOUT)
        for layer in self._layers:
            states = self._add(
                f"{layer}.attention.output", self._attend(f"{layer}.attention.self", states, padding), states
            )
            states = self._add(
                f"{layer}.output", functional.gelu(self._linear(f"{layer}.intermediate.dense", states)), states
            )
        mean = (states.unflatten(0, ids.shape).float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return functional.linear(mean, self.tuned["classifier.weight"], self.tuned["classifier.bias"])

    def _attend(self, name: str, states: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        shape = (len(padding), padding.shape[-1], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{name}.{part}", states).view(shape).transpose(1, 2) for part in ("query", "key", "value")
        )
        # On a CPU, the gradient of torch's fused attention is slower than this.
        shares = (query @ key.mT * query.shape[-1] ** -0.5 + padding).softmax(-1)
        return (shares @ value).transpose(1, 2).reshape(states.shape)

    def _add(self, name: str, inputs: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        return self._norm(name, self._linear(f"{name}.dense", inputs) + states)

    def _linear(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        down, up = (self.tuned[f"{name}.lora_{part}"].bfloat16() for part in "AB")
        plain = functional.linear(inputs, self._base[f"{name}.weight"], self._base[f"{name}.bias"])
        return plain.addmm_(inputs @ down.T, up.T)

    def _norm(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = (self._base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._config["layer_norm_eps"])
