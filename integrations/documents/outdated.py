"""Whether a page is marked deprecated, archived or draft. A page about such things is not."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

_STATE = "deprecated|archived|draft|obsolete|outdated|superseded|retired"
# In German, Spanish, Portuguese, French and Japanese. Only as a label, such as "Veraltet: ...".
_OTHER_STATE = (
    "veraltet|archiviert|entwurf|obsolet[oa]|archivad[oa]|borrador|arquivad[oa]|rascunho|obsolète|archivée?|brouillon"
    "|廃止|非推奨|下書き"
)
_FOLDER = re.compile(rf"[\W_\d]*(?:{_STATE}|archives?|drafts|old|attic)[\W_\d]*", re.IGNORECASE)
_FILE = re.compile(rf"(?:^(?:{_STATE})_|[-_.](?:{_STATE}|old)(?:[-_.]v?\d+)?$)", re.IGNORECASE)
_LABEL = re.compile(
    rf"(?i:[\[(](?:{_STATE}|old|wip)[\])]|^\W*(?:{_STATE}) ?(?::|[-\u2013\u2014] )"
    rf"|(?::| [-\u2013\u2014]) (?:{_STATE})$)"
    rf"|(?<![A-Za-z])(?:{_STATE.upper()}|OLD)(?![A-Za-z])"
)
_NOTICE = re.compile(
    rf"""^\W*status\W+(?:{_STATE})\W*$
    | ^(?![-|])\W*(?:(?:warning|note|caution|important|notice)\W+)?(?:{_STATE})(?:\s*(?:[:.!,\])\u2013\u2014]|-\s|$)
        |\s(?:by|on|since|in|as\sof)\b)
    | ^(?![-|])\W*(?:{_OTHER_STATE})\s*(?:[:\uff1a\])\u3011]|$)
    | \bthis\s(?:page|doc|document|documentation|guide|article|policy|runbook|process|procedure|file|content)\s
      (?:(?:is|was|has\sbeen)\s(?:now\s|still\s)?(?:an?\s)?(?:{_STATE}|out\sof\sdate|replaced|work\sin\sprogress)
        |(?:is\s)?no\slonger)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_marked(path: str, title: str, matter: Mapping[str, Any], opening: Sequence[str]) -> bool:
    """`opening` holds the plain lines of the page's first blocks, where a notice about all of it would stand."""
    file = PurePosixPath(path)
    return (
        any(matter.get(state) in (True, "true") for state in _STATE.split("|"))
        or any(re.fullmatch(_STATE, tag, re.IGNORECASE) for tag in re.findall(r"[\w-]+", str(matter.get("tags"))))
        or matter.get("published") is False
        or bool(re.match(_STATE, str(matter.get("status", "")), re.IGNORECASE))
        or any(map(_FOLDER.fullmatch, file.parent.parts))
        or any((_FILE.search(file.stem), _LABEL.search(file.stem), _LABEL.search(title)))
        or any(map(_NOTICE.search, opening))
    )
