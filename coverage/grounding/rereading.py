"""Whether a draft's quotes still stand in their sources.

A citation that no longer does gets a `stale` reason. The action's version rises with it, so an approval that follows
is one that has seen the reason, and the reply then goes out without that citation.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from django.db.models import F

from coverage.gathering.gathering import THREAD
from coverage.grounding.checks import find_quote
from coverage.intake import platform_state
from coverage.models import Action, Citation
from integrations.db import database
from integrations.errors import MurphError, NotFound
from integrations.jobs import live
from integrations.retrieval.reading import Reader, start
from integrations.runtime import runtime
from integrations.sources.base import Corrected, Evidence, Keyed, Place, Searchable
from integrations.text.secrets import mask
from integrations.text.words import holds


def reread(action: Action, *, strict: bool) -> str:
    """Returns why the evidence is stale, if it is. Only when `strict` does a source that fails to answer count."""
    if not action.citations:
        return ""
    channel = action.run.thread.channel
    place = platform_state.place(channel, runtime.current().platform(channel.workspace))
    corrected = list(_corrections(action, place))
    marked = [_marked(action, place, citation, corrected, strict) for citation in action.citations]
    if marked != action.citations:
        with database.write():
            unchanged = Action.objects.filter(pk=action.pk, revision=action.revision, state=action.state)
            unchanged.update(citations=marked, revision=F("revision") + 1)
            live.announce()
    return stale_reason(marked)


def stale_reason(citations: list[Citation]) -> str:
    return next((citation.stale for citation in citations if citation.stale), "")


def _marked(action: Action, place: Place, citation: Citation, corrected: list[Corrected], strict: bool) -> Citation:
    title = citation.label
    if any(each.overlaps(citation.source, citation.document, citation.quote) for each in corrected):
        return replace(citation, stale=f"A reviewer has since corrected what \u201c{title}\u201d says here.")
    try:
        texts = [Evidence("", "", "", mask(text)) for text in _texts(action, place, citation)]
    except NotFound:
        return replace(citation, stale=f"\u201c{title}\u201d is gone, or may no longer be read here.")
    except MurphError as error:
        return (
            replace(citation, stale=mask(f"\u201c{title}\u201d could not be read again. {error}"))
            if strict
            else citation
        )
    if texts and not find_quote(citation.quote, texts):
        return replace(citation, stale=f"The quote is no longer in \u201c{title}\u201d.")
    return replace(citation, stale="")


def _corrections(action: Action, place: Place) -> Iterator[Corrected]:
    """What a new run would now be told to leave out, unless the draft already gives the correction."""
    question = action.run.message.text
    for connection in runtime.current().sources_for(place).values():
        if connection.local and isinstance(connection.source, Searchable):
            with suppress(MurphError):
                found = start(connection, partial(connection.source.search, question, place)).result()
                yield from (wrong for each in found if not holds(action.text, each.text) for wrong in each.corrects)


def _texts(action: Action, place: Place, citation: Citation) -> Iterator[str]:
    """What the cited document says now. Nothing, where there is no way to ask."""
    name, key, thread = citation.source, citation.document, action.run.thread
    if name == THREAD:
        yield thread.messages.filter(key=key).values_list("text", flat=True).first() or ""
        return
    if not (connection := runtime.current().sources.get(name)):
        # It is either a tool, or a source that has been taken away.
        if any(name in event.details.get("sources", ()) for event in action.run.events.filter(kind="retrieved")):
            raise NotFound(name)
        return
    database.release()
    if isinstance(connection.source, Keyed) and (read := Reader("").begin(connection, key).result()):
        yield read.document.markdown
        yield from (piece.text for piece in read.pieces)
    elif isinstance(connection.source, Searchable):
        found = start(connection, partial(connection.source.search, citation.quote, place)).result()
        yield from (each.text for each in found if each.document == key)
