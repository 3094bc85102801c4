import pytest
from hypothesis import given
from hypothesis import strategies as st

from integrations.documents.passages import PASSAGE_CHARACTERS, as_searched, split
from integrations.sources.base import Document

SENTENCE = "The volunteers painted the old shed blue last spring."


def pieces(*blocks):
    return split(Document("key", "1", "", "\n\n".join(blocks)))


def filler(paragraphs):
    return [f"{SENTENCE} {SENTENCE}"] * paragraphs


@pytest.mark.parametrize(
    "together",
    [
        ["Anyone may fly business class.", "However, flights under six hours are in economy."],
        ["Anyone may fly business class.", "> **Warning:** only with a director's approval."],
        ["The first carer gets 16 weeks.", "The second carer gets 6 weeks."],
        ["Set these variables:", "```\nexport REGION=eu\n```"],
        ["**Not OK**", "- Alcohol\n- Fines"],
        ["Can guests park?", "Yes, on level 2."],
    ],
)
def test_a_cut_never_falls_between_blocks_that_belong_together(together):
    for before in range(20):
        found = pieces(*filler(before), *together, *filler(20 - before))

        assert len(found) > 1
        assert any("\n\n".join(together) in piece.text for piece in found)


def test_each_part_of_a_long_list_repeats_its_label_and_lead_in():
    opening = "**Not OK**\n\nNever claim for these:"
    items = [f"- Item number {number} of the things that nobody may claim" for number in range(80)]

    found = pieces(opening, "\n".join(items))

    assert len(found) > 2
    assert all(piece.text.startswith(opening) for piece in found)
    assert [line for piece in found for line in piece.text.split("\n") if line.startswith("-")] == items
    assert [(piece.opens, piece.closes) for piece in (found[0], found[-1])] == [(True, False), (False, True)]


def test_a_short_section_keeps_its_subsections():
    leave, pay = pieces("# Book", "## Leave", "You get 25 days.", "### Interns", "You get 10.", "## Pay", "Monthly.")

    assert (leave.heading, leave.text) == ("Book > Leave", "You get 25 days.\n\n### Interns\n\nYou get 10.")
    assert pay.heading == "Book > Pay"


def test_a_rule_keeps_the_exceptions_that_follow_under_their_own_heading():
    [piece] = pieces("# Travel", "## Flights", "Business class is fine.", "## Exceptions", "Not within Europe.")

    assert piece.text.endswith("Not within Europe.")


@pytest.mark.parametrize(
    ("key", "searched"),
    [("offices/new-york.md", "offices > new york > Wifi\nLobby"), ("3f2a9c", "Wifi\nLobby"), ("12.md", "Wifi\nLobby")],
)
def test_a_path_counts_in_the_search_and_an_id_does_not(key, searched):
    assert as_searched(key, "Wifi", "Lobby") == searched


PARTS = [
    *("A fact. ", "It is so:", "**Label**", "\n", "\n\n", "- item\n" * 220, "\n```\n", "> ", "x" * 3000, "字" * 900),
    *("| a | b |\n|---|---|\n", "| 1 | 2 |\n" * 190, f"{SENTENCE} " * 15),
]


@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_passages_fit_a_message_and_lose_nothing(markdown):
    found = pieces(markdown)

    assert all(len(piece.text) <= PASSAGE_CHARACTERS + 10 for piece in found)
    for letter in "xALm2字":
        assert sum(piece.text.count(letter) for piece in found) >= markdown.count(letter)
