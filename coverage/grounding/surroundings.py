"""The words around a quote, where the index has its passage."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from django.db.models import Q

from coverage.models import Citation
from integrations.models import Passage
from integrations.text.secrets import mask

LOOKED_UP = 20


def around(citations: Sequence[Citation]) -> list[tuple[str, str]]:
    """For each citation, what its passage holds before and after the quote."""
    wanted = [
        Q(document__source=each.source, document__key=each.document, text__contains=each.quote)
        for each in citations[:LOOKED_UP]
    ]
    holding = Passage.objects.filter(reduce(or_, wanted, Q(pk__in=[])))
    passages = list(holding.values_list("document__source", "document__key", "text")[: 5 * LOOKED_UP])
    return [_around(citation, passages) for citation in citations]


def _around(citation: Citation, passages: list[tuple[str, str, str]]) -> tuple[str, str]:
    for source, key, text in passages:
        before, found, after = mask(text).partition(citation.quote)
        if found and (source, key) == (citation.source, citation.document):
            return before, after
    return "", ""
