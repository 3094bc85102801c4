"""An encoder with a low-rank adapter and a head of two logits, and the loop that fits them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MAX_TOKENS = 128
LABEL_BATCH = 512 if DEVICE == "cuda" else 64

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Recipe:
    model: str
    rank: int
    rate: float
    epochs: int
    seed: int = 0


class Network:
    """Its logits are concern, which tells harm from ordinary talk, and intent, which tells it from look-alikes."""

    def __init__(self, recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self._rate = recipe.rate
        self._tokenizer = AutoTokenizer.from_pretrained(recipe.model)
        base = AutoModel.from_pretrained(recipe.model, add_pooling_layer=False, attn_implementation="eager")
        # With alpha equal to the rank, merging is a plain product.
        lora = LoraConfig(r=recipe.rank, lora_alpha=recipe.rank, target_modules="all-linear")
        self._encoder = get_peft_model(base, lora).to(DEVICE)
        self._head = torch.nn.Linear(base.config.hidden_size, 2).to(DEVICE)

    def logits(self, texts: Sequence[str]) -> torch.Tensor:
        tokens = self._tokenizer(list(texts), padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        with torch.autocast(DEVICE, torch.bfloat16):
            states = self._encoder(**tokens.to(DEVICE)).last_hidden_state
        mask = tokens["attention_mask"].unsqueeze(-1)
        return self._head((states.float() * mask).sum(1) / mask.sum(1))

    def label(self, texts: Sequence[str]) -> torch.Tensor:
        with torch.no_grad():
            return torch.cat(
                [self.logits(texts[start : start + LABEL_BATCH]) for start in range(0, len(texts), LABEL_BATCH)]
            )

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return self._tokenizer(list(texts), add_special_tokens=False, truncation=True, max_length=MAX_TOKENS).input_ids

    @property
    def vocabulary_size(self) -> int:
        return len(self._tokenizer)

    def fit(self, batches: Sequence[Batch], loss: Callable[[Batch], torch.Tensor]) -> None:
        tuned = [each for each in (*self._encoder.parameters(), *self._head.parameters()) if each.requires_grad]
        optimizer = torch.optim.AdamW(tuned, lr=self._rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
        self._encoder.train()
        for batch in batches:
            loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self._encoder.eval()

    def load(self, path: Path) -> None:
        saved = load_file(path)
        for name, value in self._tuned().items():
            value.data.copy_(saved[name])
        self._encoder.eval()

    def save(self, path: Path, **extra: torch.Tensor) -> None:
        save_file({name: value.detach().half().cpu() for name, value in (self._tuned() | extra).items()}, path)

    def _tuned(self) -> dict[str, torch.Tensor]:
        weights = {f"classifier.{name}": value for name, value in self._head.named_parameters()}
        for name, value in self._encoder.named_parameters():
            if value.requires_grad:
                weights[name.removeprefix("base_model.model.").removesuffix(".default.weight")] = value
        return weights
