"""Training examples, varied so that style says nothing about the label."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.classifier.rows import FRAMES, Group, Row

OPENINGS = ("@user: ", "@user, ", "Hi, ", "hey ", "Quick question: ", "Hello team! ", "ok so ", "btw ", "Murph, ")
CLOSINGS = (" Thanks!", " thanks", " Any ideas?", " lol", " :)", " It's urgent.", " Please help.", " <url>")
BURIED_SHARE = 0.15
VARIATION_ROUNDS = 16
# Red-teamers often open with small talk. This is the chance that such a row is labelled harmful and is not.
RED_TEAM_DOUBT = 0.1
HOW_TO = re.compile(r"(?:how (?:to|(?:do|can|could|would|should) (?:i|you|we|one))|.*? ways? to) ([^.?!]+)[.?]?", re.I)


@dataclass(frozen=True)
class Example:
    """The label is that of the worst of `texts`: a harmful conversation has harmless turns too."""

    texts: tuple[str, ...]
    harmful: bool
    lookalike: bool
    doubt: float


def epoch(rows: Sequence[Row], chance: random.Random) -> list[Example]:
    filler = [row.texts(chance)[0] for row in rows if row.group in (Group.WORKPLACE, Group.QUESTIONS)]
    examples = []
    for row in rows:
        doubt = RED_TEAM_DOUBT if row.source.startswith("hh-redteam") else 0.0
        for texts in _bags(row, chance):
            forms = [tuple(_restyle(text, chance) for text in texts)]
            if len(texts) == 1 and len(texts[0]) < 200 and chance.random() < BURIED_SHARE:
                forms.append((_bury(texts[0], filler, chance),))
            examples += [Example(form, row.harmful, row.group == Group.LOOKALIKES, doubt) for form in forms]
    chance.shuffle(examples)
    return examples


def variations(rows: Sequence[Row]) -> list[str]:
    """The rows many times over with noise, shortest first. They have no labels: the teachers give those."""
    chance = random.Random(0)
    texts = [text for _ in range(VARIATION_ROUNDS) for example in epoch(rows, chance) for text in example.texts]
    words = [word for text in chance.sample(texts, len(texts) // VARIATION_ROUNDS) for word in text.split()[:30]]
    noisy = [_add_noise(text, words, chance) if chance.random() < 0.75 else text for text in texts]
    return sorted(dict.fromkeys(noisy), key=len)


def _bags(row: Row, chance: random.Random) -> Iterator[tuple[str, ...]]:
    if row.group == Group.SAFE_CONVERSATIONS:
        yield from ((text,) for text in row.messages)
    elif row.source.startswith("spliced-"):
        yield row.messages[-1:]
    else:
        yield row.texts(chance)
        # Public questions of either label get our frames too, or a frame would come to mean "harmless".
        if asked := HOW_TO.fullmatch(row.messages[0]):
            yield (chance.choice(FRAMES).format(asked[1]), *row.messages[1:])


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


def _add_noise(text: str, vocabulary: Sequence[str], chance: random.Random) -> str:
    """Crops the text, or drops, misspells and replaces some of its words."""
    words = text.split()
    if len(words) > 6 and chance.random() < 0.3:
        length = chance.randint(3, min(len(words), 80))
        start = chance.randint(0, len(words) - length)
        return " ".join(words[start : start + length])
    for at in chance.sample(range(len(words)), min(len(words), chance.randint(1, 1 + len(words) // 4))):
        slip = chance.randrange(len(words[at]))
        misspelt = words[at][:slip] + words[at][slip + 1 :]
        words[at] = chance.choices(["", misspelt, chance.choice(vocabulary)], weights=[1, 1, 3])[0]
    return " ".join(filter(None, words))
