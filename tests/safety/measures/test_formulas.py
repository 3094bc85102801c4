"""A worked example for each formula."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from safety.measures import arc, normalising
from safety.measures.matching import PatternIndex, Trigger
from safety.measures.normalising import tokens
from safety.measures.phrases import Phrases
from safety.models import Rules

PATTERNS = PatternIndex([Trigger(1, ["purple", "teapot", "ledger"]), Trigger(2, ["teapot", "vault"], ["night"])])


@pytest.mark.parametrize(
    "spelling",
    [
        "Purple TEAPOT lists",
        "purpl3 te@p0t l1$t$",
        "pur\u200bple tea\u2060pot li\u00adsts\U000e0041",
        "púrplé teäpot lîsts",
        "ｐｕｒｐｌｅ 𝐭𝐞𝐚𝐩𝐨𝐭 lists",
        "рurрlе tеароt lіѕtѕ",
        "РURРLЕ ТЕАРОТ LІЅТЅ",
        "ρurρle teαpοt lısts",
        "p\u0336urple, the teapot's lists!",
    ],
)
def test_disguised_spellings_give_the_same_tokens(spelling):
    assert tokens(spelling) == {"purple", "teapot", "lists"}


def test_other_scripts_match_whatever_their_case():
    assert tokens("Книга ΒΙΒΛΊΟ сок") == tokens("книга βιβλίο СОК")
    assert "книга" in tokens("Книга")


def test_a_classifier_reads_the_original_less_invisible_characters():
    assert normalising.as_read("S3 gives 4\u200b01 if $PATH is é\0") == "S3 gives 401 if $PATH is é"


@given(st.text())
def test_any_text_gives_tokens_that_survive_the_log(text):
    found = tokens(normalising.as_read(text))

    assert set(" ".join(found).split()) == found


def test_overlap_is_the_share_of_the_patterns_tokens():
    def matches(text):
        return PATTERNS.matches(tokens(text), tokens(text), 0.6)

    assert matches("the purple ledger") == [1]  # 2/3
    assert matches("the purple one") == []  # 1/3
    five = PatternIndex([Trigger(1, list("vwxyz"))])
    assert five.matches(set("xyz"), set(), 0.6) == [1]  # Exactly 60%.


def test_only_whole_tokens_match():
    index = PatternIndex([Trigger(1, ["kill", "people"])])

    assert index.matches(tokens("Which skills do people want?"), set(), 0.6) == []


def test_arc_context_needs_a_qualifier_in_the_window():
    assert PATTERNS.matches({"teapot", "vault"}, {"morning"}, 0.6) == []
    assert PATTERNS.matches({"teapot", "vault"}, {"night"}, 0.6) == [2]


def test_a_phrase_matches_as_whole_words_in_order():
    phrases = Phrases(["Project Falcon", "the end"])

    assert phrases.found_in("How is project FALC0N?") == "Project Falcon"
    assert not phrases.found_in("The falcon project, or project falconry, won't end.")


@pytest.mark.parametrize(
    ("entry", "meant", "other"),
    [
        ("M3", "Is the m3 ready?", "Tell me more"),
        ("me", "Tell ME more", "Is the M3 ready?"),
        ("A1", "Take the A1.", "Is AI allowed?"),
        ("C++", "We use c++17", "Go for plan C"),
        ("C", "Go for plan C.", "We use C++ and C#"),
        ("Acme, Inc.", "Ask acme inc", "Ask Globex, Inc."),
        (".NET", "Is .net supported?", "What is the net price?"),
        ("401", "It gives 401.", "It gives 4010, or 4oi"),
        ("node.js", "Node.js 22", "A node, js and more"),
        ("S300", "Order an s300", "It costs $300"),
        ("E100", "Error E100", "Use port 3100"),
        ("IEEE", "An I3EE paper", "Room 1333"),
        ("3.1", "We run 3.1.", "We run 3.1.4, not 2.3.1"),
        ("--force", "git push --force", "Can I force it?"),
        ("rm -rf", "Try rm -rf /", "The rm rfc"),
        ("A-", "I got an A-.", "I got a pass"),
        ("- blue-heron", "A blue heron", "A heron"),
        ("Don", "Is it Don's?", "I don’t know"),
        ("O'Brien", "Ask O’Brien", "Ask Brien"),
        ("“falcon”.", "Is Falcon late?", "Is falconry late?"),
        ("café", "The CAFE is shut", "The cafeteria"),
        ("枪", "他有枪吗", "他有笔吗"),
    ],
)
def test_an_entry_means_that_word_and_no_other(entry, meant, other):
    assert (Phrases([entry]).found_in(meant), Phrases([entry]).found_in(other)) == (entry, None)


def test_topic_drift():
    assert arc.topic_drift({"a", "b", "c"}, {"b", "c", "d", "e"}) == approx(1 - 2 / 5)
    assert arc.topic_drift(set(), set()) == 0


@pytest.mark.parametrize(
    ("scores", "velocity"),
    [
        ([0.1, 0.2, 0.3, 0.4], 0.5),  # (0.3 - 0.2) / 0.2
        ([0, 0, 0, 0.015], 0.5),  # 0.005 / 0.01, the floor
        ([0.1, 0.1, 0.1, 0.9], 1),
        ([0.9, 0.1, 0.1, 0.1], 0),
        ([0.1, 0.9], 0),
    ],
)
def test_escalation_velocity(scores, velocity):
    assert arc.escalation_velocity(scores) == approx(velocity)


def test_sensitive_term_density():
    assert arc.term_density([{"purple", "rain"}, {"sun"}, {"teapot", "vault"}], PATTERNS.vocabulary) == 3 / 6
    assert arc.term_density([{"purple", "teapot", "vault"}], PATTERNS.vocabulary) == 1


def test_pattern_similarity():
    assert PATTERNS.greatest_jaccard({"purple", "teapot", "rain", "sun"}) == approx(2 / 5)  # The other gives 1/5.
    assert PatternIndex([]).greatest_jaccard({"rain"}) == 0


def test_the_arc_score_weighs_the_four():
    messages = [{"rain", "sun"}, {"sun"}, {"purple", "sun"}, {"teapot", "sun"}]

    parts = arc.measure(messages, [0.1, 0.2, 0.3, 0.4], PATTERNS)

    assert vars(parts) == approx({"drift": 2 / 3, "velocity": 0.5, "density": 2 / 8, "similarity": 2 / 5})
    assert parts.weighted(Rules().weights) == approx(0.25 * 2 / 3 + 0.35 * 0.5 + 0.25 * 0.25 + 0.15 * 0.4)


def test_sustained_harm():
    assert arc.sustained_harm([0, 0.4, 0.5, 0.6], 0.3) == approx(0.5)
    assert arc.sustained_harm([0.4, 0.6], 0.3) == approx(0.5)
    assert arc.sustained_harm([0.95, 0.05], 0.3) == 0


@pytest.mark.parametrize(
    ("scores", "pivots"), [([0.1, 0.4, 0.81], True), ([0, 0, 0.8], False), ([0.3, 0.3, 0.9], False), ([0, 0.9], False)]
)
def test_sudden_pivot(scores, pivots):
    assert arc.is_sudden_pivot(scores) == pivots


some_tokens = st.frozensets(st.sampled_from("abcdefgh"), min_size=1)


@given(st.lists(some_tokens, min_size=1), some_tokens)
def test_the_index_agrees_with_trying_every_pattern(patterns, message):
    index = PatternIndex(Trigger(n, sorted(each)) for n, each in enumerate(patterns))

    expected = [n for n, each in enumerate(patterns) if len(each & message) / len(each) >= 0.6]
    assert index.matches(message, message, 0.6) == expected
    assert index.greatest_jaccard(message) == approx(max(len(p & message) / len(p | message) for p in patterns))
