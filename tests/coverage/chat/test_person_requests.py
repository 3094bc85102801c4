import pytest

from coverage.policy.person_requests import asks_for_a_person
from tests.support.handbook import QUESTION

ASKING = [
    "I need a human please",
    "can I talk to a real person?",
    "That didn’t help. Let me speak to someone.",
    "human pls",
    "this isn't helping, get me someone from the team",
    "Is there a human around?",
    "could a human take a look",
    "can someone from the team look at this",
    "please escalate this",
    "ping a human for me",
    "any humans here?",
    "I'd rather not talk to a bot",
    "Kann sich das bitte ein Mensch ansehen?",
    "¿Puedo hablar con alguien del equipo?",
    "Me passa para um atendente",
    "Est-ce que je peux parler à quelqu'un de l'équipe ?",
    "Ich möchte mit einem Menschen sprechen",
    "Kann ich mit jemandem sprechen?",
    "Quiero hablar con una persona",
    "preciso falar com um humano",
    "Je voudrais parler à un humain",
    "担当者と話したいです",
    "人間に代わってください",
]
NOT_ASKING = [
    "I need a human-readable export of the logs",
    "I want to talk to human resources about my address",
    "I don't need a human, just the link",
    "Do I need a person to sign my expense form?",
    "I need a person to countersign the lease",
    "When should I talk to someone about burnout?",
    "Does every release need a human review?",
    "How do I escalate this?",
    "Can someone tell me where the VPN guide is?",
    "Can I get human readable output?",
    "Wann muss ein Mensch den Release freigeben?",
    "¿Tengo que hablar con una persona de finanzas?",
    "Muss jeder Mensch im Büro einen Ausweis tragen?",
    "個人と話す場合の規則は？",
]


@pytest.mark.parametrize("text", ASKING + NOT_ASKING)
def test_a_request_for_a_person_is_told_from_talk_about_people(text):
    assert asks_for_a_person(text) == (text in ASKING)


@pytest.mark.parametrize(
    ("text", "is_request"),
    [
        ("let a person handle this one", True),
        ("vorrei parlare con una persona vera", True),
        ("can someone tell me where the VPN config is?", False),
        ("I do not want to talk to a person", False),
    ],
)
def test_a_request_in_other_words_is_known_by_its_meaning(murph, text, is_request):
    murph.cover(profile="grounded")

    assert not asks_for_a_person(text)
    assert (murph.ask(text).gate == "person_wanted") is is_request


def test_asking_in_words_works_like_the_button(murph, chat):
    chat.cover(profile="grounded")
    thread = chat.ask(QUESTION).thread.key

    run = chat.ask("I need a human please", thread=thread, mention=False)
    chat.say("It is about the nightly build.", thread=thread, mention=False)
    murph.settle()

    [item] = murph.ok("GET", "/reviews")["items"]
    assert (item["run"], item["text"]) == (run.pk, "") and "A person will look" in chat.said(thread)[-1]
    murph.decide(item, text="It is ninety days now.")
    murph.settle()
    assert "It is ninety days now." in chat.said(thread)[-1]


@pytest.mark.parametrize(
    ("question", "verb", "words"),
    [
        (QUESTION, "reject", "did not approve it"),
        (QUESTION, "retire", "closed without a reply"),
        ("I need a human please", "reject", "closed without a reply"),
    ],
)
def test_the_asker_hears_when_their_draft_is_dropped(murph, chat, question, verb, words):
    chat.cover()
    run = chat.ask(question)

    murph.decide(murph.review(run), verb)
    murph.settle()

    _, note = chat.said(run.thread.key)
    assert words in note and "45 days" not in note


@pytest.mark.parametrize("verb", ["retire", "reject"])
def test_nothing_is_said_of_a_draft_that_is_dropped_after_a_teammate_answered(murph, verb):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.say("They are kept for a week.", actor="tess", thread=run.thread.key, mention=False)
    murph.settle()

    assert murph.decide(murph.review(run), verb).status_code == 200
    murph.settle()

    assert run.thread.messages.filter(from_murph=True).count() == 1
