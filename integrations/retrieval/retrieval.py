"""The planner: which reads a query needs. The index routes, and the sources are read."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from integrations.errors import MurphError
from integrations.index import status
from integrations.index.search import Hit, search
from integrations.jobs.pending import Pending
from integrations.retrieval.reading import Reader, Retrieval, start
from integrations.sources.base import ConnectedSource, Evidence, Findable, Indexed, Linked, Place, Searchable
from integrations.sources.links import identifiers, without_links
from integrations.text.secrets import mask
from integrations.text.words import terms

MAX_NAMED = 4
MAX_FOUND = 3
# Documents that the hits of one query may cause a remote source to read.
MAX_REREAD = 5
STRONG_HITS = 5
# However clear the best hit's lead, since its source may have changed.
FEWEST_HITS = 3
# A follow-up with fewer terms than this means little without the message before it.
SHORT_QUESTION = 3

Target = tuple[ConnectedSource, str]


def retrieve(
    query: str,
    sources: Mapping[str, ConnectedSource],
    place: Place,
    limit: int,
    *,
    in_thread: str = "",
    named: Sequence[Target] = (),
    thorough: bool = False,
    margin: float = math.inf,
) -> Retrieval:
    """Evidence for a query, best first. A source that fails is noted and passed over. The web is never searched.

    `named` documents are read whole. A `thorough` retrieval also uses each service's own search.
    `in_thread` is a follow-up with the message before it. A hit more than `margin` below the best is not read.
    """
    spelled_out = in_thread if in_thread and len(terms(query)) < SHORT_QUESTION else query
    team = [each for each in sources.values() if not each.outside]
    found, reader = Retrieval(), Reader(spelled_out)
    for connection, key in named:
        reader.begin(connection, key)
    finds = _start_finds(_worth_asking(team, query, thorough=thorough), spelled_out)
    searches = [
        start(each, partial(_search, each, spelled_out, place)) for each in team if isinstance(each.source, Searchable)
    ]
    hits = search(query, [each.name for each in team if isinstance(each.source, Indexed)], limit, in_thread)
    hits = _affordable(_contending(hits, margin), sources)
    for hit in hits:
        reader.begin(sources[hit.source], hit.document, hit.version)
    unindexed = _begin_found(finds, reader, found)

    _collect_named(named, reader, found)
    for pending in searches:
        with found.noting(pending.name):
            found.evidence += pending.result()
    # Drafters read only so many passages, and a service's own finds beat the index's weaker hits.
    _collect_hits(hits[:STRONG_HITS], sources, reader, found, best=True)
    _collect(unindexed, reader, found)
    _collect_hits(hits[STRONG_HITS:], sources, reader, found)
    return _finish(found)


def read_named(query: str, named: Sequence[Target]) -> Retrieval:
    found, reader = Retrieval(), Reader(query)
    for connection, key in named:
        reader.begin(connection, key)
    _collect_named(named, reader, found)
    return _finish(found)


def search_web(question: str, sources: Mapping[str, ConnectedSource]) -> Retrieval:
    """`question` must be the asker's own words. Its links and secrets are left out."""
    found, reader = Retrieval(), Reader(question)
    finds = _start_finds(web_searchers(sources), without_links(mask(question)))
    _collect(_begin_found(finds, reader, found), reader, found)
    return _finish(found)


def web_searchers(sources: Mapping[str, ConnectedSource]) -> list[ConnectedSource]:
    return [each for each in sources.values() if each.outside and isinstance(each.source, Findable)]


def named_in(text: str, usable: Mapping[str, ConnectedSource], everything: Iterable[ConnectedSource]) -> list[Target]:
    """The documents that a text names by a link or a key. The web gets no link into one of the team's sources."""
    team = [each for each in everything if not each.outside]
    named = [
        (each, key)
        for each in usable.values()
        for key in _references(each, text)
        if not (each.outside and any(_references(own, key) for own in team))
    ]
    return sorted(named, key=lambda target: target[0].outside)[:MAX_NAMED]


def _references(connection: ConnectedSource, text: str) -> list[str]:
    if isinstance(connection.source, Linked):
        with suppress(MurphError):
            keys = start(replace(connection, local=True), partial(connection.source.references, text)).result()
            return list(dict.fromkeys(keys))[:MAX_NAMED]
    return []


def _worth_asking(team: list[ConnectedSource], query: str, *, thorough: bool) -> list[ConnectedSource]:
    """Services allow few searches a minute, so theirs are kept for what the index is likely to lack."""
    findable = [each for each in team if isinstance(each.source, Findable)]
    if not findable or thorough or identifiers(query):
        return findable
    synced = status.synced()
    return [each for each in findable if each.name not in synced]


def _contending(hits: list[Hit], margin: float) -> list[Hit]:
    if not hits or hits[0].match is None:
        return hits
    floor = hits[0].match - margin
    return hits[:FEWEST_HITS] + [hit for hit in hits[FEWEST_HITS:] if hit.match is None or hit.match >= floor]


def _affordable(hits: list[Hit], sources: Mapping[str, ConnectedSource]) -> list[Hit]:
    documents: dict[str, list[str]] = defaultdict(list)
    for source, document in dict.fromkeys((hit.source, hit.document) for hit in hits):
        documents[source].append(document)
    return [hit for hit in hits if sources[hit.source].local or hit.document in documents[hit.source][:MAX_REREAD]]


def _start_finds(connections: list[ConnectedSource], query: str) -> list[tuple[ConnectedSource, Pending[list[str]]]]:
    return [(each, start(each, partial(cast(Findable, each.source).find, mask(query)))) for each in connections]


def _begin_found(
    finds: list[tuple[ConnectedSource, Pending[list[str]]]], reader: Reader, found: Retrieval
) -> list[Target]:
    targets: list[Target] = []
    for connection, pending in finds:
        with found.noting(connection.name):
            for key in pending.result()[:MAX_FOUND]:
                reader.begin(connection, key)
                targets.append((connection, key))
    return targets


def _search(connection: ConnectedSource, query: str, place: Place) -> list[Evidence]:
    evidence = list(cast(Searchable, connection.source).search(query, place))
    return evidence if connection.options.trusted else [replace(each, untrusted=True) for each in evidence]


def _collect_named(named: Sequence[Target], reader: Reader, found: Retrieval) -> None:
    for connection, key in named:
        with found.noting(connection.name, key, vital=not connection.outside):
            evidence = reader.best_of(connection, key)
            found.evidence += evidence
            found.named += evidence[:1]


def _collect_hits(
    hits: list[Hit], sources: Mapping[str, ConnectedSource], reader: Reader, found: Retrieval, *, best: bool = False
) -> None:
    for hit in hits:
        with found.noting(hit.source, hit.document, vital=best and hit is hits[0]):
            found.evidence += reader.confirm(sources[hit.source], hit)


def _collect(targets: Sequence[Target], reader: Reader, found: Retrieval) -> None:
    for connection, key in targets:
        with found.noting(connection.name, key):
            found.evidence += reader.best_of(connection, key)


def _finish(found: Retrieval) -> Retrieval:
    found.evidence = sorted(dict.fromkeys(found.evidence), key=lambda evidence: not evidence.preferred)
    status.note_failures(found.failures)
    return found
