from datetime import date, time, timedelta

import pytest
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.files import docx, item, paragraph, pptx, run, slide_table, word_table, xlsx

LEVELS = "".join(
    f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
    for at, (kind, text) in enumerate([("decimal", "%1."), ("lowerLetter", "%1(%2)"), ("bullet", "o")])
)
NUMBERING = (
    f'<w:abstractNum w:abstractNumId="0">{LEVELS}</w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)
STYLES = (
    '<w:style w:type="character" w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Clause"><w:name w:val="Clause"/>'
    '<w:pPr><w:outlineLvl w:val="1"/><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
)
MATH = '<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math">{}</oMath>'
POWER = "<sSup><sSupPr/><e><r><t>10</t></r></e><sup><r><t>6</t></r></sup></sSup>"
PLANS = "| Plan | Level | Hours |\n| --- | --- | --- |\n| Gold | High | 1 |\n| Gold | Low | 6 |"


def test_word_lists_have_the_numbers_that_word_shows(read):
    body = [item("A"), item("a", level=1), item("dot", level=2), item("b", level=1), item("B"), paragraph("Wait.")]
    body += [item("C"), paragraph("Again:"), item("A", of=2), item("B", of=2)]

    assert read("a.docx", docx(*body, numbering=NUMBERING)) == (
        "1. A\n   - 1(a) a\n     - dot\n   - 1(b) b\n2. B\n\nWait.\n\n3. C\n\nAgain:\n\n1. A\n2. B"
    )


def test_a_heading_takes_its_level_and_number_from_its_style(read):
    body = [paragraph("Scope", style="Clause"), paragraph("Fees", style="Clause")]

    assert read("a.docx", docx(*body, numbering=NUMBERING, styles=STYLES)) == "## 1. Scope\n\n## 2. Fees"


@pytest.mark.parametrize(
    ("runs", "meant"),
    [
        ([run("9", "<w:strike/>"), run("8", "<w:dstrike/>"), run("5", '<w:strike w:val="0"/>')], "Fee 5"),
        ([run("9", "<w:vanish/>"), run("8", '<w:rStyle w:val="Secret"/>'), "5"], "Fee 5"),
        (["<w:del><w:r><w:delText>9</w:delText></w:r></w:del>", f"<w:ins>{run('5')}</w:ins>"], "Fee 5"),
        ([f"<w:moveFrom>{run('9')}</w:moveFrom>", f"<w:moveTo>{run('5')}</w:moveTo>"], "Fee 5"),
        (["25", run("1", '<w:vertAlign w:val="superscript"/>')], "Fee 25¹"),
        ([f'<w:fldSimple w:instr="DOCPROPERTY Fee">{run("5")}</w:fldSimple>'], "Fee 5"),
        (["1", "<w:r><w:cr/></w:r>", "2", "<w:r><w:ptab/></w:r>", "3"], "Fee 1\n2 3"),
        ([f"<w:r><w:ruby><w:rt>{run('ご')}</w:rt><w:rubyBase>{run('五')}</w:rubyBase></w:ruby></w:r>"], "Fee 五"),
        ([f"<w:ins>{MATH.format(POWER)}</w:ins>", f"<w:del>{MATH.format(POWER)}</w:del>"], "Fee 10⁶"),
        ([f"<w:ins>{MATH.format('<rad><deg/><e><r><t>9</t></r></e></rad>')}</w:ins>"], "Fee [Not included: a formula]"),
        (["10", run("6", '<w:position w:val="6"/>')], "Fee 10⁶"),
        (["25", '<w:r><w:footnoteReference w:id="2"/></w:r>'], "Fee 25 [1]\n\n> **Note 1:** Not abroad."),
    ],
)
def test_word_text_reads_as_it_is_shown(read, runs, meant):
    footnotes = f'<w:footnote w:id="2">{paragraph("Not abroad.")}</w:footnote>'

    assert read("a.docx", docx(paragraph("Fee ", *runs), styles=STYLES, footnotes=footnotes)) == meant


@pytest.mark.parametrize(
    "banner",
    [
        [("Support", '<w:gridSpan w:val="3"/>')],
        [("Support", '<w:hMerge w:val="restart"/>'), ("", "<w:hMerge/>"), ("", "<w:hMerge/>")],
    ],
)
def test_merged_word_cells_keep_each_value_in_its_column(read, banner):
    table = word_table(
        banner,
        ["Plan", "Level", "Hours"],
        [("Gold", '<w:vMerge w:val="restart"/>'), "High", "1"],
        [("", "<w:vMerge/>"), "Low", "6"],
    )

    assert read("a.docx", docx(table)) == f"Support\n\n{PLANS}"


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.15, "0%", "15%"),
        (0.0725, "0.0%", "7.3%"),
        (1234.5, '#,##0.00\\ "€"', "1,234.50 €"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1,234.50"),
        (40, "[$£-809]#,##0", "£40"),
        (0.1 + 0.2, "General", "0.3"),
        (1200, "General", "1200"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (501, "00000", "00501"),
        (5550123, "000-0000", "555-0123"),
        (1.5, "# ?/?", "1.5"),
        (1234567, "0.00E+00", "1234567"),
        (date(2027, 2, 1), "mm-dd-yy", "2027-02-01"),
        (time(7, 30), "h:mm", "07:30"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(read, value, pattern, shown):
    book = xlsx([["Item", "Value"], ["A", value]], lambda sheet: setattr(sheet["B2"], "number_format", pattern))

    assert read("a.xlsx", book).endswith(f"| A | {shown} |")


def test_a_sheet_loses_what_is_hidden_or_struck_and_keeps_its_merges(read):
    def adjust(sheet):
        sheet.merge_cells("A1:D1")
        sheet.merge_cells("A4:A5")
        sheet.column_dimensions["C"].hidden = sheet.row_dimensions[6].hidden = True
        for cell in sheet[7]:
            cell.font = Font(strike=True)
        sheet["Z900000"].font = Font(bold=True)
        secret = sheet.parent.create_sheet("Salaries")
        secret["A1"], secret.sheet_state = "Secret", "hidden"

    rows = [["Support"], [], ["Plan", "Level", "Cost", "Hours"], ["Gold", "High", 70, 1], [None, "Low", 80, 6]]

    assert read("a.xlsx", xlsx([*rows, ["Tin", "Any", 1, 2], ["Lead", "Any", 3, 4]], adjust)) == f"Support\n\n{PLANS}"


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Plan,Level,Hours\nGold,High,1\nGold,Low,6\n", "", ""),
        (
            "Made,2027-01-05\nOwner:,Ops\nPlan,Level,Hours\nGold,High,1\nGold,Low,6",
            "Made; 2027-01-05\n\nOwner: Ops\n\n",
            "",
        ),
        ("Plan,Level,Hours\n\x1b[32mGold\x1b[0m,High,1\nGold,Low,6", "", ""),
        ("sep=;\r\nPlan;Level;Hours\r\nGold;High;1\r\nGold;Low;6", "", ""),
        ('Plan\tLevel\tHours\t\n"Gold"\tHigh\t1\t\n\n\t\t\t\nGold\tLow\t6\t\n', "", ""),
        ("Support,,\n,,\nPlan, Level, Hours\nGold, High, 1\nGold, Low, 6\n\nAsk Ops.", "Support\n\n", "\n\nAsk Ops."),
        (
            "Plan,Level,Hours\nGold,High,1\nGold,Low,6\n\nRoom,Seats\nOak,4",
            "",
            "\n\n| Room | Seats |\n| --- | --- |\n| Oak | 4 |",
        ),
    ],
)
def test_a_csv_file_as_people_save_it_reads_like_a_clean_one(read, text, before, after):
    assert read("a.csv", text) == before + PLANS + after


def test_a_name_over_several_columns_goes_to_each(read):
    assert read("a.csv", ",Gold,,Free,\nLevel,Reply,Fix,Reply,Fix\nHigh,1,2,3,4").startswith(
        "| Level | Gold Reply | Gold Fix | Free Reply | Free Fix |\n"
    )


def test_a_decimal_comma_is_no_delimiter(read):
    assert (
        read("a.csv", "Item, size;Fee\nA;1,50\nB;007")
        == "| Item, size | Fee |\n| --- | --- |\n| A | 1,50 |\n| B | 007 |"
    )


def test_slides_give_what_they_show(read):
    def steps(slide):
        frame = slide.placeholders[1].text_frame
        for at, (text, marks) in enumerate([("Old", {"strike": "sngStrike"}), ("6", {"baseline": "30000"})]):
            line = frame.add_paragraph() if at else frame.paragraphs[0]
            line.text = "Take 10"
            (added := line.add_run()).text = text
            added.font._element.attrib.update(marks)
            marks = line._p.get_or_add_pPr()
            marks.append(marks.makeelement(marks.tag.replace("pPr", "buAutoNum"), type="arabicPeriod", startAt="3"))
        slide.notes_slide.notes_text_frame.text = "Say why."

    def table(slide):
        made = slide_table(slide, [["Plan", "Level", "Hours"], ["Gold", "High", "1"], ["", "Low", "6"]])
        made.cell(1, 0).merge(made.cell(2, 0))

    def chart(slide):
        data = CategoryChartData(number_format="0%")
        data.categories = ["Q1"]
        data.add_series("Churn", [0.07])
        slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 10**6, 10**6, data)

    deck = pptx(
        ("Steps", steps), ("Hidden", lambda slide: slide.element.set("show", "0")), ("Plans", table), ("", chart)
    )

    assert read("a.pptx", deck) == (
        "## Steps\n\n3. Take 10\n4. Take 10⁶\n\n> **Speaker's notes:** Say why.\n\n"
        f"## Plans\n\n{PLANS}\n\n## Slide 4\n\n|  | Churn |\n| --- | --- |\n| Q1 | 7% |"
    )
