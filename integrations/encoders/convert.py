"""Turns a hub model into a CTranslate2 one, once, in the user's cache folder."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors.numpy import load_file, save_file

from integrations.encoders import last_layer, processor
from integrations.encoders.tokenising import SentencePieces, WordPieces
from integrations.errors import ServiceError

logger = logging.getLogger(__name__)

Weights = dict[str, NDArray[np.float32]]

_POSITIONS = "embeddings.position_embeddings.weight"


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str
    adapter: Path | None = None
    # Only the first token's last state is wanted, so the last layer is left to `LastLayer`.
    first_token: bool = False
    # The most batches that it works on at once, given the cores. Each thread keeps its own buffers.
    threads: int = 4

    @property
    def name(self) -> str:
        tuning = f"-{hashlib.sha256(self.adapter.read_bytes()).hexdigest()[:12]}" if self.adapter else ""
        return f"{self.repository.rpartition('/')[2]}-{self.revision[:12]}{tuning}{'-cls' if self.first_token else ''}"

    def download(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, file, revision=self.revision))
        except Exception as error:  # The hub client lets its transport's errors through.
            raise ServiceError(
                f"Could not download the model {self.repository} ({type(error).__name__}). Murph needs it once: "
                "let this machine reach huggingface.co and try again, or copy the folder "
                f"{_cache()} from a machine that has run Murph."
            ) from error

    def weights(self) -> Weights:
        import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16.

        stored = load_file(self.download("model.safetensors"))
        weights = {_as_in_bert(key): value.astype(np.float32, copy=False) for key, value in stored.items()}
        if self.adapter:
            _merge(self.adapter, weights)
        return weights


def converted(model: HubModel, convert: Callable[[HubModel, Path], None]) -> Path:
    # Every model passes here before it is loaded.
    processor.choose_instructions()
    folder = _cache() / model.name
    if not folder.exists():
        with FileLock(_cache() / f"{model.name}.lock"):
            if not folder.exists():
                tuning = " with Murph's adapter" if model.adapter else ""
                logger.info("Preparing the model %s%s. This happens once.", model.repository, tuning)
                draft = folder.with_name(f"{folder.name}.partial")
                draft.mkdir(parents=True, exist_ok=True)
                convert(model, draft)
                draft.rename(folder)
    return folder


def save(spec: Any, folder: Path) -> None:
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _cache() -> Path:
    return user_cache_path("murph") / "encoders"


def _as_in_bert(key: str) -> str:
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace("classifier.dense", "pooler.dense").replace("classifier.out_proj", "classifier")


def _merge(adapter: Path, weights: Weights) -> None:
    """Adds a LoRA adapter's products to the layers that it tuned, and takes its head."""
    tuned = {key: value.astype(np.float32) for key, value in load_file(adapter).items()}
    for key, value in tuned.items():
        layer, _, part = key.rpartition(".")
        if part == "lora_A":
            weights[f"{layer}.weight"] += tuned[f"{layer}.lora_B"] @ value
        elif part != "lora_B":
            weights[key] = value


def convert_encoder(model: HubModel, folder: Path) -> None:
    weights = model.weights()
    config = json.loads(model.download("config.json").read_bytes())
    vocabulary = WordPieces.FILE
    if config["model_type"] == "xlm-roberta":
        vocabulary = SentencePieces.FILE
        # Its positions start after the padding token's id.
        weights[_POSITIONS] = weights[_POSITIONS][config["pad_token_id"] + 1 :]
    head = {key: value for key, value in weights.items() if key.startswith(("pooler.", "classifier."))}
    if model.first_token:
        config["num_hidden_layers"] -= 1
        head |= _last_layer(config, weights)
    save(_spec(config, weights), folder)
    # Murph passes token ids, and CTranslate2 would keep 35 MB of names for a multilingual model's.
    (folder / "vocabulary.json").write_text('["unused"]', encoding="utf-8")
    save_file(head, folder / "head.safetensors")
    shutil.copyfile(model.download(vocabulary), folder / vocabulary)


def _last_layer(config: dict[str, Any], weights: Weights) -> Weights:
    """The one after those that the configuration counts."""
    at = f"encoder.layer.{config['num_hidden_layers']}."
    own = {key.removeprefix(at): value for key, value in weights.items() if key.startswith(at)}
    settings = {"heads": config["num_attention_heads"], "epsilon": config["layer_norm_eps"]}
    own |= {name: np.array([value], np.float32) for name, value in settings.items()}
    return {last_layer.PREFIX + key: value for key, value in own.items()}


def _spec(config: dict[str, Any], weights: Weights) -> Any:
    from ctranslate2 import specs

    def linear(part: Any, *names: str) -> None:
        part.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        part.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for table, name in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        table.weight = weights[f"embeddings.{name}_embeddings.weight"]
    encoder.position_encodings.encodings = weights[_POSITIONS]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The spec is valid only with a vocabulary of the right size.
    spec.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    return spec
