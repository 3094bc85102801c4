"""PDF and Word files as a title and Markdown."""

import re
import threading
from pathlib import Path
from zipfile import ZipFile

from integrations.errors import MurphError
from integrations.sources.formats import html

MAX_PAGES = 2000
MAX_WORD_TEXT_BYTES = 50_000_000
# A line this much shorter than the page's longest ends its paragraph.
SHORT_LINE = 0.7

# PDFium is not safe to call from two threads.
_pdfium = threading.Lock()


def pdf(path: Path) -> tuple[str, str]:
    import pypdfium2

    try:
        with _pdfium, pypdfium2.PdfDocument(path.read_bytes()) as document:
            if len(document) > MAX_PAGES:
                raise MurphError(f"{path} has over {MAX_PAGES} pages. Split it.")
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        raise MurphError(f"{path} is damaged, has a password or is not a PDF. Export it again.") from error
    if not (text := "\n\n".join(map(_paragraphs, pages)).strip()):
        raise MurphError(f"{path} holds no text, so it may be a scan. Run text recognition on it.")
    # A PDF's own title is too often that of the template or the printer driver.
    return path.stem, text


def _paragraphs(page: str) -> str:
    """A PDF holds lines, not paragraphs."""
    # PDFium marks a hyphen at a line's end, and joins the two lines.
    joined = [line.strip() for line in page.splitlines() if line.strip()]
    width = max((len(part) for line in joined for part in re.split("[\x02\ufffe]", line)), default=0)
    text = previous = ""
    for line in joined:
        ends = len(previous) < SHORT_LINE * width and not line[0].islower()
        text += ("\n\n" if ends else " ") + line
        previous = re.split("[\x02\ufffe]", line)[-1]
    # A line such as "# of seats" would become a heading.
    return re.sub(r"^(?=#|<)", "\u200b", re.sub("[\x02\ufffe]", "", text).strip(), flags=re.MULTILINE)


def word(path: Path) -> tuple[str, str]:
    import mammoth

    try:
        with ZipFile(path) as archive, path.open("rb") as file:
            unpacked = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
            if unpacked > MAX_WORD_TEXT_BYTES:
                raise MurphError(f"{path} unpacks to over {MAX_WORD_TEXT_BYTES // 1_000_000} MB. Split it.")
            page = mammoth.convert_to_html(file, style_map="p[style-name='Title'] => h1", convert_image=lambda _: [])
    except MurphError:
        raise
    except Exception as error:  # Mammoth lets through whatever its zip and XML parsers raise.
        raise MurphError(f"{path} is damaged, has a password or is not a Word file. Save it again as .docx.") from error
    return path.stem, html(page.value)[1]


def old_word(path: Path) -> tuple[str, str]:
    raise MurphError(f"{path} is in Word's old format. Save it as .docx.")
