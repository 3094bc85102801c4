from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from coverage.gathering.gathering import THREAD
from coverage.models import Message
from coverage.sources.chat_history import document_key
from integrations.text.words import STOP_WORDS, words

# A text that shares this many words in a row with a message repeats it, if some are more than "at the end of".
PHRASE_WORDS, TELLING_WORDS = 4, 2


@dataclass(frozen=True)
class Said:
    """How to tell a person's messages where something else cites or repeats them."""

    threads: set[int]
    keys: set[str]
    documents: set[str]
    phrases: set[tuple[str, ...]]

    @classmethod
    def of(cls, workspace: str, messages: QuerySet[Message]) -> "Said":
        rows = list(messages.values_list("thread", "channel__key", "key", "text"))
        return cls(
            threads={thread for thread, *_ in rows},
            keys={key for _, _, key, _ in rows},
            documents={document_key(workspace, channel, key) for _, channel, key, _ in rows},
            phrases={phrase for *_, text in rows for phrase in _phrases(text)},
        )

    def is_cited_by(self, read: Mapping[str, str], thread: int | None) -> bool:
        if read["source"] != THREAD:
            return read["document"] in self.documents
        # Another channel may have a message with the same key.
        return read["document"] in self.keys and (thread in self.threads or self.is_repeated_in(read.get("quote", "")))

    def is_repeated_in(self, text: str) -> bool:
        return not self.phrases.isdisjoint(_phrases(text))


def _phrases(text: str) -> set[tuple[str, ...]]:
    plain = words(text)
    runs = zip(*(plain[start:] for start in range(PHRASE_WORDS)), strict=False)
    return {phrase for phrase in runs if sum(word not in STOP_WORDS for word in phrase) >= TELLING_WORDS}
