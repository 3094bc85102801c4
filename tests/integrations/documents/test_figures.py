"""In every format, each figure of a generated document comes out unchanged and beside its own label."""

import csv
import json
from dataclasses import dataclass
from html import escape
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from integrations.documents.converting import convert
from integrations.documents.formats import FORMATS
from integrations.documents.model import Kind, blocks
from integrations.documents.passages import split
from tests.support import files

NAMES = ["Heron", "Plover", "Larch", "Gold plan", "Zürich", "on-call", "R&D", "max_age", "Tier 2", "Oak"]
SHAPES = [
    "{}",
    "{}.5",
    "{},000",
    "-{}",
    "0.0{}",
    "00{}",
    "{}%",
    "€{}",
    "${}.00",
    "{} h",
    "{}-12",
    "{}:30",
    "<{}",
    "~{}",
]
figures = st.builds(str.format, st.sampled_from(SHAPES), st.integers(0, 9999))


@dataclass
class Facts:
    sentences: list[str]
    # The head comes first. A first cell of None is merged with the one above it.
    table: list[list[str | None]]

    @property
    def filled(self):
        rows = []
        for first, *rest in self.table:
            rows.append([first or rows[-1][0], *rest])
        return rows

    def merges(self):
        """The first and last row of each."""
        starts = [at for at, row in enumerate(self.table) if row[0]]
        return dict(zip(starts, [at - 1 for at in [*starts[1:], len(self.table)]], strict=True))


@st.composite
def documents(draw):
    names, width = draw(st.permutations(NAMES)), draw(st.integers(2, 4))
    table = [names[:width]]
    for name in names[width : width + draw(st.integers(1, 5))]:
        values = [draw(figures), *(draw(figures | st.just("")) for _ in range(width - 2))]
        table.append([None if table[1:] and draw(st.booleans()) else name, *draw(st.permutations(values))])
    return Facts([f"The limit of {name} is {draw(figures)} now." for name in names[: draw(st.integers(1, 3))]], table)


def markdown(facts):
    head, *rows = facts.filled
    table = "\n".join(f"| {' | '.join(row)} |" for row in [head, ["-"] * len(head), *rows])
    return "\n\n".join([*facts.sentences, table])


def mdx(facts):
    inside = "\n".join(f"    {line}" for line in markdown(facts).split("\n"))
    return f"import Tabs from '@theme/Tabs';\n\n<Tabs>\n  <TabItem value=\"a\">\n{inside}\n  </TabItem>\n</Tabs>"


def notebook(facts):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": markdown(facts).splitlines(keepends=True)}]})


def rst(facts):
    rows = "\n".join("   * - " + "\n     - ".join(row) for row in facts.filled)
    return "\n\n".join([*facts.sentences, f".. list-table::\n   :header-rows: 1\n\n{rows}"])


def html(facts):
    ends = facts.merges()
    rows = (
        (f"<td rowspan={ends[at] - at + 1}>{escape(first)}" if first else "")
        + "".join(f"<td>{escape(x)}" for x in rest)
        for at, (first, *rest) in enumerate(facts.table)
    )
    return "".join(f"<p>{escape(each)}" for each in facts.sentences) + f"<table><tr>{'<tr>'.join(rows)}</table>"


def delimited(delimiter):
    def write(facts):
        csv.writer(text := StringIO(), delimiter=delimiter).writerows([*zip(facts.sentences), [], *facts.filled])
        return text.getvalue().encode("cp1252")

    return write


def word(facts):
    merge = {True: '<w:vMerge w:val="restart"/>', False: "<w:vMerge/>"}
    rows = ([(first or "", merge[bool(first)]), *rest] for first, *rest in facts.table)
    return files.docx(*map(files.paragraph, facts.sentences), files.word_table(*rows))


def workbook(facts):
    def merge(sheet):
        top = len(facts.sentences) + 2
        for first, last in facts.merges().items():
            sheet.merge_cells(f"A{top + first}:A{top + last}")

    return files.xlsx([*zip(facts.sentences), [], *facts.table], merge)


def slides(facts):
    def draw(slide):
        slide.placeholders[1].text = "\n".join(facts.sentences)
        table = files.slide_table(slide, [[cell or "" for cell in row] for row in facts.table])
        for first, last in facts.merges().items():
            if last > first:
                table.cell(first, 0).merge(table.cell(last, 0))

    return files.pptx(("Limits", draw))


def pdf(facts):
    return files.pdf(files.text_lines(*facts.sentences) + files.text_grid(*facts.filled, y=600))


WRITERS = {
    **dict.fromkeys([".md", ".markdown", ".txt"], markdown),
    **dict.fromkeys([".html", ".htm"], html),
    ".mdx": mdx,
    ".ipynb": notebook,
    ".rst": rst,
    ".csv": delimited(","),
    ".tsv": delimited("\t"),
    ".docx": word,
    ".xlsx": workbook,
    ".pptx": slides,
    ".pdf": pdf,
}


def as_read(markdown):
    return "".join(token.content for token in MarkdownIt().parseInline(markdown)[0].children if token.type == "text")


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(facts=documents())
def test_each_figure_stays_beside_its_label(suffix, facts):
    written = WRITERS[suffix](facts)

    document = convert(written.encode() if isinstance(written, str) else written, f"limits{suffix}")

    found = [block for piece in split(document) for block in blocks(piece.text)]
    prose = " ".join(as_read(block.text) for block in found if block.kind is not Kind.TABLE)
    assert [sentence for sentence in facts.sentences if sentence not in prose] == []
    assert [
        list(map(as_read, row)) for block in found if block.kind is Kind.TABLE for row in block.rows
    ] == facts.filled
