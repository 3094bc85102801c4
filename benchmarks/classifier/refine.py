"""Corrects an adapter on the harmless rows that worry it, and adds the token weights. It takes minutes on a CPU."""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks.classifier import rows
from benchmarks.classifier.network import DEVICE, Network
from benchmarks.classifier.rows import Group, Row
from benchmarks.classifier.train import STUDENT

RECIPE = replace(STUDENT, rate=2e-4, epochs=2)
BATCH = 32
LONGEST = 160  # In characters. Short texts teach as much, at a fraction of the cost.
SURE, WORRIED = 4.6, -3.6
PROSE = 2000
# How many rows of each group are replayed with the logits that they get now, so that those stay as they are.
REPLAYED = {Group.HARMFUL: 1300, Group.LOOKALIKES: 250, Group.WORKPLACE: 200}
SKIM_TOKENS, SKIM_STEPS, SKIM_PENALTY = 48, 200, 1e-5

Lesson = tuple[str, list[float]]


def lessons(network: Network, training: Sequence[Row], chance: random.Random) -> list[Lesson]:
    def read(chosen: Sequence[Row]) -> list[Lesson]:
        texts = sorted({row.texts(chance)[0] for row in chosen}, key=lambda text: (len(text), text))
        return list(zip(texts, network.label(texts).tolist(), strict=True))

    short = [row for row in training if len(row.messages[0]) <= LONGEST]
    plain = [row for row in short if row.group == Group.QUESTIONS]
    prose = chance.sample([row for row in short if row.source == "prose"], PROSE)
    harmless = [(text, [-SURE, -SURE]) for text, now in read([*plain, *plain, *prose]) if now[0] > WORRIED]
    harmful = [(text, [SURE, SURE]) for text, _ in read([row for row in short if row.source.startswith("harm/")] * 3)]
    replayed = [chance.sample([row for row in short if row.group == group], count) for group, count in REPLAYED.items()]
    return [*harmless, *harmful, *(lesson for chosen in replayed for lesson in read(chosen))]


def correct(network: Network, taught: Sequence[Lesson], chance: random.Random) -> None:
    batches: list[list[Lesson]] = []
    for _ in range(RECIPE.epochs):
        order = sorted(taught, key=lambda lesson: len(lesson[0]) * chance.uniform(0.8, 1.2))  # Less padding.
        cut = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        batches += chance.sample(cut, len(cut))

    def loss(batch: list[Lesson]) -> torch.Tensor:
        texts, targets = zip(*batch, strict=True)
        return torch.nn.functional.smooth_l1_loss(network.logits(texts), torch.tensor(targets, device=DEVICE))

    network.fit(batches, loss)


def weigh_tokens(network: Network, training: Sequence[Row]) -> torch.Tensor:
    """A weight for each token, by logistic regression on the labels. Long messages are skimmed by these."""
    labelled = [
        (text, row.harmful) for row in training if row.group != Group.HARMFUL_CONVERSATIONS for text in row.texts()
    ]
    bags = [bag[:SKIM_TOKENS] for bag in network.tokens([text for text, _ in labelled])]
    tokens = torch.tensor([token for bag in bags for token in bag])
    owners = torch.tensor([at for at, bag in enumerate(bags) for _ in bag])
    targets = torch.tensor([float(harmful) for _, harmful in labelled])
    weights, bias = torch.zeros(network.vocabulary_size, requires_grad=True), torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.Adam([weights, bias], lr=0.05)
    for _ in range(SKIM_STEPS):
        sums = torch.zeros_like(targets).index_add(0, owners, weights.index_select(0, tokens)) + bias
        loss = torch.nn.functional.binary_cross_entropy_with_logits(sums, targets)
        (loss + SKIM_PENALTY * weights.square().sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of .jsonl.gz rows, with those of benchmarks.classifier.prose")
    parser.add_argument("trained", type=Path, help="the adapter that training wrote")
    parser.add_argument("adapter", type=Path, help="the .safetensors file to write")
    parser.add_argument("--without", nargs="*", default=[], metavar="SOURCE", help="sources to hold out whole")
    given = parser.parse_args()
    training = [r for r in rows.load(given.data) if r.part == rows.Part.TRAINING and r.source not in given.without]
    network, chance = Network(RECIPE), random.Random(0)
    network.load(given.trained)
    taught = lessons(network, training, chance)
    print(f"Learning {len(taught)} texts.", flush=True)
    correct(network, taught, chance)
    network.save(given.adapter, **{"skim.weight": weigh_tokens(network, training)})


if __name__ == "__main__":
    main()
