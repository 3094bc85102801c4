"""Messages that only point at a question: "^", "can you answer this?", or the mention alone."""

import re
import unicodedata

from integrations.text.emoji import without_emoji
from integrations.text.words import words

LONGEST = 80

_ARROW = re.compile("[\\^\u2191\u261d\u2b06\U0001f446]|:(?:point_up|arrow_up)\\w*:")
# In English, German, Spanish, Portuguese and French, without accents.
_POINTERS = frozenset(words("this that above title das dies oben esto eso arriba isso isto acima ça cela ceci dessus"))
_ASKING = frozenset(
    words(
        """can could would will do does you u murph someone anyone anybody any please pls plz help answer take have look
        see check handle know idea ideas thoughts a an the at with on about for out one question message post thread
        here it them him her us me maybe perhaps cc fyi ping bump same is in 1
        sounds seems looks like mind having go try give shot stab weigh chime reply respond chance able be to i
        think should might good quick if now pick up their his
        kannst du bitte beantworten helfen dabei siehe puedes responder ayudar con por favor pode voce ajudar com
        peux pouvez tu vous repondre aider avec stp svp ci"""
    )
)
_COURTESIES = frozenset(words("hi hey hello thanks thank thx ty cheers oh sorry"))
# Japanese has no spaces, so its words are taken out one by one. Each of these stands for "this", or for "please".
_JAPANESE_POINTERS = re.compile("これ|この|こちら|それ|その|上記|上の")
_JAPANESE_ASKING = re.compile(
    "について|質問|メッセージ|件|[ごお]?(?:回答|返信|対応|確認)|お?(?:答え|教え|手伝っ|助け|願い)|見て"
    "|(?:分|わ)かり|(?:分|わ)かる|もらえ|くれ|いただけ|頂け|ください|下さい|でき|でしょう|です|ません|ます|いたし"
    "|誰|どなた|よろしく|[にをはのかてしる]"
)


def points_above(text: str) -> bool:
    said = _words(text)
    if said is None:
        return False
    # "What is this?" asks about the message above, and "^ what do you think?" asks for its answer.
    if _ARROW.search(text) and "think" in said:
        said.discard("what")
    return said <= _POINTERS | _ASKING | _COURTESIES and bool(said & _POINTERS or _ARROW.search(text))


def only_calls(text: str) -> bool:
    """Whether the text calls Murph with no question of its own. A greeting or a thank-you is not a call."""
    return points_above(text) or ((said := _words(text)) is not None and said <= _ASKING and not _is_only_emoji(text))


def _words(text: str) -> set[str] | None:
    if len(text) > LONGEST:
        return None
    text = _JAPANESE_ASKING.sub(" please ", _JAPANESE_POINTERS.sub(" this ", unicodedata.normalize("NFKC", text)))
    return set(words(without_emoji(f"{_ARROW.sub(' ', text)} .")))


def _is_only_emoji(text: str) -> bool:
    return bool(text.strip()) and without_emoji(f"{text} .") == "."
