"""Whether a message asks for a person, in the six languages of Murph's notes."""

import re

from integrations.text.words import fold

_HUMAN = (
    r"(?:a |an |some )?(?:(?:real|actual|live|proper) (?:person|people|agent)"
    r"|(?:real |actual |live )?human(?: being| agent)?s?"
    r"(?![ -](?:resources?|readable|rights|error|review|in.the|names?)))"
)
_SOMEONE = r"(?:a |an )?(?:person|someone|somebody|agent|operator|teammate|team member)"
# Nothing follows that would make it a question about something else, as in "I need a person to sign my visa form".
_END = (
    r"(?= *(?:$|[.,!?;:\n]|please|pls|now|asap|instead|here|about|on this|for this"
    r"|to (?:look|help)|(?:on|from) the team))"
)
# Where it says whom to ask, or when, a source may know.
_NOT_ABOUT_ROUTINE = re.compile(r"\b(?:when|who|whom|where|which|does|do i|do we|should i|before|if i)\b[^.?!]*$")
_PATTERNS = (
    rf"(?:need|want|get me|give me|can i (?:get|have)|(?:i'?d|would) (?:like|prefer)) (?:{_HUMAN}|a person{_END})",
    rf"(?:get|find) me {_SOMEONE}{_END}",
    rf"(?:talk|speak|chat) (?:to|with) (?:{_HUMAN}|{_SOMEONE}{_END})",
    rf"(?:connect|transfer|escalate|hand|pass|put)(?: me| this| it)?(?: over| through)? (?:to|with) "
    rf"(?:{_HUMAN}|{_SOMEONE}{_END})",
    rf"(?:can|could) {_HUMAN} (?:please )?(?:look|take|help|check|answer|reply)|is there {_HUMAN}",
    rf"^(?:please )?(?:{_HUMAN}|a person)(?: help)?[ ,]*(?:please|pls|now)?[ .!?]*$",
    r"(?:mit|brauche?|mochte|will) (?:\w+ ){0,2}eine[mnr] (?:echten |richtigen )?(?:menschen|echten person)",
    r"mit (?:jemandem|einer person|einem mitarbeiter) (?:aus dem team )?(?:sprechen|reden)",
    r"^eine?n? mensch(?:en)?,? bitte",
    r"(?:hablar|falar|conversar) co[nm] (?:un|una|um|uma) (?:persona|pessoa|(?:ser )?humano|agente|atendente)",
    r"(?:necesito|quiero) (?:hablar con alguien|(?:a )?una? (?:persona real|(?:ser )?humano))",
    r"(?:preciso|quero) (?:de )?(?:falar com alguem|uma? (?:pessoa (?:real|de verdade)|(?:ser )?humano|atendente))",
    r"(?:parler|discuter) (?:a|avec) (?:une? (?:vraie? |etre )?(?:personne|humain|conseiller)|quelqu'un(?! d))",
    r"(?:besoin d'|je veux )une? (?:(?:etre )?humain|vraie personne)",
)
_ASKS = re.compile("|".join(rf"(?:\b|^)(?:{pattern})(?!\w)" for pattern in _PATTERNS))
_ASKS_IN_JAPANESE = re.compile(
    fold("(?:人間|担当者|担当の方|オペレーター|スタッフ|(?<![\u4e00-\u9fff])人)(?:の方)?")
    + fold("(?:と(?:直接)?お?話|に(?:代わ|替わ|かわ|つない|繋い|相談したい)|をお願い|を呼んで)")
)
_DENIAL = re.compile(r"(?:\b(?:not|no|never|dont|nicht|nao|pas)|n't) (?:\w+ ){0,3}$")


def asks_for_a_person(text: str) -> bool:
    plain = fold(text[-2000:]).replace("\u2019", "'").strip()
    leads = (plain[max(found.start() - 80, 0) : found.start()] for found in _ASKS.finditer(plain))
    return bool(_ASKS_IN_JAPANESE.search(plain)) or any(
        not (_DENIAL.search(lead) or _NOT_ABOUT_ROUTINE.search(lead)) for lead in leads
    )
