import pytest

from integrations.documents.model import sections
from tests.support.files import pdf, text_at, text_grid, text_lines

LONG = "Every supplier gets written notice of an audit, and the notice goes to"
HEAD = ("Vehicle", "Rate", "Cap")


@pytest.fixture
def blocks(read):
    def of(*pages):
        return [(block.anchor, block.text) for each in sections(read("a.pdf", pdf(*pages))) for block in each.blocks]

    return of


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("acme-audit-", "archive", "acme-audit-archive"),
        ("acme-", "logs", "acme-logs"),
        ("rooms 10-", "12", "rooms 10-12"),
        ("the sup-", "plier", "the supplier"),
        ("administra-", "tion", "administration"),
    ],
)
def test_a_hyphen_goes_only_from_a_word_that_is_whole_without_it(blocks, end, start, whole):
    assert blocks(text_lines(f"{LONG} {end}", f"{start} today.")) == [("page=1", f"{LONG} {whole} today.")]


def test_a_footer_does_not_enter_the_sentence_that_runs_past_it(blocks):
    footers = [text_at(60, 30, f"Valid until 2029 - page {number} of 2", 8) for number in (1, 2)]

    found = blocks(text_lines(LONG, y=90) + footers[0], text_lines("its owner.", "", "Bring a badge.") + footers[1])

    assert [text for _, text in found] == ["Valid until 2029 - page 1 of 2", f"{LONG} its owner.", "Bring a badge."]
    assert [anchor for anchor, _ in found[1:]] == ["page=1", "page=2"]


def test_a_line_at_the_foot_of_one_page_waits_for_the_end_of_the_paragraph(blocks):
    found = blocks(text_lines(LONG, y=90) + text_at(60, 30, "Printed for Ops", 8), text_lines("its owner."))

    assert [text for _, text in found] == [f"{LONG} its owner.", "Printed for Ops"]


def test_a_table_keeps_empty_cells_and_its_head_over_a_page(blocks):
    found = blocks(text_grid(HEAD, ("Car", "0.30", "90"), ("Bike", "", "5")), text_grid(("Van", "0.40", "120")))

    head = "| Vehicle | Rate | Cap |\n| --- | --- | --- |\n"
    assert found == [
        ("page=1", f"{head}| Car | 0.30 | 90 |\n| Bike |  | 5 |"),
        ("page=2", f"{head}| Van | 0.40 | 120 |"),
    ]


def test_a_cell_may_wrap(blocks):
    cells = [(60, ["Car, own or", "hired"]), (190, ["0.30"]), (320, ["90 a day,", "Fridays 70"])]
    page = text_grid(HEAD) + "".join(text_lines(*lines, x=x, y=680) for x, lines in cells)

    [(_, table)] = blocks(page + text_grid(("Bike", "0.10", "5"), y=646))

    assert table.endswith("| Car, own or hired | 0.30 | 90 a day, Fridays 70 |\n| Bike | 0.10 | 5 |")


def test_values_that_nearly_touch_keep_their_columns(blocks):
    [(_, table)] = blocks(text_grid(HEAD, ("Car", "0.30", "90"), ("Motorbike", "0.20", "50"), columns=(60, 117, 190)))

    assert table.endswith("| Car | 0.30 | 90 |\n| Motorbike | 0.20 | 50 |")


def test_borders_show_which_cells_are_merged(blocks):
    upright = "".join(f"{x} 713 m {x} 659 l S\n" for x in (55, 185, 315, 445))
    level = "".join(f"{x} {y} m 445 {y} l S\n" for x, y in ((55, 713), (55, 695), (185, 677), (55, 659)))

    [(_, table)] = blocks(text_grid(HEAD, ("Car", "0.30", "90"), ("", "0.20", "50")) + upright + level)

    assert table.endswith("| Car | 0.30 | 90 |\n| Car | 0.20 | 50 |")


def test_columns_of_prose_are_read_one_after_the_other(blocks):
    left, right = ([f"the {side} column has line {number} and" for number in range(10)] for side in ("left", "right"))

    assert blocks(text_lines(*left) + text_lines(*right, x=320)) == [("page=1", " ".join(left + right))]


def test_a_raised_mark_and_a_struck_figure_are_no_digits(blocks):
    raised = text_at(60, 700, "At most 25") + text_at(113, 704, "1", 7)
    struck = text_at(60, 600, "Fee 120 150") + "81.5 603.5 m 101 603.5 l S\n"

    assert [text for _, text in blocks(raised + struck)] == ["At most 25¹", "Fee 150"]


def test_larger_and_bold_lines_are_headings(read):
    page = text_at(60, 740, "Audits", 18) + text_at(60, 716, "Notice", font="Bold") + text_lines(f"{LONG} Ops.")

    assert [section.heading for section in sections(read("a.pdf", pdf(page)))] == ["Audits > Notice"]
