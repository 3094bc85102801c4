"""Credentials that turn up in text."""

import re

_SECRET = re.compile(
    r"""\b(?:xox[abeprs]-|xapp-)[\w-]{10,}
    | \b(?:sk-|gh[opsur]_|github_pat_|glpat-|lin_api_|ntn_|murph_|[sr]k_live_)[\w-]{20,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}\b
    | \beyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}
    | -----BEGIN[A-Z ]*PRIVATE\ KEY-----(?s:.*?)(?:-----END[A-Z ]*PRIVATE\ KEY-----|\Z)
    | (?<=://)[^\s/:@]{1,200}:[^\s/@]{1,200}(?=@)""",
    re.VERBOSE,
)


def mask(text: str) -> str:
    return _SECRET.sub("[secret]", text)


def holds_secret(text: str) -> bool:
    return bool(_SECRET.search(text))
