import io
import os
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.support.sources import cited, indexed, source

QUESTION = "How many days of notice does a supplier get before an audit?"
FACT = "A supplier gets 21 days of written notice before any audit of its premises or its records."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*lines):
    text = "".join(f"({line}) Tj 0 -14 Td " for line in lines)
    stream = f"BT /F1 11 Tf 50 780 Td {text}ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Size 6 >>\n%%EOF".encode()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(body):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>')
    return file.getvalue()


PDF = pdf(
    "Supplier audits",
    "A supplier gets 21 days of written notice before any au-",
    "dit of its premises or its",
    "records.",
)
DOCX = docx(paragraph("Supplier audits", "Heading1") + paragraph(FACT))


@pytest.mark.parametrize(("name", "content"), [("audits.PDF", PDF), ("audits.docx", DOCX)], ids=["pdf", "word"])
def test_it_answers_in_whole_sentences(murph, name, content):
    murph.write(name, content)
    murph.write("~$audits.docx", b"The lock file of an open document")
    assert murph.sync().unreadable == []
    murph.cover(profile="yolo")

    run = murph.ask(QUESTION)

    assert cited(run) == [("handbook", name)]
    assert FACT in murph.replies(run)[0]


def test_word_tables_are_kept_and_deleted_text_is_not(murph):
    cells = [[f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row] for row in (("Plan", "Seats"), ("Pro", "10"))]
    table = f"<w:tbl>{''.join(f'<w:tr>{a}{b}</w:tr>' for a, b in cells)}</w:tbl>"
    murph.write("plans.docx", docx(f"{table}<w:p><w:del><w:r><w:delText>Free</w:delText></w:r></w:del></w:p>"))

    assert source("handbook").read("plans.docx").markdown.strip() == "| Plan | Seats |\n| --- | --- |\n| Pro | 10 |"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(), "holds no text"),
        ("empty.pdf", b"", "is damaged"),
        ("cut.docx", DOCX[:60], "is damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("huge.docx", docx(" " * 51_000_000), "unpacks to over 50 MB"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_file_that_cannot_be_read_is_reported(murph, name, content, cause):
    murph.write(name, content)

    [problem] = murph.sync().unreadable

    assert name in problem
    assert cause in problem


def test_an_unreadable_subfolder_is_reported_and_not_forgotten(murph, monkeypatch):
    scan = os.scandir

    # Permissions do not bind root, whom containers often run as.
    def refuse(path):
        if str(path).endswith("/ci"):
            raise PermissionError(13, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refuse)
    (murph.folder / "office/parking.md").unlink()

    assert murph.sync().unreadable == [f"Cannot read {murph.folder}/ci: Permission denied."]
    assert indexed("handbook") == {"ci/logs.md", "ci/runners.md", "people/bands.md"}


def test_a_file_that_breaks_its_parser_does_not_stop_the_sync(murph):
    murph.write("deep.html", "<div>" * 5000 + FACT)
    murph.write("later.md", FACT)

    status = murph.sync()

    assert (status.error, status.documents) == ("", 5)
    assert status.unreadable[0].startswith("deep.html")
