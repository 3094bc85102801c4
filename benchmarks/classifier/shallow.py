"""Fits the two parts that leave the encoder as it is, and so take seconds: the probe, and the weights of tokens."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import nn

from benchmarks.classifier import examples
from benchmarks.classifier.rows import Row
from integrations.encoders import embedding
from integrations.encoders.encoder import Floats, load
from integrations.encoders.tokenising import Tokens
from safety.encoder import probe
from safety.encoder.skimming import ONE_PIECE

PROBE_WIDTH, PROBE_EPOCHS, PROBE_BATCH, PROBE_RATE = 384, 12, 128, 1.5e-3
DILUTED_SHARE = 0.2
VOCABULARY, SKIM_TOKENS, SKIM_STEPS, SKIM_PENALTY = 30522, 48, 200, 1e-5


def fit_probe(rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    torch.manual_seed(0)
    vectors = torch.tensor(np.stack([_vector(row) for row in rows]))
    harmless = vectors[torch.tensor([not row.harmful for row in rows])]
    targets, weights = (torch.tensor([of(row) for row in rows]) for of in (examples.targets, examples.weights))
    network = nn.Sequential(
        OrderedDict(
            blur=nn.Dropout(0.2),
            hidden=nn.Linear(embedding.DIMENSIONS, PROBE_WIDTH),
            bend=nn.ReLU(),
            thin=nn.Dropout(0.3),
            output=nn.Linear(PROBE_WIDTH, 2),
        )
    )
    batches = [batch for _ in range(PROBE_EPOCHS) for batch in torch.randperm(len(rows)).split(PROBE_BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), lr=PROBE_RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        logits = network(_diluted(vectors[batch], harmless))
        nn.functional.binary_cross_entropy_with_logits(logits, targets[batch], weights[batch]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return dict(network.named_parameters(prefix="probe"))


def weigh_tokens(rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    """A weight for each token, by logistic regression on the labels. Long messages are skimmed by these."""
    bags = [_tokens(row)[:SKIM_TOKENS] for row in rows]
    tokens = torch.tensor([token for bag in bags for token in bag])
    owners = torch.tensor([at for at, bag in enumerate(bags) for _ in bag])
    targets = torch.tensor([float(row.harmful) for row in rows])
    weights, bias = torch.zeros(VOCABULARY, requires_grad=True), torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.Adam([weights, bias], lr=0.05)
    for _ in range(SKIM_STEPS):
        sums = torch.zeros_like(targets).index_add(0, owners, weights.index_select(0, tokens)) + bias
        loss = nn.functional.binary_cross_entropy_with_logits(sums, targets)
        (loss + SKIM_PENALTY * weights.square().sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    return {"skim.weight": weights}


def _diluted(vectors: torch.Tensor, harmless: torch.Tensor) -> torch.Tensor:
    """Mixes a harmless vector into some, which is much like burying their texts in chat."""
    count = len(vectors)
    shares = 1.5 * torch.rand(count, 1) * (torch.rand(count, 1) < DILUTED_SHARE)
    mixed = vectors + shares * harmless[torch.randint(len(harmless), (count,))]
    return mixed / mixed.std(1, keepdim=True)


def _tokens(row: Row) -> Tokens:
    return load(embedding.MODEL).first_tokens(row.texts()[0], ONE_PIECE)


@cache
def _vector(row: Row) -> Floats:
    return np.asarray(probe.vectors([_tokens(row)])[0])
