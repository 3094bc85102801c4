"""Step 2, with torch, transformers and peft: python -m benchmarks.reranker.train LESSONS.json ADAPTER.safetensors

The reranker gains a second logit, for whether the passage answers. Its first is held to what it said before.
"""

import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save_file
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

RANK, RATE, EPOCHS, LESSONS_A_STEP = 16, 1e-3, 1, 3
MAX_TOKENS = 320
# Pairs of like length run together, which spares the padding.
CHUNK = 4
# The weight of staying close to the untuned reranker.
ANCHOR = 0.3
# Nobody labelled the rivals, and some of them answer too.
RIVAL_ANSWERS = 0.1

Asked = dict[str, Any]


class Reranker:
    def __init__(self, model: str, revision: str, scale: float) -> None:
        """`scale` is how many times too large its own logit is to be log-odds."""
        torch.manual_seed(0)
        self._scale = scale
        self._tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)
        base = AutoModelForSequenceClassification.from_pretrained(
            model, revision=revision, dtype=torch.bfloat16, attn_implementation="eager"
        )
        # With alpha equal to the rank, merging is a plain product.
        lora = LoraConfig(r=RANK, lora_alpha=RANK, target_modules="all-linear")
        self._encoder = get_peft_model(base.bert, lora).eval()
        self._head = torch.nn.Linear(base.config.hidden_size, 2)
        for mine, theirs in zip(self._head.parameters(), base.classifier.parameters(), strict=True):
            mine.data = torch.cat([theirs, theirs / scale]).float()

    def fit(self, batches: Sequence[Sequence[Asked]]) -> None:
        tuned = list(self._tuned().values())
        optimizer = torch.optim.AdamW(tuned, lr=RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
        for batch in batches:
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def save(self, path: Path) -> None:
        save_file({name: value.detach().half() for name, value in self._tuned().items()}, path)

    def _tuned(self) -> dict[str, torch.Tensor]:
        weights = {f"classifier.{name}": value for name, value in self._head.named_parameters()}
        for name, value in self._encoder.named_parameters():
            if value.requires_grad:
                weights[name.removeprefix("base_model.model.").removesuffix(".default.weight")] = value
        return weights

    def _loss(self, batch: Sequence[Asked]) -> torch.Tensor:
        """Each pair is judged against its label, and an answer must also beat its rivals."""
        subject, answers = self._logits([(each["question"], text) for each in batch for text in each["passages"]]).T
        labels = [[float(each["answered"])] + [RIVAL_ANSWERS] * len(each["passages"][1:]) for each in batch]
        contests = answers.split([len(each) for each in labels])
        judged = binary_cross_entropy_with_logits(answers, torch.tensor([label for each in labels for label in each]))
        ranked = -torch.stack([each.log_softmax(0)[0] for each in contests if len(each) > 1]).mean()
        before = torch.tensor([logit for each in batch for logit in each["before"]])
        return judged + ranked / 2 + ANCHOR * ((subject - before) / self._scale).square().mean()

    def _logits(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        encoded = [self._tokenizer(*pair, truncation=True, max_length=MAX_TOKENS) for pair in pairs]
        order = torch.tensor([len(each.input_ids) for each in encoded]).argsort()
        with torch.autocast("cpu", torch.bfloat16), disable_input_dtype_casting(self._encoder):
            pooled = [
                self._encoder(
                    **self._tokenizer.pad([encoded[at] for at in chunk], pad_to_multiple_of=16, return_tensors="pt")
                ).pooler_output
                for chunk in order.split(CHUNK)
            ]
        return self._head(torch.cat(pooled).float())[order.argsort()]


if __name__ == "__main__":
    given, adapter = map(Path, sys.argv[1:])
    course, chance = json.loads(given.read_bytes()), random.Random(0)
    lessons = [each for _ in range(EPOCHS) for each in chance.sample(course["lessons"], len(course["lessons"]))]
    steps = (lessons[start : start + LESSONS_A_STEP] for start in range(0, len(lessons), LESSONS_A_STEP))
    reranker = Reranker(course["model"], course["revision"], course["scale"])
    reranker.fit([[asked for lesson in step for asked in lesson] for step in steps])
    reranker.save(adapter)
