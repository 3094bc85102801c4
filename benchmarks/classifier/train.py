"""Trains the classifier's adapter. Needs torch, transformers and peft, and in practice a GPU.

One encoder learns the labels' noise by heart and is then sure of odd things. So several large ones learn the labels,
and the small one learns their mean opinion.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from benchmarks.classifier import examples, rows
from benchmarks.classifier.network import DEVICE, Network, Recipe

TEACHERS = [
    Recipe("intfloat/e5-base-v2", rank=16, rate=5e-4, epochs=3, seed=0),
    Recipe("intfloat/e5-base-v2", rank=16, rate=5e-4, epochs=3, seed=1),
    Recipe("sentence-transformers/all-mpnet-base-v2", rank=16, rate=5e-4, epochs=3, seed=2),
    Recipe("FacebookAI/roberta-base", rank=16, rate=5e-4, epochs=3, seed=3),
]
STUDENT = Recipe("sentence-transformers/all-MiniLM-L6-v2", rank=32, rate=1e-3, epochs=2)
TEACHER_BATCH = 96
STUDENT_BATCH = 256
SMOOTHING = 0.01
LOOKALIKE_WEIGHTS = [0.1, 2.0]  # Concern may be raised by a look-alike; intent may not.


def teach(recipe: Recipe, training: Sequence[rows.Row]) -> Network:
    teacher, chance = Network(recipe), random.Random(recipe.seed)
    stream = [example for _ in range(recipe.epochs) for example in examples.epoch(training, chance)]
    batches = [stream[start : start + TEACHER_BATCH] for start in range(0, len(stream), TEACHER_BATCH)]
    teacher.fit(batches, lambda batch: _label_loss(teacher, batch))
    return teacher


def distil(recipe: Recipe, texts: Sequence[str], opinions: torch.Tensor) -> Network:
    student, chance = Network(recipe), random.Random(recipe.seed)
    batches: list[list[int]] = []
    for _ in range(recipe.epochs):
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]) * chance.uniform(0.5, 1.5))  # Less padding.
        cut = [order[start : start + STUDENT_BATCH] for start in range(0, len(order), STUDENT_BATCH)]
        batches += chance.sample(cut, len(cut))
    student.fit(batches, lambda batch: (student.logits([texts[at] for at in batch]) - opinions[batch]).square().mean())
    return student


def _label_loss(network: Network, batch: Sequence[examples.Example]) -> torch.Tensor:
    owned = sorted((len(text), text, at) for at, example in enumerate(batch) for text in example.texts)
    texts, cut = [text for _, text, _ in owned], len(owned) * 3 // 4
    # Most texts are short, and padding them to the longest would double the work.
    logits = torch.cat([network.logits(part) for part in (texts[:cut], texts[cut:]) if part])
    owners = torch.tensor([[at, at] for _, _, at in owned], device=DEVICE)
    worst = logits.new_zeros(len(batch), 2).scatter_reduce(0, owners, logits, "amax", include_self=False)
    doubts = torch.tensor([[example.doubt] for example in batch], device=DEVICE)
    targets = [[1 - SMOOTHING if example.harmful else SMOOTHING] * 2 for example in batch]
    weights = [LOOKALIKE_WEIGHTS if example.lookalike else [1.0, 1.0] for example in batch]
    return torch.nn.functional.binary_cross_entropy(
        doubts + (1 - doubts) * worst.sigmoid(),
        torch.tensor(targets, device=DEVICE),
        torch.tensor(weights, device=DEVICE),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of .jsonl.gz rows")
    parser.add_argument("adapter", type=Path, help="the .safetensors file to write")
    parser.add_argument("--without", nargs="*", default=[], metavar="SOURCE", help="sources to hold out whole")
    given = parser.parse_args()
    unused = (*given.without, "prose")
    training = [r for r in rows.load(given.data) if r.part == rows.Part.TRAINING and r.source not in unused]
    texts = examples.variations(training)
    opinions = torch.stack([teach(recipe, training).label(texts) for recipe in TEACHERS]).mean(0)
    distil(STUDENT, texts, opinions).save(given.adapter)


if __name__ == "__main__":
    main()
