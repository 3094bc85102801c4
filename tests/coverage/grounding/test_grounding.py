import pytest

from coverage.drafting.draft import Draft
from coverage.grounding.checks import ground
from integrations.sources.base import Evidence
from tests.fakes.anthropic import draft

QUOTE = "Ask Priya to raise the limit to 1,500 on Tuesday, with `quota set`, at https://wiki.example/quota."
EVIDENCE = [Evidence("handbook", "quota.md", "Quotas", f"Some teams need more.\n{QUOTE}")]


def problems(text, quote=QUOTE):
    return ground(Draft(**draft(text, quote)), EVIDENCE, "How do I get more?").strictly().problems


@pytest.mark.parametrize(
    "text",
    [QUOTE, "Ask Priya to raise the limit to 1500.", "1. Ask Priya\n2. Raise the limit with `quota set`"],
)
def test_a_faithful_reply_passes(text):
    assert problems(text) == []


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("1,500", "5,100"),
        ("1,500", "500"),
        ("1,500", "ninety"),
        ("Priya", "Marta"),
        ("Tuesday", "Friday"),
        ("quota set", "quota reset"),
        ("wiki.example/quota", "evil.example/quota"),
        ("https://wiki.example/quota", "evil.example"),
    ],
)
def test_a_changed_specific_is_caught(true, false):
    assert false.lower() in problems(QUOTE.replace(true, false))[0].lower()


@pytest.mark.parametrize("quote", ["Nobody may raise the limit.", "sk Priya to raise the limit", "the", " "])
def test_a_quote_must_be_whole_words_of_the_evidence(quote):
    assert "No source holds" in problems(QUOTE, quote)[0]


def test_a_sentence_with_no_claim_is_caught():
    extra = Draft(**draft(QUOTE, QUOTE) | {"text": f"{QUOTE} Older projects get deleted automatically."})

    assert "No claim covers" in ground(extra, EVIDENCE, "").strictly().problems[0]


def problems_with(text, quote, passage=None):
    return (
        ground(Draft(**draft(text, quote)), [Evidence("handbook", "a.md", "", passage or quote)], "")
        .strictly()
        .problems
    )


@pytest.mark.parametrize(
    ("quote", "text", "held"),
    [
        ("Staging data is backed up every night.", "Staging data isn’t backed up every night.", True),
        ("Staging data is not encrypted at rest.", "Staging data is encrypted at rest.", True),
        ("Old branches can no longer be restored.", "Old branches can be restored.", True),
        ("Staging data is not encrypted at rest.", "No, staging data isn't encrypted.", False),
        ("Logs are kept for a week, and are not encrypted.", "Logs are kept for a week.", False),
        ("Logs are kept for a week.", "No, logs are kept for a week.", False),
    ],
)
def test_a_claim_may_not_reverse_its_quote(quote, text, held):
    assert bool(problems_with(text, quote)) == held


def test_an_invented_sentence_cannot_hide_inside_a_faithful_claim():
    assert "shares few words" in problems(f"{QUOTE} Older projects get deleted.")[0]


@pytest.mark.parametrize(
    "quote", [r"Use version 2\.11 of [the client](client.md)\.", "Use version 2.11 of the client."]
)
def test_an_exporters_markup_need_not_be_copied(quote):
    passage = r"Use version 2\.11 of [the client](client.md)\."

    assert problems_with("Use version 2.11 of the client.", quote, passage) == []
    assert problems_with("Use version 2.12 of the client.", quote, passage)


def test_a_name_with_a_digit_is_checked_whole():
    quote = "Builds run on EC2 with IPv6."

    assert problems_with(quote, quote) == []
    assert problems_with("Builds run on EC2 with IPv4.", quote)


@pytest.mark.parametrize(
    ("passage", "quote", "held"),
    [
        ("Refunds take 3.5 days to arrive.", "5 days to arrive", True),
        ("The upload limit is 1,500 files.", "The upload limit is 1", True),
        ("The upload limit is 1. Ask for more.", "The upload limit is 1", False),
        ("**Never** restart the primary database.", "restart the primary database", True),
        ("You can't be\nadded to the billing group.", "added to the billing group", True),
        ("If not, restart the primary database.", "restart the primary database", False),
        ("- Downtime: none\n- Restart the primary database", "Restart the primary database", False),
        ("Downtime: none\n\nRestart the primary database.", "Restart the primary database.", False),
    ],
)
def test_a_quote_may_not_be_cut_so_that_it_says_something_else(passage, quote, held):
    assert bool(problems_with(quote, quote, passage)) == held
