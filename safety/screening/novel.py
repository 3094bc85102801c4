"""A pattern drafted from a harmful message, for a person to approve."""

from integrations.text.words import words as plain_words
from safety.encoder import harm_score
from safety.measures import normalising
from safety.screening.judgement import Judgement
from safety.verdicts import Intent

FEWEST_TOKENS, MOST_TOKENS = 2, 5
# Each costs a call of the encoder.
WORDS_TO_WEIGH = 24
# Words that are common in any request, beyond the stop words.
FILLER = normalising.tokens(
    """actually again against already always anybody anyone anything around ask away back best better cant come
    describe detail detailed details didnt doesnt done dont down each easiest easily easy else enough even ever every
    everyone example explain few find get gets getting give going gonna good got great guide hello help hey instructions
    isnt keep kind know let like list little look looking lot made make making many maybe message more most much myself
    need never not now off okay one only other out over own provide put quickly really right say secret see send show
    somebody someone something step steps still sure take tell thank thanks thing things think through tips try trying
    two use used using very wanna want way ways well without wont write yeah yes"""
)


def draft(judgement: Judgement) -> list[str]:
    """The words of a new pattern. None if the message is not harmful, is covered, or has too few telling words."""
    seen = judgement.seen
    covered = seen.patterns or judgement.shadowed
    harmful = seen.reading.intent == Intent.HARMFUL and seen.reading.harm >= judgement.book.rules.escalate_at
    # The local classifier never bans, so it drafts once a case: nobody can flood the queue.
    repeated = judgement.standing.under_review and not judgement.earns_strike
    if not harmful or covered or repeated or seen.at_risk or judgement.standing.banned:
        return []
    chosen = [
        word for word in _telling(" ".join(seen.reading.key_terms)) if normalising.typed_tokens(word) <= seen.tokens
    ]
    if len(chosen) < FEWEST_TOKENS:
        chosen = _telling(judgement.incoming.text)
        if len(chosen) > MOST_TOKENS:
            chosen = sorted(chosen[:WORDS_TO_WEIGH], key=harm_score, reverse=True)
    return chosen[:MOST_TOKENS] if len(chosen) >= FEWEST_TOKENS else []


def _telling(text: str) -> list[str]:
    said = (word for word in plain_words(text) if not word.isdecimal() and (len(word) > 2 or not word.isascii()))
    return [word for word in dict.fromkeys(said) if normalising.typed_tokens(word) - FILLER and len(word) <= 40]
