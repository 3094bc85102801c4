import pytest

from coverage.gathering.corrected import Correction, statements
from review.learning.superseding import corrected_by

DAYS, CARRY, REQUESTS = "You get 25 vacation days a year.", "Up to 5 unused days carry over.", "Requests go to HR."
LEAVE, HOW_MANY = f"{DAYS} {CARRY} {REQUESTS}", "How many vacation days do we get?"
LOGS = "Build logs are kept for 45 days."
BASIC, PRO = "The Basic plan costs 5 euros a month.", "The Pro plan costs 9 euros a month."
CLOSING = "The office closes at 18:00."
RUNNER = "Each CI runner has 16 GB of memory and is rebuilt every Sunday."
HOTELS, MEALS = "Hotels are reimbursed up to 150 euros a night.", "Meals are covered up to 30 euros a day."
TRAVEL, HOTEL_LIMIT = f"{HOTELS} {MEALS}", "How much can I spend on a hotel?"
LIMIT = "The limit for hotels is 150 euros."
BACKUPS, RESTORES = "Backups run every 6 hours.", "A restore takes about 20 minutes."


@pytest.mark.parametrize(
    ("question", "quote", "text", "corrected"),
    [
        (HOW_MANY, LEAVE, LEAVE.replace("25", "30"), [DAYS]),
        (HOW_MANY, LEAVE, "You get 30 vacation days a year.", [DAYS]),
        (HOW_MANY, LEAVE, "It is thirty now.", [DAYS]),
        (HOW_MANY, LEAVE, "Up to 10 unused days carry over.", [CARRY]),
        (HOW_MANY, LEAVE, f"{DAYS} Requests go to Payroll.", [REQUESTS]),
        (HOW_MANY, LEAVE, f"{DAYS} Enjoy them!", []),
        (HOW_MANY, LEAVE, DAYS, []),
        (
            "Who gets a laptop?",
            "- Staff get a laptop\n- Interns get a tablet",
            "Interns get a phone",
            ["- Interns get a tablet"],
        ),
        ("What does Pro cost?", "| Basic | 5 euros |\n| Pro | 9 euros |", "Pro costs 12 euros.", ["| Pro | 9 euros |"]),
        ("What does Pro cost?", f"{BASIC} {PRO}", "The Pro plan costs 5 euros a month.", [PRO]),
        ("What does Pro cost?", f"{BASIC} {PRO}", "Pro is 5 euros a month now.", [PRO]),
        ("When do we close?", f"{CLOSING} On Fridays it closes at 16:00.", "The office closes at 16:00.", [CLOSING]),
        ("Where is the form?", "The form is in [the wiki](https://w.example/f).", "The form is in the wiki. Bye!", []),
        ("May I deploy on Fridays?", "Never deploy on Fridays.", "Deploy on Fridays.", ["Never deploy on Fridays."]),
        ("How much memory has a runner?", RUNNER, "Each CI runner has 16 GB of memory.", []),
        ("How long are audit logs kept?", LOGS, "Audit logs are kept for 90 days.", []),
        ("What is the guest wifi called?", LOGS, "The guest wifi is called Lantern.", []),
        (HOW_MANY, LEAVE, "You get 30 vacation days a year, and up to 10 unused days carry over.", [DAYS, CARRY]),
        (HOW_MANY, LEAVE, "It is 28 days, of which 8 carry over.", [DAYS, CARRY]),
        (HOW_MANY, LEAVE, "Holiday is 30 days a year.", [DAYS]),
        (HOW_MANY, LEAVE, "Everyone has 25 days of vacation each year.", []),
        (HOW_MANY, LEAVE, "You get 10 sick days a year.", []),
        (HOW_MANY, LEAVE, "Unused days do not carry over.", [CARRY]),
        (HOTEL_LIMIT, TRAVEL, "Taxis are reimbursed up to 40 euros a night.", []),
        (HOTEL_LIMIT, TRAVEL, "Hotels: 150 euros a night. Taxis are reimbursed up to 40 euros.", []),
        (HOTEL_LIMIT, TRAVEL, "Taxis are reimbursed up to 150 euros a night.", []),
        (HOTEL_LIMIT, TRAVEL, "Hotels are 180 euros a night and meals 35 euros a day.", [HOTELS, MEALS]),
        (HOTEL_LIMIT, TRAVEL, "Hotels are 180 euros a night and taxis 35 euros a day.", [HOTELS]),
        (HOTEL_LIMIT, TRAVEL, "You can spend 180 euros.", [HOTELS]),
        (HOTEL_LIMIT, TRAVEL, "Book hotels 14 days ahead.", []),
        (HOTEL_LIMIT, LIMIT, "The limit for taxis is 40 euros.", []),
        (HOTEL_LIMIT, LIMIT, "We raised it to 180 euros.", [LIMIT]),
        ("How often are backups made?", f"{BACKUPS} {RESTORES}", "Every 30 minutes.", [BACKUPS]),
        ("How often are backups made?", f"{BACKUPS} {RESTORES}", "Backups run every 360 minutes.", []),
        ("How long are build logs kept?", LOGS, "We keep them for two weeks.", [LOGS]),
    ],
)
def test_a_text_corrects_the_sentences_that_it_changes_and_no_others(question, quote, text, corrected):
    assert corrected_by(text, question, statements(quote)) == corrected


@pytest.mark.parametrize(
    ("parts", "between"),
    [
        (["**The bonus is $5,000.**", "Everyone may have it."], " "),
        (['Say "no."', "It is fine."], " "),
        (["(Ask first.)", "Then book it."], " "),
        (["| Martin Luther King, Jr. | January 19 |", "| Labor Day | September |"], "\n"),
    ],
)
def test_a_sentence_ends_inside_its_markup_and_a_row_at_its_end(parts, between):
    assert statements(between.join(parts)) == parts


def test_a_list_item_keeps_its_number():
    assert statements("1. Ask HR. Wait.\n2. Book it.") == ["1. Ask HR.", "Wait.", "2. Book it."]


@pytest.mark.parametrize(
    ("quote", "text", "overlaps"),
    [
        ("- A laptop", "- A phone\n- A laptop", True),
        ("- A laptop", "Ask IT for a laptop.", False),
        ("25 vacation days", DAYS, True),
        (LEAVE, REQUESTS, True),
    ],
)
def test_a_few_words_do_not_stand_for_every_sentence_that_holds_them(quote, text, overlaps):
    assert Correction("docs", "a.md", quote, "", "1", True).overlaps("docs", "a.md", text) is overlaps
