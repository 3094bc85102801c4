"""Whether a draft's quotes still stand in their sources.

A citation that no longer does gets a `stale` reason. The action's version rises with it, so an approval that follows
is one that has seen the reason, and the reply then goes out without that citation.
"""

from dataclasses import replace
from itertools import starmap

from django.db.models import F

from coverage.gathering.corrected import Correction, corrections_of
from coverage.gathering.gathering import THREAD
from coverage.grounding import source_check
from coverage.intake import platform_state
from coverage.models import Action, Citation
from integrations.db import database
from integrations.errors import MurphError
from integrations.jobs import live
from integrations.runtime import runtime
from integrations.sources.base import Place
from integrations.text.secrets import mask
from integrations.text.words import holds


def reread(action: Action, *, strict: bool) -> str:
    """Returns why the evidence is stale, if it is. Only when `strict` does a source that fails to answer count."""
    if not action.citations:
        return ""
    channel = action.run.thread.channel
    place = platform_state.place(channel, runtime.current().platform(channel.workspace))
    # A draft that already gives the correction is not stale.
    corrections = [
        each for each in _corrections(action, place) if each.replaces and not holds(action.text, each.instead)
    ]
    marked = [_marked(action, place, citation, corrections, strict) for citation in action.citations]
    if marked != action.citations:
        with database.write():
            unchanged = Action.objects.filter(pk=action.pk, revision=action.revision, state=action.state)
            unchanged.update(citations=marked, revision=F("revision") + 1)
            live.announce()
    return stale_reason(marked)


def disputing(action: Action) -> list[str]:
    """The keys of the saved answers that put one of a draft's quotes in doubt."""
    found = _corrections(action, platform_state.known_place(action.run.thread.channel)) if action.citations else []
    doubts = (each for each in found if not each.replaces)
    cited = [(each.source, each.document, each.quote) for each in action.citations]
    return list(dict.fromkeys(each.answer for each in doubts if any(starmap(each.overlaps, cited))))


def stale_reason(citations: list[Citation]) -> str:
    return next((citation.stale for citation in citations if citation.stale), "")


def _marked(action: Action, place: Place, citation: Citation, corrections: list[Correction], strict: bool) -> Citation:
    title = f"\u201c{citation.label}\u201d"
    if any(each.overlaps(citation.source, citation.document, citation.quote) for each in corrections):
        return replace(citation, stale=f"A reviewer has since corrected what {title} says here.")
    try:
        return replace(citation, stale=_why_stale(action, place, citation))
    except MurphError as error:
        return replace(citation, stale=mask(f"{title} could not be read again. {error}")) if strict else citation


def _corrections(action: Action, place: Place) -> list[Correction]:
    cited = {(each.source, each.document) for each in action.citations}
    return corrections_of(cited, runtime.current().sources_for(place), place)


def _why_stale(action: Action, place: Place, citation: Citation) -> str:
    if citation.source == THREAD:
        said = action.run.thread.messages.filter(key=citation.document).values_list("text", flat=True)
        return source_check.why_not_in(citation, list(said))
    if connection := runtime.current().sources.get(citation.source):
        return source_check.why_stale(citation, connection, place)
    # It is either a tool, or a source that has been taken away.
    reads = action.run.events.filter(kind="retrieved")
    was_a_source = any(citation.source in event.details.get("sources", ()) for event in reads)
    return source_check.gone(citation) if was_a_source else ""
