"""The part of another file that a page includes."""

import re
import textwrap
from collections.abc import Mapping

from integrations.documents.formats.files import File, gap
from integrations.text.secrets import mask

SCISSORS = re.compile(r"([ \t]*)-+8<-+(?:[ \t]+(.*?))?[ \t]*$")

_SECTION_MARK = re.compile(r"(?m)^.*-8<-+ \[(?:start|end):.*\n?")


def expand(text: str, file: File) -> str:
    """The text with each of MkDocs' `--8<--` replaced by what it names."""
    if "-8<-" not in text:
        return text
    lines, is_listing = [], False
    for line in _SECTION_MARK.sub("", text).split("\n"):
        found = SCISSORS.match(line)
        if found and not found[2]:
            is_listing = not is_listing
        elif found:
            lines.append(textwrap.indent(_snippet(found[2].strip("\"'"), file), found[1]))
        else:
            lines.append(_snippet(line.strip(), file) if is_listing and line.strip() else line)
    return "\n".join(lines)


def part(text: str | None, options: Mapping[str, str]) -> str | None:
    """What the options of Sphinx's `include` and `literalinclude` choose. None if Murph cannot tell."""
    if text is None or not options.keys().isdisjoint(("pyobject", "diff")):
        return None
    # A secret that is cut in two is no longer recognised.
    lines = (mask(text) if "PRIVATE KEY" in text else text).split("\n")
    for name, offset in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if name in options:
            if (at := next((at for at, line in enumerate(lines) if options[name] in line), None)) is None:
                return None
            lines = lines[at + offset :] if name.startswith("start") else lines[: at + offset]
    lines = lines[int(options.get("start-line") or 0) : int(options.get("end-line") or len(lines))]
    if ranges := re.findall(r"(?=[\d-])(\d*)(-?)(\d*)", options.get("lines", "")):
        spans = (
            slice(int(first or 1) - 1, int(last or len(lines)) if dash else int(first)) for first, dash, last in ranges
        )
        lines = [line for span in spans for line in lines[span]]
    return "\n".join(lines)


def _snippet(name: str, file: File) -> str:
    path, _, chosen = name.partition(":")
    options = {"lines": chosen.replace(":", "-")}
    if chosen[:1].isalpha():
        options = {"start-after": f"[start:{chosen}]", "end-before": f"[end:{chosen}]"}
    elif chosen.isdigit():
        options = {"lines": f"{chosen}-"}
    text = part(file.include(path), options)
    return gap(name) if text is None else expand(text, file).rstrip("\n")
