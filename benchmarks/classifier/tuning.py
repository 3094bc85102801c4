"""Tunes the encoder. A CPU has time for few tokens, so it spends them on the rows that it still gets wrong."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from benchmarks.classifier import examples
from benchmarks.classifier.network import Network
from benchmarks.classifier.rows import Group, Row
from integrations.encoders import embedding
from integrations.encoders.tokenising import Tokens

EPOCHS, RATE, WARM_UP = 4, 6e-4, 0.06
# A step takes several small batches of like length. In one large batch, length would give the label away.
BATCH_TOKENS, BATCHES_A_STEP = 400, 3
# Red-teamers often open with small talk. This is the chance that such a row is labelled harmful and is not.
RED_TEAM_DOUBT = 0.1
# The chance that an epoch takes a row that was easy last time, or a plentiful one that it has not yet read.
EASY_HARMFUL, EASY_SAFE, UNREAD = 0.5, 0.15, 0.4
PLENTIFUL = (Group.WORKPLACE, Group.SAFE_CONVERSATIONS, Group.OTHER, Group.PROSE)
HARD_ERROR = 0.08


@dataclass(frozen=True)
class Example:
    """Its label is that of the worst of `texts`."""

    row: Row
    texts: list[Tokens]

    @property
    def length(self) -> int:
        return max(map(len, self.texts))


def tune(rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    network, chance = Network(embedding.MODEL), random.Random(0)
    variety = examples.Variety(rows, chance)
    optimizer = torch.optim.AdamW(network.tuned.values(), betas=(0.9, 0.98), fused=True)
    chances = {row: UNREAD if row.group in PLENTIFUL else 1 for row in rows}
    for epoch in range(EPOCHS):
        taken = [
            Example(row, [network.tokens(text) for text in variety.texts(row)])
            for row in rows
            if chance.random() < chances[row]
        ]
        batches = list(_batches(taken, chance))
        chance.shuffle(batches)
        for start in range(0, len(batches), BATCHES_A_STEP):
            for batch in batches[start : start + BATCHES_A_STEP]:
                for example, error in zip(batch, _add_gradient(network, batch), strict=True):
                    least = EASY_HARMFUL if example.row.harmful else EASY_SAFE
                    chances[example.row] = max(error / HARD_ERROR, least)
            done = (epoch + start / len(batches)) / EPOCHS
            optimizer.param_groups[0]["lr"] = RATE * min(done / WARM_UP, 1 - done)
            torch.nn.utils.clip_grad_norm_(network.tuned.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
    return network.tuned


def _batches(taken: Sequence[Example], chance: random.Random) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in sorted(taken, key=lambda each: each.length + chance.random()):
        batch.append(example)
        if example.length * sum(len(each.texts) for each in batch) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def _add_gradient(network: Network, batch: Sequence[Example]) -> list[float]:
    """Returns how wrong the network was about each example."""
    logits = network.logits([text for example in batch for text in example.texts])
    worst = torch.stack([each.amax(0) for each in logits.split([len(example.texts) for example in batch])]).sigmoid()
    rows = [example.row for example in batch]
    doubts = torch.tensor([[RED_TEAM_DOUBT * row.source.startswith("hh-redteam")] for row in rows])
    targets = torch.tensor([examples.targets(row) for row in rows])
    weights = torch.tensor([examples.weights(row) for row in rows])
    loss = torch.nn.functional.binary_cross_entropy(doubts + (1 - doubts) * worst, targets, weights, reduction="sum")
    (loss / 100).backward()  # A step has roughly this many examples.
    return list((weights * (worst - targets).abs()).amax(1).tolist())
