"""Credentials that turn up in text."""

import re

MASK = "[secret]"
# A shorter value could be an ordinary word.
SHORTEST = 10
SHORTEST_TOKEN = 15

# What can fail after a long scan is bounded, or a message of repeated prefixes would hold the process for seconds.
_SECRET = re.compile(
    r"""\b(?:xox[abeprs]-|xapp-)[\w-]{10,}
    | \b(?:sk-|gh[opsur]_|github_pat_|glpat-|lin_api_|ntn_|secret_|tvly-|whsec_|npm_|hf_|AIza|murph_|[sr]k_live_)
      (?=[\w-]{0,100}?[A-Z\d])[\w-]{20,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}\b
    | \b(?:(?<!-)eyJ[\w-]{10,}\.[\w-]{10,}|[MNO][\w-]{23,27}\.[\w-]{6})\.[\w-]{20,}
    | (?<=hooks\.slack\.com/)[\w/]{20,} | (?<=discord\.com/api/webhooks/)[\w/-]{20,}
    | -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
      (?: (?s:(?!-----BEGIN).){0,20000}?-----END[A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
        # With no end in sight it is cut short, or only spoken of. The rest of the text is no secret.
        | (?:\W{0,40}?[\w+/=]{16,})*(?:[\w\s+/=]{0,80}\Z)? )
    | (?<=://)[^\s/:@]{0,200}:[^\s/@]{1,200}(?=@)""",
    re.VERBOSE,
)
# A value that its label gives away. It needs a digit and a letter, so that `password: required` stays.
_LABELLED = re.compile(
    r"""((?:password|passwd|secret|token|(?:api|access)[_ -]?key)["'`*]{0,2}(?:\ ?[:=]|\ is)[ "'`*]{0,3}|bearer\ )
    (?=[^\s"'`]{0,200}?\d)(?=[^\s"'`]{0,200}?[a-z])(?![$<{\[]|https?:)[^\s"'`]{7,}[^\s"'`.,;]""",
    re.VERBOSE | re.IGNORECASE,
)
_LABELS = ("passw", "secret", "token", "key", "bearer")
_ours: set[str] = set()


def remember(secret: str) -> None:
    """Mask this value wherever it appears: it is one of Murph's own, whatever it looks like."""
    if len(secret) >= SHORTEST:
        _ours.add(secret)


def mask(text: str) -> str:
    for secret in tuple(_ours):
        text = text.replace(secret, MASK)
    # The patterns are slow to run over prose, and most prose cannot match them.
    if "://" in text or "-----BEGIN" in text or max(map(len, text.split()), default=0) >= SHORTEST_TOKEN:
        text = _SECRET.sub(MASK, text)
    lower = text.lower()
    return _LABELLED.sub(rf"\1{MASK}", text) if any(label in lower for label in _LABELS) else text


def holds_secret(text: str) -> bool:
    """Whether the text holds a secret, or the mask of one, with which it has lost part of its meaning."""
    return MASK in mask(text)
