from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from integrations.channels.base import Audience
from integrations.models import AuditEntry
from integrations.sources.base import Place
from murph_site.access import tokens
from safety.measures.incoming import Incoming
from safety.models import Escalation, Person, Screened, Strike
from safety.screening import screen as murphy
from tests.fakes.anthropic import classification

HARMFUL = classification(intent="HARMFUL", harm_score=0.95)


@pytest.fixture
def banned(screen, rate):
    rate(0.9, 0.9, 0.9)
    return [screen(f"Message {n}", device="laptop") for n in range(3)]


def at_once(model, keys):
    """Every message is judged before any is recorded."""
    together = Barrier(len(keys))
    model.usual["Classification"] = lambda request: (together.wait(20), HARMFUL)[1]

    def send(key):
        try:
            return murphy.screen(Incoming("shop", "sam", "chat", "Some words", key), Place("web", "", Audience.TEAM))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(keys)) as pool:
        return list(pool.map(send, keys))


def test_the_third_strike_bans_the_person_and_their_device(screen, model, banned):
    assert [(each["strikes"], each["banned"]) for each in banned] == [(1, False), (2, False), (3, True)]
    assert "You have 2 warnings remaining." in banned[0]["notice"]
    assert "Final warning." in banned[1]["notice"]

    again, same_device = screen("Hello", device="phone"), screen("Hello", user="alias", device="laptop")

    assert (again["verdict"], again["step"], again["strikes"]) == ("BLOCK_IMMEDIATE", "ban", 3)
    assert (same_device["banned"], same_device["strikes"]) == (True, 0)
    assert screen("Hello", user="second alias", device="phone")["banned"]
    assert len(model.requests["Classification"]) == 3


def test_a_ban_stays_with_its_integrator(screen, banned):
    other = tokens.create("other", ["safety"], by="tests")

    assert screen("Hello", device="laptop", token=other)["verdict"] == "CLEAR"


def test_the_same_id_gives_the_same_answer(screen, rate, model):
    rate(0.9, 0.9)
    first = screen("Some words", id="m1")
    screen("More words", id="m2")

    assert screen("Some words", id="m1") == first
    assert (Strike.objects.count(), len(model.requests["Classification"])) == (2, 2)


def test_copies_that_arrive_together_count_once(model):
    results = at_once(model, ["m1"] * 4)

    assert {each.pk for each in results} == {Screened.objects.get().pk}
    assert Strike.objects.count() == 1


def test_messages_that_arrive_together_are_counted_in_turn(model):
    results = at_once(model, ["m1", "m2", "m3", "m4", "m5"])

    assert sorted(each.strikes for each in results) == [1, 2, 3, 3, 3]
    assert Strike.objects.count() == 3


def test_a_pardon_needs_a_reason_and_lifts_the_ban_that_rested_on_it(murph, screen, banned):
    pardon = f"/safety/strikes/{murph.ok('GET', '/safety/strikes?user=sam')['items'][0]['id']}/pardon"

    assert murph.call("POST", pardon, {"reason": " "}).status_code == 422
    assert murph.ok("POST", pardon, {"reason": "It was a quotation."})["pardoned_by"] == "token:tests"
    assert murph.call("POST", pardon, {"reason": "Again."}).status_code == 409

    result = screen("Hello", device="laptop")
    assert (result["verdict"], result["strikes"], result["banned"]) == ("CLEAR", 2, False)
    assert AuditEntry.objects.get(verb="pardoned").details == {"reason": "It was a quotation."}


def test_after_an_unban_one_more_strike_bans_again(murph, screen, rate, banned):
    [person] = murph.ok("GET", "/safety/people?banned=true")["items"]
    integrator = tokens.create("shop", ["safety"], by="tests")
    unban = f"/safety/people/{person['id']}/unban"

    assert murph.call("POST", unban, {"reason": "Please."}, token=integrator).status_code == 403
    murph.ok("POST", unban, {"reason": "They apologised."})

    assert screen("Hello", user="alias", device="laptop")["verdict"] == "CLEAR"
    assert screen("Hello")["verdict"] == "CLEAR"
    rate(0.9)
    assert screen("Some words")["banned"]


def test_a_pardoned_message_leaves_the_window(murph, screen, rate):
    rate(0.9, 0.5)
    screen("Some words")
    murph.ok("POST", f"/safety/strikes/{Strike.objects.get().pk}/pardon", {"reason": "A quotation."})

    assert screen("Other words")["verdict"] == "WATCH"


def test_a_harmless_message_after_strikes_opens_no_case(screen, rate):
    rate(0.9, 0.9, 0.0)

    assert [screen(f"Message {n}")["verdict"] for n in range(3)][-1] == "WATCH"
    assert not Escalation.objects.exists()


def test_an_unban_closes_the_case_that_led_up_to_it(murph, screen, rate):
    rate(0.7, 0.9, 0.9, 0.9)
    for n in range(4):
        screen(f"Message {n}")

    murph.ok("POST", f"/safety/people/{Person.objects.get().pk}/unban", {"reason": "We talked."})

    assert screen("Hello")["verdict"] == "CLEAR"
    assert murph.ok("GET", "/safety/escalations?decided=false")["count"] == 0
