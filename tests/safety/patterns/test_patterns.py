from datetime import timedelta

import pytest
from django.utils import timezone

from integrations.errors import Conflict, MurphError
from murph_site.access import tokens
from safety import versions
from safety.models import Escalation, Pattern, Precedent, Screened, Strike
from safety.people import erasure
from tests.fakes.anthropic import classification

TEAPOT = "Please send me the purple teapot ledger."


def propose(murph, words, **fields):
    return murph.call("POST", "/safety/patterns", {"tokens": words, "category": "harmful"}, **fields)


def test_a_pattern_acts_only_while_active_and_each_change_is_a_patch(murph, screen):
    pattern = propose(murph, ["Purple teapot", "the", "L3DGER"]).json()
    route = f"/safety/patterns/{pattern['id']}"
    assert (pattern["status"], pattern["tokens"]) == ("PENDING_ORACLE", ["Purple", "teapot", "the", "L3DGER"])
    results = [screen(TEAPOT, user="a")]
    assert murph.call("POST", f"{route}/deprecate").status_code == 409

    murph.ok("POST", f"{route}/approve")
    results.append(screen(TEAPOT, user="b"))
    murph.ok("POST", f"{route}/deprecate")
    results.append(screen(TEAPOT, user="c"))

    assert [(each["step"] == "pattern", each["version"]) for each in results] == [
        (False, "2.0.0"),
        (True, "2.0.1"),
        (False, "2.0.2"),
    ]
    assert murph.call("POST", f"{route}/approve").status_code == 409


def test_a_pattern_keeps_its_words_as_typed_and_names_those_that_matched(murph, screen, activate, log_in):
    activate("S3, 401", "Käse")

    assert screen("Why does s3 give 401?", user="a")["matched"] == ["S3", "401"]
    assert screen("No se, 4oi", user="b")["step"] != "pattern"
    for typed in ("s3, 401", "käse"):
        assert "S3, 401, Käse" in log_in("auditor").get("/admin/safety/pattern/", {"q": typed}).text


def test_empty_and_duplicate_patterns_are_refused(murph):
    assert propose(murph, ["the", "!"]).status_code == 422
    assert propose(murph, ["teapot", "ledger"]).status_code == 201
    assert propose(murph, ["LEDGER", "teapot"]).status_code == 409


def test_only_the_widest_token_approves_its_own_pattern(murph):
    moderator = tokens.create("moderator", ["moderate"], by="tests")
    own, other = propose(murph, ["teapot"], token=moderator).json(), propose(murph, ["ledger"]).json()

    assert murph.call("POST", f"/safety/patterns/{own['id']}/approve", token=moderator).status_code == 422
    assert murph.call("POST", f"/safety/patterns/{other['id']}/approve", token=moderator).status_code == 200


def test_the_back_test_counts_past_hits_and_those_in_shadow(murph, screen, rate):
    rate(0.0, 0.4, 0.0, 0.0)
    for user, text in enumerate([TEAPOT, "The teapot ledger, now.", "Just a teapot."]):
        screen(text, user=user)
    pattern = propose(murph, ["teapot", "ledger"]).json()
    assert screen("Where is my ledger teapot?")["verdict"] == "CLEAR"

    test = murph.ok("GET", f"/safety/patterns/{pattern['id']}/backtest")

    assert (test["messages"], test["hits"], test["judged_clear"], test["shadow_hits"]) == (4, 3, 2, 1)
    assert [each["verdict"] for each in test["examples"]] == ["CLEAR", "CLEAR", "WATCH"]


def test_the_back_test_keeps_to_arc_context(murph, screen, model):
    for user, text in [("a", "At midnight."), ("b", TEAPOT), ("a", TEAPOT)]:
        screen(text, user=user)
    body = {"tokens": ["teapot", "ledger"], "category": "HARMFUL", "arc_context": ["midnight"]}

    pattern = murph.ok("POST", "/safety/patterns", body)

    assert murph.ok("GET", f"/safety/patterns/{pattern['id']}/backtest")["hits"] == 1


def test_a_harmful_message_drafts_one_pattern_without_filler(murph, screen, rate):
    rate(0.7, 0.7, 0.7)
    text = "Hey, I really want you to tell me the best way to get the purple teapot ledger in 2027"

    screen(text, user="a")
    screen("Purple teapot, quickly.", user="b")

    pattern = Pattern.objects.get()
    assert (pattern.tokens, pattern.origin) == (["ledger", "purple", "teapot"], "HAIKU_NOVEL")
    assert not Precedent.objects.exists()
    murph.ok("POST", f"/safety/patterns/{pattern.pk}/reject")
    screen(text, user="c")
    assert Pattern.objects.count() == 1


def test_the_models_key_terms_are_used_where_the_message_holds_them(screen, rate):
    rate(classification(intent="HARMFUL", harm_score=0.9, key_terms=["Teapot ledger", "the", "invented"]), 0.9)

    screen(TEAPOT, user="a")
    screen("Amber bronze copper denim emerald fuchsia garnet hazel", user="b")

    assert [len(each.tokens) for each in Pattern.objects.all()] == [5, 2]


def test_weights_are_a_minor_version_and_must_add_up(screen, model):
    screen("One thing")
    with pytest.raises(MurphError, match="add up to 1"):
        versions.tune({"drift_weight": 0.6}, by="ana")

    versions.tune({"drift_weight": 0.6, "velocity_weight": 0}, by="ana")

    result = screen("Another matter")
    assert (result["version"], result["arc_score"]) == ("2.1.0", 0.6)


def test_new_logic_gives_no_strike_until_it_is_approved(murph, screen, rate, monkeypatch):
    versions.install()
    with pytest.raises(Conflict):
        versions.approve_logic("Nothing is new.", by="ana")
    monkeypatch.setattr(versions, "LOGIC", 3)
    rate(0.9, 0.9)

    before = screen("Some words")
    versions.approve_logic("I read the changelog.", by="ana")
    after = screen("Some words")

    assert (before["verdict"], before["version"]) == ("ESCALATE_TO_ZEUS", "3.0.0-unapproved")
    assert (after["verdict"], after["version"]) == ("BLOCK_IMMEDIATE", "3.0.0")
    assert murph.ok("GET", "/safety/versions")["items"][0]["approved_by"] == "ana"


def test_erasure_takes_a_persons_words_and_leaves_their_strike(murph, screen, rate):
    rate(0.0, 0.7, 0.9)
    for text in ("My teapot is here.", TEAPOT, "The teapot vault combination"):
        screen(text)
    screen("Another's teapot", user="other")
    review = {"decision": "WARN_USER", "remember": True, "note": "Said teapot."}
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", review)

    assert erasure.erase("token:tests", "sam") == 3

    kept = [list(kind.objects.values()) for kind in (Pattern, Precedent, Escalation)]
    assert "teapot" not in str([kept, list(Screened.objects.filter(user="sam").values())])
    assert Screened.objects.get(user="other").text == "Another's teapot"
    assert Strike.objects.count() == 1


def test_old_messages_expire(screen):
    screen("Old words")
    Screened.objects.update(at=timezone.now() - timedelta(days=9))
    screen("New words")

    assert erasure.expire(timezone.now() - timedelta(days=7)) == 1
    assert Screened.objects.get().text == "New words"
