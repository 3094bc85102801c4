"""What the demo asks: questions as people type them, and not in the documents' own words."""

from collections import Counter

from coverage.gathering.gathering import NEAR
from integrations.errors import MurphError
from integrations.index.search import search
from integrations.models import Passage
from integrations.text.words import terms

QUESTIONS = 4
TELLING_TERMS = 3
UNANSWERABLE = ["Who won the office table tennis final?", "How much does the new designer earn?"]
ABOUT_MURPH = [
    "how do i run this in docker?",
    "how do i get the old version back after a bad upgrade?",
    "can we use a model that runs on our own hardware?",
    "¿puedo pausar el bot un rato?",
    "Can you give me access to the API? I need a token.",
    *UNANSWERABLE,
]
COMMON = [
    "how many days off do i get a year?",
    "we're expecting a baby, how long can i stay home?",
    "feeling ill today, what do i need to do",
    "am i allowed to work from home",
    "will the company pay for a conference?",
    "what does our medical plan cover",
    "bought something for work, how do i get my money back",
    "its my first day, where do i start",
    "what am i expected to do when im on call",
    "how do i tell how serious an outage is",
    "do we write anything up after an outage?",
    "who is in charge during an outage",
    "how do i get this installed on my machine",
    "how do i move to a newer version",
    "where do the settings live",
    "how do i get this running in a container",
    "how can i see whats going on in production",
    "where do the logs end up",
    "how do i write tests for this",
    "can i make something run every night",
    "how do i ship a change",
    "is there a limit on how many requests i can make",
    "how do i log in from a script",
    "how do i get a refund",
]


def questions_about_index(source: str) -> list[str]:
    """The common questions that a folder comes nearest to. One on some other subject is asked about its headings."""
    matches = {question: hit.match or 0 for question in COMMON for hit in search(question, [source], 1)}
    if not matches:
        raise MurphError("There are no documents there that Murph can read.")
    near = sorted((question for question in matches if matches[question] >= NEAR), key=lambda each: -matches[each])
    return [*(near[:QUESTIONS] or _from_headings()), *UNANSWERABLE]


def _from_headings() -> list[str]:
    passages = Passage.objects.order_by("pk").values_list("heading", "text")
    trails = [subject.split(" > ")[-2:] for subject in dict.fromkeys(head or text[:80] for head, text in passages)]
    # "Synopsis" and "See also" stand on every page of a manual, and ask nothing.
    uses = Counter(trail[-1] for trail in trails)
    trails = [trail for trail in trails if uses[trail[-1]] == 1 and len(terms(trail[-1])) >= TELLING_TERMS] or trails
    return [f"{': '.join(trail).rstrip('?.:')}?" for trail in trails[:: max(len(trails) // QUESTIONS, 1)][:QUESTIONS]]
