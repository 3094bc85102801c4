"""Text as the token ids of a model's family."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

Tokens = list[int]


class Tokeniser(Protocol):
    def tokens(self, text: str) -> Tokens: ...

    def join(self, segments: Sequence[Tokens]) -> tuple[Tokens, Tokens]:
        """One text or a pair as the model's input: its ids, and their types."""


class WordPieces:
    """BERT's."""

    FILE = "tokenizer.json"

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(folder / self.FILE).compile()
        self._start, self._separator = self._tokenizer.encode("", padding=None, truncation=None).ids

    def tokens(self, text: str) -> Tokens:
        return self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids

    def join(self, segments: Sequence[Tokens]) -> tuple[Tokens, Tokens]:
        ids, types = [self._start], [0]
        for number, segment in enumerate(segments):
            ids += [*segment, self._separator]
            types += [number] * (len(segment) + 1)
        return ids, types


class SentencePieces:
    """XLM-RoBERTa's. Its `tokenizer.json` gives the same ids, and takes 550 MB more."""

    FILE = "sentencepiece.bpe.model"
    START, SEPARATOR, UNKNOWN = 0, 2, 3
    _shared: WeakValueDictionary[int, Any] = WeakValueDictionary()

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        model = (folder / self.FILE).read_bytes()
        self._processor = self._shared.get(hash(model)) or SentencePieceProcessor(model_proto=model)
        self._shared[hash(model)] = self._processor

    def tokens(self, text: str) -> Tokens:
        # The model's vocabulary has one more special token in front.
        return [piece + 1 if piece else self.UNKNOWN for piece in self._processor.encode(text.encode(errors="ignore"))]

    def join(self, segments: Sequence[Tokens]) -> tuple[Tokens, Tokens]:
        ids: Tokens = []
        for segment in segments:
            ids += [self.SEPARATOR if ids else self.START, *segment, self.SEPARATOR]
        return ids, [0] * len(ids)


def tokeniser_in(folder: Path) -> Tokeniser:
    return SentencePieces(folder) if (folder / SentencePieces.FILE).exists() else WordPieces(folder)
