"""Telling what someone wrote from the log or stack trace that they pasted beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

LINE_CHARACTERS, SHORT_LINES = 200, 3
# This many such lines in a row are a log.
RECORDS = 8

_FENCED = re.compile(r"```(?:\w+\n)?(.*?)(?:```|\Z)", re.DOTALL)
_TIME = r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d[\d.,:+Z-]*\]?"
_LEVEL = r"\[?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b\]?:?"
_PREFIX = re.compile(rf"(?:(?:{_TIME}|{_LEVEL}|npm (?:ERR!|error|warn)|Caused by:)[\s|-]*)+")
_FRAME = re.compile(
    r"""\s*(?:File\ ".*",\ line\ \d | at\ \S.*(?:[:(]\d+|\.\w+\(.*)\)?(?:\ \{)?$ | Traceback\ \( | \.\.\.\ \d+\ more
    | goroutine\ \d | \#\d+\s+0x | from\ \S+:\d+ | [\^~]{3,}$ | /\S+:\d+ )""",
    re.VERBOSE,
)
_EXCEPTION = re.compile(
    r"\s*(?:Exception in thread |[\w.$]*(?:Error|Exception)\b(?::|$)|(?:\w+\.)+[A-Z]\w+: "
    r"|panic: |\{\"\w+\":|\w+=\S+ \w+=)"
)
# A line of a log in no known format: it holds a figure, and is no sentence, list item or table row.
_RECORD = re.compile(r"(?![-*\u2022]\s|\d+[.)]\s|.* \| )(?=.*\d).*(?<![.?!:\u3002\uff1f])")
_TROUBLE = re.compile(r"error|exception|fatal|critical|panic|fail|denied|refused|ERR!", re.IGNORECASE)


@dataclass(frozen=True)
class Parted:
    prose: str
    # Of a short paste, its lines. Of a long one, the last line that tells of trouble, or else the last of all.
    # Of a stack trace, also the line that ends it, whatever that says.
    gist: str
    # It is long, and shows nothing going wrong.
    is_routine: bool


def part(text: str) -> Parted:
    prose: list[str] = []
    pasted: list[str] = []
    for number, piece in enumerate(_FENCED.split(text)):
        if number % 2:
            pasted += piece.splitlines()
            continue
        for is_pasted, line in _sorted_out([line.removeprefix("> ") for line in piece.splitlines()]):
            (pasted if is_pasted else prose).append(line)
    # Python shows a line of source under each frame.
    pasted = [line for above, line in zip(["", *pasted], pasted, strict=False) if not _is_source(above, line)]
    frames = [at for at, line in enumerate(pasted) if _FRAME.match(line[:LINE_CHARACTERS])]
    lines = [line for line in pasted if re.search(r"\w", line) and not _FRAME.match(line[:LINE_CHARACTERS])]
    ending = (
        [line for line in pasted[frames[-1] + 1 :][:1] if line in lines and not _PREFIX.match(line)] if frames else []
    )
    troubles = [line for line in lines if _TROUBLE.search(line)]
    is_long = sum(bool(line.strip()) for line in pasted) > SHORT_LINES
    gist = "\n".join(map(_bare, dict.fromkeys([*(troubles or lines)[-1:], *ending]) if is_long else lines))
    return Parted("\n".join(filter(str.strip, prose)), gist, is_long and not (troubles or ending))


def _sorted_out(lines: list[str]) -> Iterator[tuple[bool, str]]:
    """Each line outside a code block, and whether a machine wrote it."""
    in_paste = False
    for is_record, group in groupby(lines, lambda line: bool(_RECORD.fullmatch(line))):
        alike = list(group)
        for line in alike:
            # A trace indents the source under each frame.
            continues = in_paste and line[:1].isspace()
            in_paste = continues or (is_record and len(alike) >= RECORDS) or _is_machines(line[:LINE_CHARACTERS])
            yield in_paste, line


def _is_source(above: str, line: str) -> bool:
    return above.lstrip().startswith('File "') and line.startswith("    ") and not _FRAME.match(line[:LINE_CHARACTERS])


def _bare(line: str) -> str:
    """A log line without its time and its level."""
    line = line.strip("> \t")
    return line[prefix.end() if (prefix := _PREFIX.match(line)) else 0 :][:LINE_CHARACTERS]


def _is_machines(line: str) -> bool:
    """A line that ends in a question mark is a person's, however it starts."""
    looks_it = _PREFIX.match(line) or _FRAME.match(line) or _EXCEPTION.match(line)
    return bool(looks_it) and not line.rstrip().endswith("?")
