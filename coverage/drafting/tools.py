"""The reads that the model may ask for, within one budget and the channel's audience."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from coverage.gathering import gathering
from coverage.gathering.gathering import Gathered
from coverage.gathering.inquiry import Inquiry
from integrations.index import status
from integrations.providers.base import Tool
from integrations.retrieval import retrieval
from integrations.retrieval.reading import Retrieval, call_tool, start
from integrations.sources.base import Evidence, Linked, ReadTool, Tooled
from integrations.text.secrets import mask
from integrations.text.words import storable

MAX_CALLS = 6
# No call starts once the earlier ones have taken this long.
MAX_SECONDS = 20


class Search(BaseModel):
    query: str = Field(description="The words that the answer is likely to hold.")


class Read(BaseModel):
    link: str = Field(description="A link, or a key such as ENG-123 or owner/repo#482.")


class SearchWeb(BaseModel):
    pass


class Toolbox:
    """`show` turns new evidence and the failures met into a tool's result."""

    def __init__(
        self,
        inquiry: Inquiry,
        gathered: Gathered,
        allowed: Callable[[], bool],
        show: Callable[[list[Evidence], dict[str, str]], str],
    ) -> None:
        self._inquiry, self._gathered, self._allowed, self._show = inquiry, gathered, allowed, show
        self._sources = inquiry.runtime.sources_for(inquiry.place)
        self._calls, self._seconds = 0, 0.0

    def tools(self) -> list[Tool]:
        tools = [self._tool("search", "Search the team's sources for more evidence.", Search, self._search)]
        if any(isinstance(each.source, Linked) for each in self._sources.values()):
            about = "Read one of the team's documents or tickets, or a web page that a person linked in this thread."
            tools.append(self._tool("read", about, Read, self._read))
        if retrieval.web_searchers(self._sources):
            about = "Search the public web for the question as it was asked. Use it only if the team's sources lack it."
            tools.append(self._tool("search_web", about, SearchWeb, self._search_web))
        for name, source, tool in self._offered():
            # Providers allow only these characters in a name, and no name twice.
            name = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64]
            if (tool.public or self._inquiry.place.audience.internal) and all(name != each.name for each in tools):
                tools.append(self._tool(name, tool.description, tool.arguments, partial(self._call, source, tool)))
        return tools

    def _offered(self) -> Iterator[tuple[str, str, ReadTool]]:
        """The name and the source of each tool from a plugin or a source."""
        yield from ((name, name, tool) for name, tool in self._inquiry.runtime.tools.items())
        listings = [
            start(each, each.source.tools) for each in self._sources.values() if isinstance(each.source, Tooled)
        ]
        found = Retrieval()
        for listing in listings:
            with found.noting(listing.name):
                yield from ((f"{listing.name}_{name}", listing.name, tool) for name, tool in listing.result().items())
        if found.failures:
            status.note_failures(found.failures)
            gathering.take(self._inquiry, self._gathered, found, list(found.failures))

    def _tool(self, name: str, description: str, shape: type[BaseModel], read: Callable[[Any], Retrieval]) -> Tool:
        def call(arguments: BaseModel) -> str:
            if not self._allowed():
                return "Tools are not allowed for this message."
            if self._calls >= MAX_CALLS or self._seconds >= MAX_SECONDS:
                return "No more reads are allowed. Decide with the evidence that you have."
            self._calls += 1
            self._inquiry.timeline.note("tool_called", tool=name, arguments=mask(storable(arguments.model_dump_json())))
            started = time.monotonic()
            found = read(arguments)
            self._seconds += time.monotonic() - started
            sources = sorted(self._sources.keys() & {each.source for each in found.evidence})
            new = gathering.take(self._inquiry, self._gathered, found, sources)
            return self._show(new, found.failures | {key: "It was not found." for _, key in found.missing})

        return Tool(name, description, shape, call)

    def _search(self, arguments: Search) -> Retrieval:
        named = [target for target in self._named(arguments.query) if not target[0].outside]
        place, limit, margin = self._inquiry.place, gathering.PASSAGES_FOR_A_MODEL, gathering.MARGIN_FOR_A_MODEL
        return retrieval.retrieve(
            arguments.query, self._sources, place, limit, named=named, thorough=True, margin=margin
        )

    def _read(self, arguments: Read) -> Retrieval:
        # A link that the model made could carry what it has read to a stranger's server.
        people = [message.text for message in self._inquiry.history if not (message.from_murph or message.from_bot)]
        supplied = [target for text in (self._inquiry.question, *people) for target in self._named(text)]
        named = [target for target in self._named(arguments.link) if not target[0].outside or target in supplied]
        if not named:
            return Retrieval(failures={"read": "That is not in the team's sources, and no person linked it."})
        return retrieval.read_named(self._gathered.query, named)

    def _named(self, text: str) -> list[retrieval.Target]:
        return gathering.named_in(self._inquiry, text)

    def _search_web(self, arguments: SearchWeb) -> Retrieval:
        return retrieval.search_web(self._inquiry.question, self._sources)

    def _call(self, source: str, tool: ReadTool, arguments: BaseModel) -> Retrieval:
        found = call_tool(source, tool, arguments, self._inquiry.place, self._gathered.query)
        status.note_failures(found.failures)
        return found
