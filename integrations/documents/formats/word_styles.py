"""What a Word paragraph takes from its styles, and the number that Word shows before it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from integrations.documents.formats.counting import numeral

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAX_ANCESTORS = 20

Node: TypeAlias = etree._Element


def value(node: Node | None, path: str) -> str:
    """A setting's value, which is empty if it is absent. One that is only switched on gives "true"."""
    found = node.find(W + path.replace("/", f"/{W}")) if node is not None else None
    return "" if found is None else found.get(f"{W}val", "true")


class Styles:
    def __init__(self, part: Node) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in part.iter(f"{W}style")}

    def name(self, key: str) -> str:
        return value(self._styles.get(key), "name").lower()

    def of_paragraph(self, paragraph: Node, path: str) -> str:
        holders = (paragraph, *self._lineage(value(paragraph, "pPr/pStyle")))
        return next(filter(None, (value(each, f"pPr/{path}") for each in holders)), "")

    def of_run(self, run: Node, paragraph_style: str, name: str) -> str:
        holders = (run, *self._lineage(value(run, "rPr/rStyle")), *self._lineage(paragraph_style))
        return next(filter(None, (value(each, f"rPr/{name}") for each in holders)), "")

    def is_on(self, run: Node, paragraph_style: str, name: str) -> bool:
        return self.of_run(run, paragraph_style, name) in ("true", "1", "on")

    def outline_level(self, paragraph: Node) -> int:
        """A heading's level from 1 to 6, whatever its style is called. Any other paragraph's is 0."""
        level = self.of_paragraph(paragraph, "outlineLvl")
        return int(level) + 1 if level in tuple("012345") else 0

    def _lineage(self, key: str) -> Iterator[Node]:
        for _ in range(MAX_ANCESTORS):
            if (style := self._styles.get(key)) is None:
                return
            yield style
            key = value(style, "basedOn")


class Numbering:
    """Lists that share a definition go on counting from each other, unless one says that it starts again."""

    def __init__(self, part: Node, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in part.iter(f"{W}num")}
        self._definitions = {each.get(f"{W}abstractNumId"): each for each in part.iter(f"{W}abstractNum")}
        self._counts: dict[Node | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Node, int]] = set()

    def next(self, paragraph: Node) -> tuple[int, str] | None:
        """The paragraph's level and label, if it is in a list. A bullet's label is empty."""
        if (used := self._lists.get(self._styles.of_paragraph(paragraph, "numPr/numId"))) is None:
            return None
        depth = min(int(self._styles.of_paragraph(paragraph, "numPr/ilvl") or 0), 8)
        counts, level = self._counts[self._definition(used)], self._level(used, depth)
        restart = value(used.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (used, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else self._start(used, depth)
        self._begun.add((used, depth))
        for deeper in [each for each in counts if each > depth]:
            if value(self._level(used, deeper), "lvlRestart") != "0":
                del counts[deeper]
        if value(level, "numFmt") in ("bullet", "none"):
            return depth, ""

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "decimal" if value(level, "isLgl") else value(self._level(used, at), "numFmt")
            return numeral(counts.setdefault(at, self._start(used, at)), style)

        return depth, re.sub(r"%([1-9])", number, value(level, "lvlText"))

    def _definition(self, used: Node) -> Node | None:
        own = self._definitions.get(value(used, "abstractNumId"))
        if linked := value(own, "numStyleLink"):
            return next((each for each in self._definitions.values() if value(each, "styleLink") == linked), own)
        return own

    def _level(self, used: Node, depth: int) -> Node | None:
        holders = (each for each in (used, self._definition(used)) if each is not None)
        return next((level for each in holders for level in each.iterfind(f".//{W}lvl[@{W}ilvl='{depth}']")), None)

    def _start(self, used: Node, depth: int) -> int:
        return int(value(self._level(used, depth), "start") or 1)
