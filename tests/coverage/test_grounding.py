import pytest

from coverage.drafting.draft import Draft
from coverage.grounding.checks import ground
from integrations.sources.base import Evidence
from tests.fakes.anthropic import draft

QUOTE = "Ask Priya to raise the limit to 1,500 on Tuesday, with `quota set`, at https://wiki.example/quota."
EVIDENCE = [Evidence("handbook", "quota.md", "Quotas", f"Some teams need more.\n{QUOTE}")]


def problems(text, quote=QUOTE):
    return ground(Draft(**draft(text, quote)), EVIDENCE, "How do I get more?").problems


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
    assert "does not hold" in problems(QUOTE.replace(true, false))[-1]


@pytest.mark.parametrize("quote", ["Nobody may raise the limit.", "sk Priya to raise the limit", "the", " "])
def test_a_quote_must_be_whole_words_of_the_evidence(quote):
    assert "No source holds" in problems(QUOTE, quote)[0]


def test_a_sentence_with_no_claim_is_caught():
    extra = Draft(**draft(QUOTE, QUOTE) | {"text": f"{QUOTE} Older projects get deleted automatically."})

    assert "No claim covers" in ground(extra, EVIDENCE, "").problems[0]
