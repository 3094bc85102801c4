"""Which sentences of a draft's quotes a reviewer's text corrects. Those that it only leaves out stay true."""

from collections.abc import Sequence
from dataclasses import dataclass

from coverage.gathering.corrected import statements
from coverage.models import Citation
from integrations.documents.markup import plain
from integrations.text.language import language_of
from integrations.text.words import holds, words
from review.learning.conflicts import Said, contradicted


@dataclass(frozen=True)
class Statement:
    source: str
    document: str
    quote: str


def corrected_by(text: str, question: str, cited: Sequence[Citation], drafted: str = "") -> list[Statement]:
    """The quoted sentences that `text` corrects. What it keeps of `drafted`, Murph's own words, corrects nothing."""
    old = [Statement(each.source, each.document, said) for each in cited for said in statements(each.quote)]
    quoted, shown = [plain(each.quote) for each in old], plain(text)
    known = [*map(words, quoted), *(words(plain(each)) for each in statements(drafted))]
    new = [said for said in map(plain, statements(text)) if words(said) not in known]
    if not (new and old):
        return []
    language = language_of(" ".join(quoted))
    earlier = [Said(each, language) for each in quoted]
    found = [each.text for said in new for each in contradicted(Said(said, language), earlier, question)]
    replaced = [words(each) for each in found if not holds(shown, each)]
    return [each for each in dict.fromkeys(old) if words(plain(each.quote)) in replaced]
