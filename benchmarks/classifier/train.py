"""Fine-tunes a low-rank adapter and a two-output head on a BERT encoder. Needs torch, transformers and peft."""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from benchmarks.classifier import rows
from benchmarks.classifier.examples import Example, epoch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MAX_TOKENS = 128


@dataclass(frozen=True)
class Recipe:
    model: str
    rank: int = 16
    rate: float = 1e-3
    epochs: int = 4
    batch: int = 64
    smoothing: float = 0.02
    lookalike_weight: float = 0.1
    seed: int = 0


class Classifier:
    """Gives two logits: concern, which tells harm from ordinary talk, and intent, which tells it from look-alikes."""

    def __init__(self, recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self.tokenizer = AutoTokenizer.from_pretrained(recipe.model)
        base = AutoModel.from_pretrained(recipe.model, add_pooling_layer=False)
        # With alpha equal to the rank, merging is a plain product.
        lora = LoraConfig(r=recipe.rank, lora_alpha=recipe.rank, target_modules="all-linear")
        self.encoder = get_peft_model(base, lora).to(DEVICE)
        self.head = torch.nn.Linear(base.config.hidden_size, 2).to(DEVICE)

    def logits(self, texts: Sequence[str]) -> torch.Tensor:
        tokens = self.tokenizer(list(texts), padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            states = self.encoder(**tokens.to(DEVICE)).last_hidden_state
        mask = tokens["attention_mask"].unsqueeze(-1)
        return self.head((states.float() * mask).sum(1) / mask.sum(1))

    def save(self, path: Path) -> None:
        weights = {f"classifier.{name}": value for name, value in self.head.state_dict().items()}
        for name, value in self.encoder.named_parameters():
            if value.requires_grad:
                weights[name.removeprefix("base_model.model.").removesuffix(".default.weight")] = value
        save_file({name: value.detach().half().cpu() for name, value in weights.items()}, path)


def train(recipe: Recipe, training: Sequence[rows.Row]) -> Classifier:
    chance = random.Random(recipe.seed)
    batches = [batch for _ in range(recipe.epochs) for batch in _batches(epoch(training, chance), recipe, chance)]
    classifier = Classifier(recipe)
    tuned = [each for each in (*classifier.encoder.parameters(), *classifier.head.parameters()) if each.requires_grad]
    optimizer = torch.optim.AdamW(tuned, lr=recipe.rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
    classifier.encoder.train()
    for batch in batches:
        _loss(classifier, batch, recipe).backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    classifier.encoder.eval()
    return classifier


def _batches(examples: list[Example], recipe: Recipe, chance: random.Random) -> list[list[Example]]:
    chance.shuffle(examples)
    return [examples[start : start + recipe.batch] for start in range(0, len(examples), recipe.batch)]


def _loss(classifier: Classifier, batch: Sequence[Example], recipe: Recipe) -> torch.Tensor:
    logits = classifier.logits([text for example in batch for text in example.texts])
    owners = torch.tensor([[at, at] for at, example in enumerate(batch) for _ in example.texts], device=DEVICE)
    worst = logits.new_zeros(len(batch), 2).scatter_reduce(0, owners, logits, "amax", include_self=False)
    targets = [[abs(example.harmful - recipe.smoothing)] * 2 for example in batch]
    weights = [[recipe.lookalike_weight, 2.0] if example.lookalike else [1.0, 1.0] for example in batch]
    return torch.nn.functional.binary_cross_entropy_with_logits(
        worst, torch.tensor(targets, device=DEVICE), torch.tensor(weights, device=DEVICE)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of .jsonl.gz rows")
    parser.add_argument("adapter", type=Path, help="the .safetensors file to write")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--without", nargs="*", default=[], metavar="SOURCE", help="sources to hold out whole")
    given = parser.parse_args()
    training = [r for r in rows.load(given.data) if r.part == rows.Part.TRAINING and r.source not in given.without]
    train(Recipe(given.model), training).save(given.adapter)


if __name__ == "__main__":
    main()
