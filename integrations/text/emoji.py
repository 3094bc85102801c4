"""Emoji are tone. No passage holds them, so they would count against every passage."""

import re

_PICTURE = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa\u203c\u2049]"
# Not inside `10:30:45`, `arn:aws:s3` or `std::vector`.
_CODE = r"(?<![\w:/])(?::(?:[a-z][a-z0-9_+'-]{0,60}|[+-]1|100|[A-Z]\w{1,31}):)+(?![\w:])"
_EMOJI = re.compile(rf"(```.*?```|`[^`\n]*`)|(?:{_CODE}|(?:{_PICTURE}[\ufe0f\u200d]*)+)[ \t]?", re.DOTALL)
_ABOUT_EMOJI = re.compile(rf"\b(?:emojis?|reactions?|react with)\b|(?::|{_PICTURE}\ufe0f?) (?:means?|stands? for)\b")


def without_emoji(text: str) -> str:
    """Code keeps them, and so does a question about one."""
    if _ABOUT_EMOJI.search(text):
        return text
    return _EMOJI.sub(lambda found: found[1] or "", text).strip() or text
