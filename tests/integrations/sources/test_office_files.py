import os

import pytest

from tests.support.files import docx, paragraph, pdf, text_lines
from tests.support.sources import cited, indexed

QUESTION = "How many days of notice does a supplier get before an audit?"
FACT = "A supplier gets 21 days of written notice before any audit of its premises or its records."
PDF = pdf(text_lines("Supplier audits", *FACT.replace("audit", "au-\ndit").split("\n")))
DOCX = docx(paragraph("Supplier audits", style="Heading1"), paragraph(FACT))


@pytest.mark.parametrize(("name", "content"), [("audits.PDF", PDF), ("audits.docx", DOCX)], ids=["pdf", "word"])
def test_it_answers_in_whole_sentences(murph, name, content):
    murph.write(name, content)
    murph.write("~$audits.docx", b"The lock file of an open document")
    assert murph.sync().unreadable == []
    murph.cover(profile="yolo")

    run = murph.ask(QUESTION)

    assert cited(run) == [("handbook", name)]
    assert FACT in murph.replies(run)[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(""), "holds no text"),
        ("empty.pdf", b"", "is damaged"),
        ("cut.docx", DOCX[:60], "is damaged"),
        ("cut.xlsx", DOCX, "is damaged"),
        ("cut.ipynb", "{", "is damaged"),
        ("open.csv", 'Name,Note\nA,"x\nB,y', "on line 2 that is never closed"),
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
    for number in range(6):
        murph.write(f"deep-{number}.html", "<div>" * 5000 + FACT)
    murph.write("later.md", FACT)

    status = murph.sync()

    assert (status.error, status.documents) == ("", 5)
    assert status.unreadable[0].startswith("deep-0.html is nested too deeply")
