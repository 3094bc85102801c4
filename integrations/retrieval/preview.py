"""What a question would find in the sources that have an index, for an operator to look at."""

from integrations.channels.base import Audience
from integrations.retrieval.reading import Retrieval
from integrations.retrieval.retrieval import named_in, retrieve
from integrations.runtime import runtime
from integrations.sources.base import Indexed, Place, Searchable
from integrations.sources.links import without_links

PASSAGES = 8


def look_up(question: str, *, as_outsider: bool) -> Retrieval:
    """Each passage is reread, as for an answer. What belongs to one channel, such as chat history, is not searched."""
    sources = {
        name: each
        for name, each in runtime.current().sources.items()
        if isinstance(each.source, Indexed) and not isinstance(each.source, Searchable)
        if each.options.public or not as_outsider
    }
    named = named_in(question, sources, sources.values())
    place = Place("", "", Audience.EXTERNAL if as_outsider else Audience.TEAM)
    return retrieve(without_links(question) if named else question, sources, place, PASSAGES, named=named)
