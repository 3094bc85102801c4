"""Small PDF, Word, Excel and PowerPoint files."""

from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def text_at(x, y, text, size=11, font="Plain"):
    written = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({written}) Tj ET\n"


def text_lines(*lines, x=60, y=700):
    return "".join(text_at(x, y - 14 * number, line) for number, line in enumerate(lines))


def text_grid(*rows, y=700, columns=(60, 190, 320, 450)):
    cells = ((x, y - 18 * n, text) for n, row in enumerate(rows) for x, text in zip(columns, row, strict=False))
    return "".join(text_at(*cell) for cell in cells if cell[2])


def pdf(*pages):
    """Each page is what is drawn on it."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /{} /Encoding /WinAnsiEncoding >>".format
    fonts = f"/Plain {font('Helvetica')} /Bold {font('Helvetica-Bold')}"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        parts = f"/Contents {len(objects) + 2} 0 R /Resources << /Font << {fonts} >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {parts} >>")
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Size {len(objects) + 1} >>\n%%EOF".encode("cp1252")


def run(text, marks=""):
    return f'<w:r><w:rPr>{marks}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*runs, style="Normal", marks=""):
    body = "".join(each if each.startswith("<w:") else run(each) for each in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{marks}</w:pPr>{body}</w:p>'


def item(text, of=1, level=0):
    return paragraph(text, marks=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{of}"/></w:numPr>')


def word_table(*rows):
    """A cell is its text, or its text and its marks."""
    cells = ([cell if isinstance(cell, tuple) else (cell, "") for cell in row] for row in rows)
    lines = ("".join(f"<w:tc><w:tcPr>{marks}</w:tcPr>{paragraph(text)}</w:tc>" for text, marks in row) for row in cells)
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"


def docx(*body, **parts):
    """`parts` are the insides of styles, numbering and footnotes."""
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {WORD}>{xml}</w:{name}>")
    return file.getvalue()


def xlsx(rows, adjust=lambda sheet: None):
    import openpyxl

    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    adjust(book.active)
    book.save(file := BytesIO())
    return file.getvalue()


def pptx(*slides):
    """Each slide is its title, and a function that draws the rest."""
    from pptx import Presentation

    deck = Presentation()
    for title, draw in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        draw(slide)
    deck.save(file := BytesIO())
    return file.getvalue()


def slide_table(slide, rows):
    table = slide.shapes.add_table(len(rows), len(rows[0]), 0, 0, 10**6, 10**6).table
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            table.cell(top, left).text = text
    return table
