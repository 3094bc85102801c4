"""Whether a message asks for a person: by its phrases in the six languages of Murph's notes, or by its meaning."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import yaml

from coverage.policy import topics
from coverage.policy.regression import ORDINARY, OWN, Regression, vectors_of
from integrations.encoders.multilingual import embed_query
from integrations.text.words import fold

# A longer message most often holds a question too, which should get its draft.
SHORT_CHARACTERS = 120

_HUMAN = (
    r"(?:a |an |some |any )?(?:(?:real|actual|live|proper) (?:person|people|agent)"
    r"|(?:real |actual |live )?human(?: being| agent)?s?"
    r"(?![ -](?:resources?|readable|rights|error|review|approval|in.the|names?)))"
)
_SOMEONE = (
    r"(?:a |an |the )?(?:person|someone|somebody|agent|operator|teammate|team member|colleague|(?:support )?staff)"
)
# Nothing follows that would make it a question about something else, as in "I need a person to sign my visa form".
_END = (
    r"(?= *(?:$|[.,!?;:\n]|please|pls|now|asap|instead|here|about|on this|for this|for me|not a bot"
    r"|to (?:look|help)|(?:on|from|in) (?:the team|your team|support)))"
)
_EITHER = rf"(?:{_HUMAN}|{_SOMEONE}{_END})"
_ON_THE_TEAM = r"(?:a person|(?:someone|somebody) (?:on|from|in) (?:the team|your team|support))"
_HELPS = r"(?:please )?(?:look|take|help|check|answer|reply|get back|contact)"
# Where it says whom to ask, or when, a source may know.
_NOT_ABOUT_ROUTINE = re.compile(
    r"\b(?:when|who|whom|where|which|how|does|do i|do we|should i|before|if i"
    r"|wann|wie|muss|cuando|como|quando|quand|comment)\b[^.?!]*$"
)
_MENSCH = r"eine?[mnr]? (?:echte[mnr]? |richtige[mnr]? )?(?:mensch(?:en)?|(?:echten?|richtigen?) person)"
_HUMANO = r"(?:un|una|um|uma|algun|algum) (?:(?:ser )?humano|persona real|pessoa (?:real|de verdade)|atendente)"
_PERSONA = rf"(?:{_HUMANO}|(?:un|una|um|uma) (?:persona|pessoa|agente)(?! (?:de|do|da|que) ))"
_HUMAIN = r"une? (?:(?:etre )?humain|vraie personne)"
_PATTERNS = (
    rf"(?:need|want|give me|can i (?:get|have)|(?:i'?d|would) (?:like|prefer)) (?:{_HUMAN}|a person{_END})",
    rf"(?:get|find) me {_EITHER}|(?:get|ask|ping|call|fetch|page|(?:loop|bring) in|(?:help|answer) from) {_HUMAN}",
    rf"(?:^|please |you )(?:ask|ping|(?:loop|bring) in|have) (?:{_ON_THE_TEAM}|someone (?:contact|call) me)",
    rf"(?:talk|speak|chat) (?:to|with) {_EITHER}",
    r"(?:connect|transfer|escalate|forward|hand|pass|put)(?: me| this| it)?(?: over| through| off| on)? (?:to|with) "
    + _EITHER,
    r"(?:^|please |you )escalate(?: this| it)?(?= *(?:$|[.,!?]|please|pls))",
    rf"(?:can|could) (?:{_HUMAN}|{_ON_THE_TEAM}) {_HELPS}|is there {_HUMAN}",
    rf"(?:^|is |anyone ){_HUMAN} (?:here|around|there|available|reading)",
    rf"^(?:please )?(?:{_HUMAN}|a person)(?: help)?[ ,]*(?:please|pls|now)?[ .!?]*$",
    r"^(?:agent|operator),? (?:please|pls)",
    r"(?:rather not|don'?t want to) (?:talk|speak|chat) (?:to|with) a bot|nicht mit einem bot",
    rf"(?:mit|an|brauche?|mochte|will|kann|gibt es) (?:\w+ ){{0,3}}{_MENSCH}|^eine?n? mensch(?:en)?,? bitte",
    r"mit (?:jemandem|einer person|einem mitarbeiter) (?:aus dem team )?(?:sprechen|reden|verbinden)",
    r"verbinde mich mit (?:jemandem|einem mitarbeiter)|an (?:jemanden|einen mitarbeiter) weiterleiten",
    rf"(?:(?:hablar|falar|conversar|pasame|comunicame) co[nm]|passa para|responda|chamar?) {_PERSONA}",
    r"(?:necesito|quiero|puedo|preciso|quero|posso) (?:de )?(?:hablar|falar) co[nm] algui?e[nm](?! d[eoa] (?!equipe))",
    rf"(?:necesito|quiero|preciso|quero|prefiero|prefiro|hay|tem) (?:a |de |ayuda de |ajuda de )?{_HUMANO}",
    rf"(?:parler|discuter) (?:a|avec) (?:{_HUMAIN}|une? (?:personne|conseiller)|quelqu'un(?! d(?!e l'equipe)))",
    rf"(?:(?:besoin|reponse) d'|(?:je veux|passez?-moi|y a(?:-t-il)?) ){_HUMAIN}|^{_HUMAIN} (?:peut|pourrait)",
)
_ASKS_IN_JAPANESE = re.compile(
    fold("(?:人間|担当者|担当の方|オペレーター|スタッフ|(?<![\u4e00-\u9fff])人)(?:の方)?")
    + fold("(?:と(?:直接)?お?話|に(?:代わ|替わ|かわ|つない|繋い|相談したい|聞きたい|対応して)|をお願い|を呼んで)")
)
_DENIAL = re.compile(r"(?:\b(?:not|no|never|dont|nicht|nao|pas)|n't) (?:\w+ ){0,3}$")


def wants_a_person(text: str) -> bool:
    """Whether it asks for one in any words. A known phrase decides alone: the encoder overlooks a "not" before it."""
    if asks_for_a_person(text):
        return True
    if len(text) > SHORT_CHARACTERS or _asks().search(_plain(text)):
        return False
    return fitted().scores(np.vstack([embed_query(text)]))[0] >= topics.SURE


@cache
def fitted() -> Regression:
    """The examples of the topics count as ordinary questions here."""
    examples = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    vectors = np.vstack([vectors_of(examples["requests"] + examples["near_misses"]), topics.example_vectors()])
    return Regression(vectors, [[OWN if at < len(examples["requests"]) else ORDINARY] for at in range(len(vectors))])


def asks_for_a_person(text: str) -> bool:
    """Whether it has one of the usual phrases. This needs no encoder."""
    plain = _plain(text)
    leads = (plain[max(found.start() - 80, 0) : found.start()] for found in _asks().finditer(plain))
    return bool(_ASKS_IN_JAPANESE.search(plain)) or any(
        not (_DENIAL.search(lead) or _NOT_ABOUT_ROUTINE.search(lead)) for lead in leads
    )


def _plain(text: str) -> str:
    return fold(text[-2000:]).replace("\u2019", "'").strip()


@cache
def _asks() -> re.Pattern[str]:
    """Slow to compile, and most commands never use it."""
    return re.compile("|".join(rf"(?:\b|^)(?:{pattern})(?!\w)" for pattern in _PATTERNS))
