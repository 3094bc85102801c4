"""The steps from a file to its Markdown, whatever its format."""

from importlib import import_module
from itertools import takewhile
from pathlib import PurePosixPath

from integrations.documents import outdated
from integrations.documents.formats import FORMATS, formulas, links, notes, visibility, writing
from integrations.documents.formats.files import Converted, File
from integrations.documents.formats.page import HEADINGS, HtmlPage, words_of
from integrations.documents.markup import plain
from integrations.errors import MurphError

MAX_CHARACTERS = 10_000_000
MAX_TITLE = 200
# A notice about the whole page stands among its first blocks.
OPENING_BLOCKS = 3


def read(file: File) -> Converted:
    module, _, function = FORMATS[PurePosixPath(file.name).suffix.lower()].reader.partition(":")
    page: HtmlPage = getattr(import_module(f"{__package__}.{module}"), function)(file)
    links.name_headings(page, file)
    visibility.prune(page.body)
    formulas.spell_out(page.body)
    notes.place_footnotes(page.body)
    url = links.resolve(page, file)
    blocks = writing.blocks(page.body)
    if len(markdown := "\n\n".join(blocks)) > MAX_CHARACTERS:
        raise MurphError(f"holds over {MAX_CHARACTERS:,} characters. Split it.")
    title = (file.origin.title or page.title or _first_heading(page, blocks))[:MAX_TITLE]
    marked = outdated.is_marked(file.name, title, page.matter, _opening(blocks))
    return Converted(title, markdown, url, marked, file.includes)


def _first_heading(page: HtmlPage, blocks: list[str]) -> str:
    """A lesser heading that follows some text names only its own section."""
    first = next((heading for heading in page.body.iter(*HEADINGS) if words_of(heading)), None)
    return words_of(first) if first is not None and (first.tag == "h1" or blocks[0].startswith("#")) else ""


def _opening(blocks: list[str]) -> list[str]:
    first = [block for block in blocks[: OPENING_BLOCKS + 2] if not block.startswith(("{#", "```"))]
    under_title = first[:1] + list(takewhile(lambda block: not block.startswith("#"), first[1:]))
    prose = (block[:1000].replace(">", " ") for block in under_title if not block.startswith("#"))
    return [plain(line) for block in prose for line in block.split("\n")[:10]]
