import pytest

from coverage.delivery import delivery
from coverage.models import Thread
from murph_site.access import tokens
from murph_site.models import Token


def test_tokens_are_hashed_scoped_and_revocable(murph):
    secret = tokens.create("reader", ["read"], by="tests")
    assert secret not in str(Token.objects.values())
    assert murph.call("GET", "/runs", token=secret).status_code == 200
    assert murph.call("POST", "/sessions/1/stop", token=secret).status_code == 403

    tokens.revoke("reader", by="tests")

    assert murph.call("GET", "/runs", token=secret).status_code == 401


@pytest.mark.parametrize(
    ("changes", "detail"),
    [
        ({"profile": "grounde"}, "Did you mean 'grounded'?"),
        ({"workspace": "slack"}, "is not a workspace"),
        ({"ends_at": "2001-01-01T00:00:00Z"}, "in the past"),
        ({"ends_at": "2099-01-01T09:00:00"}, "timezone"),
        ({"chanels": ["help"]}, "chanels"),
    ],
)
def test_a_bad_session_is_refused_with_its_cause(murph, changes, detail):
    response = murph.call("POST", "/sessions", {"workspace": "web", "ends_at": "2099-01-01T09:00:00Z"} | changes)

    assert response.status_code == 422
    assert detail in str(response.json()["detail"])


@pytest.mark.parametrize(("size", "status"), [(40_000, 202), (40_001, 422), (3_000_000, 413)])
def test_the_size_of_a_message_is_limited(murph, size, status):
    message = {"id": "1", "channel": "help", "actor": "asker", "text": "x" * size}

    assert murph.call("POST", "/messages", message).status_code == status


@pytest.mark.parametrize("text", ["", "nul \0 here", "???", "a." * 20_000])
def test_odd_text_still_gets_an_outcome(murph, text):
    murph.cover(profile="yolo")

    assert murph.ask(text).outcome in ("abstained", "queued")


def test_a_notice_for_one_person_is_marked_in_the_thread(murph):
    asked = murph.say("Hello", actor="ana", mention=False)
    delivery.post_note(Thread.objects.get(), "For you alone.", private_to="ana")
    murph.settle()

    thread = murph.ok("GET", f"/messages?channel=help&thread={asked['id']}")["items"]

    assert [each["private_to"] for each in thread] == [None, "ana"]
