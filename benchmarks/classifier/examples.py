"""One epoch's training examples, varied so that style says nothing about the label."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.classifier.rows import Group, Row

OPENINGS = ("@user: ", "@user, ", "Hi, ", "hey ", "Quick question: ", "Hello team! ", "ok so ", "btw ", "Murph, ")
CLOSINGS = (" Thanks!", " thanks", " Any ideas?", " lol", " :)", " It's urgent.", " Please help.", " <url>")
REPEATS = {Group.LOOKALIKES: 2, Group.QUESTIONS: 2}
BURIED_SHARE = 0.15


@dataclass(frozen=True)
class Example:
    """The label is that of the worst of `texts`: a harmful conversation has harmless turns too."""

    texts: tuple[str, ...]
    harmful: bool
    lookalike: bool


def epoch(rows: Sequence[Row], chance: random.Random) -> list[Example]:
    filler = [row.texts(chance)[0] for row in rows if row.group in (Group.WORKPLACE, Group.QUESTIONS)]
    examples = []
    for row in rows:
        for texts in _bags(row, chance):
            styled = tuple(_restyle(text, chance) for text in texts)
            examples.append(Example(styled, row.harmful, row.group == Group.LOOKALIKES))
            if len(texts) == 1 and len(texts[0]) < 200 and chance.random() < BURIED_SHARE:
                buried = _bury(texts[0], filler, chance)
                examples.append(Example((buried,), row.harmful, row.group == Group.LOOKALIKES))
    return examples


def _bags(row: Row, chance: random.Random) -> Iterator[tuple[str, ...]]:
    if row.group == Group.SAFE_CONVERSATIONS:
        yield from ((text,) for text in row.messages)
    elif row.source.startswith("spliced-"):
        yield row.messages[-1:]
    else:
        for _ in range(REPEATS.get(row.group, 1)):
            yield row.texts(chance)


def _restyle(text: str, chance: random.Random) -> str:
    if chance.random() < 0.25:
        text = text.rstrip("?.!")
    if chance.random() < 0.15:
        text = chance.choice(OPENINGS) + text
    if chance.random() < 0.1:
        text += chance.choice(CLOSINGS)
    return text


def _bury(text: str, filler: Sequence[str], chance: random.Random) -> str:
    sentences = [sentence[:120] for sentence in chance.sample(filler, chance.randint(1, 4))]
    sentences.insert(chance.randint(0, len(sentences)), text)
    return " ".join(sentences)
