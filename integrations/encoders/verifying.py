"""Asks a small instruction-tuned model whether a passage answers a question. It knows a near miss better than a
reranker does, and costs as much as six of its readings."""

import json
import math
import shutil
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from integrations.encoders.convert import HubModel, Weights, converted, save
from integrations.encoders.processor import cores

MODEL = HubModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
VOCABULARY = "spiece.model"
PROMPT = "{passage}\n\nQuestion: {question}\n\nDoes the text above answer the question? yes or no"
PASSAGE_CHARACTERS, QUESTION_CHARACTERS, MAX_TOKENS = 1300, 400, 512
END = 1
# All that the model may say, by id. Leaving out the other words spares 50 MB.
WORDS = {"<pad>": 0, "</s>": END, "<unk>": 2, "yes": 4273, "no": 150}

_loading = threading.Lock()


def verdict(question: str, passage: str) -> float:
    """The log-odds of "yes", from about -4 to 4. For English."""
    model, tokeniser = load()
    prompt = PROMPT.format(passage=passage[:PASSAGE_CHARACTERS], question=question[-QUESTION_CHARACTERS:])
    tokens = [*tokeniser.encode(prompt.encode(errors="ignore"))[-MAX_TOKENS:], END]
    [scored] = model.score_batch([list(map(str, tokens))], [["yes"]])
    yes = min(float(scored.log_probs[0]), -1e-4)
    return yes - math.log(-math.expm1(yes))


def load() -> tuple[Any, Any]:
    with _loading:
        return _loaded()


@cache
def _loaded() -> tuple[Any, Any]:
    from ctranslate2 import Translator
    from sentencepiece import SentencePieceProcessor

    folder = converted(MODEL, _convert)
    threads = min(cores(), MODEL.threads)
    model = Translator(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)
    return model, SentencePieceProcessor(model_file=str(folder / VOCABULARY))


def _convert(model: HubModel, folder: Path) -> None:
    from ctranslate2 import specs

    config, weights = json.loads(model.download("config.json").read_bytes()), model.weights()
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    for name in ("encoder", "decoder"):
        _fill(getattr(spec, name), name, weights, config["relative_attention_max_distance"])
    spec.encoder.embeddings[0].weight = weights["shared.weight"]
    spec.decoder.embeddings.weight = weights["shared.weight"][list(WORDS.values())]
    spec.decoder.projection.weight = weights["lm_head.weight"][list(WORDS.values())]
    spec.register_source_vocabulary([str(token) for token in range(config["vocab_size"])])
    spec.register_target_vocabulary(list(WORDS))
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    save(spec, folder)
    shutil.copyfile(model.download(VOCABULARY), folder / VOCABULARY)


def _fill(stack: Any, name: str, weights: Weights, distance: int) -> None:
    def attention(part: Any, at: str, kind: str, *groups: str) -> None:
        part.queries_scale, part.layer_norm.gamma = 1.0, weights[f"{at}.layer_norm.weight"]
        for linear, group in zip(part.linear, groups, strict=True):
            linear.weight = np.concatenate([weights[f"{at}.{kind}.{letter}.weight"] for letter in group])

    stack.scale_embeddings, stack.layer_norm.gamma = False, weights[f"{name}.final_layer_norm.weight"]
    positions = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(stack.layer):
        at = f"{name}.block.{number}.layer"
        attention(layer.self_attention, f"{at}.0", "SelfAttention", "qkv", "o")
        layer.self_attention.relative_attention_bias = positions
        layer.self_attention.relative_attention_max_distance = np.int32(distance)
        if name == "decoder":
            attention(layer.attention, f"{at}.1", "EncDecAttention", "q", "kv", "o")
        last = f"{at}.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
        for part, stored in {"linear_0": "wi_0", "linear_0_noact": "wi_1", "linear_1": "wo"}.items():
            getattr(layer.ffn, part).weight = weights[f"{last}.DenseReluDense.{stored}.weight"]
